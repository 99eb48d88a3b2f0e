// What the readers of fat binaries and executables throw.
#pragma once

#include <cstdint>
#include <fmt/core.h>
#include <stdexcept>

namespace ptxrt::fatbin {

enum class fault : uint8_t {
  damaged,
  no_ptx, ///< There is only machine code, or IR for link-time optimisation.
  link,   ///< The units of an `-rdc` program do not link.
};

/// The message reads well after "cannot load NAME: ".
class error : public std::runtime_error {
public:
  template <class... Args>
  error(fault cause, fmt::format_string<Args...> message, Args &&...args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)), cause_(cause) {}

  fault cause() const { return cause_; }

private:
  fault cause_;
};

} // namespace ptxrt::fatbin
