// The exception that the loader throws: the public `ptxrt::error`, with a formatted message.
#pragma once

#include <fmt/core.h>
#include <ptxrt/host/error.hpp>

namespace ptxrt::loader {

class error : public ptxrt::error {
public:
  template <class... Args>
  error(ptxrt_status status, fmt::format_string<Args...> message, Args &&...args)
      : ptxrt::error(status, fmt::format(message, std::forward<Args>(args)...)) {}

  template <class... Args>
  explicit error(fmt::format_string<Args...> message, Args &&...args)
      : error(PTXRT_ERROR_USAGE, message, std::forward<Args>(args)...) {}
};

} // namespace ptxrt::loader
