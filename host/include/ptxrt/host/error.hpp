// The exceptions that the host C++ API throws.
#pragma once

#include <optional>
#include <ptxrt/host.h>
#include <ptxrt/host/assertion.hpp>
#include <stdexcept>
#include <string>

namespace ptxrt {

/// The base of all our exceptions. The message names the action and the object.
class PTXRT_API error : public std::runtime_error {
public:
  error(ptxrt_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}

  ptxrt_status status() const { return status_; }

private:
  ptxrt_status status_;
};

/// A kernel started and did not finish. Its device can no longer be used, and NVIDIA's driver may
/// refuse all further work of the process.
class PTXRT_API kernel_failure : public error {
public:
  enum class cause : uint8_t { assertion, trap, bad_address, stack_overflow, other };

  kernel_failure(cause reason, const std::string &message,
                 std::optional<ptxrt::assertion> failed = std::nullopt)
      : error(reason == cause::assertion ? PTXRT_ERROR_ASSERT : PTXRT_ERROR_KERNEL, message),
        why(reason), assertion(std::move(failed)) {}

  cause why;
  /// The first assert that failed. It is unknown with NVIDIA's own runtime.
  std::optional<ptxrt::assertion> assertion;
};

/// A thread called `exit`, which ends its kernel as a trap does.
class PTXRT_API kernel_exit : public kernel_failure {
public:
  kernel_exit(const std::string &message, int its_code)
      : kernel_failure(cause::other, message), code(its_code) {}

  int code; ///< The argument of `exit`.
};

} // namespace ptxrt
