// The message for a failed device assert.
#pragma once

#include <fmt/core.h>
#include <ptxrt/host/assertion.hpp>

namespace ptxrt::format {

/// The line that NVIDIA's runtime prints.
inline std::string line_for(const assertion &failed) {
  const auto &[file, function, expression, line, block, thread] = failed;
  return fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                     file, line, function, block.x, block.y, block.z, thread.x, thread.y, thread.z,
                     expression);
}

/// Tells that line from a kernel's own text for stderr, which goes to the same sink.
inline bool is_assertion_line(std::string_view text) {
  return text.ends_with("` failed.\n") && text.find("] Assertion `") != std::string_view::npos;
}

} // namespace ptxrt::format
