// What the driver keeps for each host thread. It has no destructor, because a thread's own
// destructors and the process's exit handlers may call the driver.
#pragma once

#include "cpu/exec/failure.hpp"

#include <array>

namespace ptxrt::cpu {

/// A C string that a caller may keep for ever. Null if memory has run out.
const char *intern(std::string_view text) noexcept;

class calling_thread {
public:
  static calling_thread &get();

  /// Null if the thread's stack of contexts is empty.
  cu::context current() const { return depth_ == 0 ? nullptr : contexts_[depth_ - 1]; }
  void push(cu::context handle);
  cu::context pop();

  void record_failure(const failure &failed) noexcept;
  /// The detail of the thread's last failure, if that had this status. Otherwise null.
  const char *detail_of(cu::result status) const { return status == status_ ? detail_ : nullptr; }

  cu::capture_mode capture_mode = cu::capture_mode::global;
  bool is_in_host_function = false;
  bool has_own_default_stream = false; ///< During a call to a `_ptds` or `_ptsz` variant.

private:
  std::array<cu::context, 256> contexts_ = {};
  size_t depth_ = 0;
  cu::result status_ = cu::result::success;
  const char *detail_ = nullptr;
};

} // namespace ptxrt::cpu
