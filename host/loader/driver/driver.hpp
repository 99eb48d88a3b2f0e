// Opens a library that implements the CUDA driver API: NVIDIA's, or the CPU device.
#pragma once

#include "driver_api.hpp"
#include "loader/support/error.hpp"

#include <memory>
#include <string>

namespace ptxrt::loader {

/// The driver rejects every call in the child of a fork. `auto` must not fall back to another
/// device.
struct forked_error : error {
  using error::error;
};

class driver {
public:
  /// Opens and initialises it. It is never closed, because drivers keep threads of their own.
  explicit driver(const std::string &library);

#define PTXRT_POINTER(symbol, ...) cu::result (*(symbol))(__VA_ARGS__) = nullptr;
  PTXRT_DRIVER_FUNCTIONS(PTXRT_POINTER)
#undef PTXRT_POINTER

  /// Any other function of the library, or null.
  void *find(const char *symbol) const;

  /// See end_of_run.hpp. On a GPU, it does nothing and returns false.
  bool end_run(bool is_stopping) const;

  /// The driver's message for a result, with its name and number.
  std::string describe(cu::result status) const;

  /// Throws "cannot <action>: <why>" unless `status` is success.
  template <class... Args>
  void check(cu::result status, fmt::format_string<Args...> action, Args &&...args) const {
    if (status != cu::result::success) {
      fail(status, fmt::format(action, std::forward<Args>(args)...));
    }
  }

private:
  [[noreturn]] void fail(cu::result status, std::string_view action) const;

  void *library_;
};

} // namespace ptxrt::loader
