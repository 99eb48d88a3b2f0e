// Says where threads stand: in a deadlock, and when a timeout or Ctrl-C ends the program.
#pragma once

#include "cpu/exec/module.hpp"

#include <map>

namespace ptxrt::cpu {

/// The instruction at each line of a call stack, with its source. `who` starts the first line.
std::string describe_stack(const kernel &code, std::string_view who,
                           std::span<const uint32_t> lines);

/// Groups threads by where they are, and what they wait for.
class thread_groups {
public:
  /// `state` follows "waits", as in "at barrier 0".
  void add(const kernel &code, dim3 block, dim3 thread, std::vector<uint32_t> call_stack,
           std::string state);
  std::string text() const;

private:
  struct members {
    uint64_t count = 0;
    // The indices of the block and of the thread, z first.
    std::array<uint32_t, 6> first;
    std::array<uint32_t, 6> last;
  };

  std::map<std::tuple<const kernel *, std::vector<uint32_t>, std::string>, members> groups_;
};

inline constexpr const char *in_a_loop = "in a loop, at or after";

/// One for each host thread that runs blocks, while it does.
class census_taker {
public:
  census_taker();
  ~census_taker();
  census_taker(const census_taker &) = delete;

  /// Call it after each round. Once `take_census` has asked, it calls `add` once.
  template <class Add> void poll(Add add) {
    if (is_wanted.load(std::memory_order_relaxed) && !has_answered_) [[unlikely]] {
      answer(add);
    }
  }

  /// Describes the resident threads of all running kernels. A process can do this only once.
  static std::string take_census();

private:
  void answer(const std::function<void(thread_groups &)> &add);

  static inline std::atomic<bool> is_wanted = false;
  bool has_answered_ = false;
};

} // namespace ptxrt::cpu
