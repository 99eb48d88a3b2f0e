// The spool's queue of texts, in an unlinked temporary file. The first `push` creates it in TMPDIR,
// or else in /var/tmp, since /tmp is often in memory.
#pragma once

#include <cstdint>
#include <string>

namespace ptxrt::loader {

class spool_file {
public:
  spool_file() = default;
  ~spool_file();
  spool_file(const spool_file &) = delete;
  spool_file &operator=(const spool_file &) = delete;

  bool empty() const { return start_ == end_; }
  /// Returns false if the file cannot be made or written, or would take over half the free space.
  bool push(uint8_t tag, std::string_view text);
  /// The oldest text and its tag. Throws `error` if it cannot be read, and is then empty.
  std::pair<uint8_t, std::string> pop();

private:
  bool open();
  void clear();

  int descriptor_ = -1;
  uint64_t limit_ = 0;
  uint64_t start_ = 0;
  uint64_t end_ = 0;
};

} // namespace ptxrt::loader
