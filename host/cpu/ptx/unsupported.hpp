// The error for PTX that may be valid, but needs something that the CPU device lacks.
#pragma once

#include "ptx/lexer.hpp"

namespace ptxrt::ptx {

/// Libraries and compilers choose such features by the target.
inline constexpr const char *older_target_advice = "; code built with --arch sm_80 uses none";

/// In a function, it does not fail the module. It fails the launch of any kernel that can reach it.
class unsupported : public error {
public:
  template <class... Args>
  unsupported(uint32_t line, fmt::format_string<Args...> message, Args &&...args)
      : error(line, "{}", fmt::format(message, std::forward<Args>(args)...)) {}
};

} // namespace ptxrt::ptx
