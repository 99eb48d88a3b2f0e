// A context's streams, and the order among them.
//
// Each stream has a host thread, so streams run concurrently however few cores there are. Work in
// the legacy stream follows all earlier work in the blocking streams, and the other way round.
#pragma once

#include "cpu/driver/client_api.hpp"
#include "cpu/driver/handle_table.hpp"
#include "cpu/driver/task_queue.hpp"

#include <list>
#include <map>

namespace ptxrt::cpu {

class stream_set {
public:
  /// Attributes that have no effect here, and are kept only to be read back.
  using hint_map = std::map<cu::stream_attribute, cu::stream_value>;

  cu::stream create(unsigned flags);
  /// Returns at once. The stream's work continues, and keeps its place in the order.
  void destroy(cu::stream handle);
  /// False for the default streams, which every context has.
  bool owns(cu::stream handle);
  unsigned flags_of(cu::stream handle);
  /// A number that no other stream of the process has.
  uint64_t id_of(cu::stream handle);
  hint_map hints_of(cu::stream handle);
  void change_hints(cu::stream handle, const std::function<void(hint_map &)> &change);

  completion submit(cu::stream handle, std::function<void()> work, const completion &after);
  /// Waits while the stream's queue is full. The caller must hold no lock.
  void wait_for_room(cu::stream handle);

  /// What a sync of the stream waits for.
  completions work_of(cu::stream handle);
  completions all_work();
  /// Refuses any more work.
  void close();

private:
  struct stream {
    const uint64_t id = next_handle++;
    unsigned flags = 0;
    hint_map hints;
    bool is_destroyed = false;
    task_queue queue;
  };

  stream &find(cu::stream handle);
  /// The last task of each stream that has none of these flags.
  completions work_without(unsigned flags) const;

  std::mutex mutex_;
  stream legacy_;
  std::list<stream> others_;
  std::map<cu::stream, stream *> by_handle_;
  std::map<std::thread::id, stream *> by_thread_;
  bool is_closed_ = false;
};

} // namespace ptxrt::cpu
