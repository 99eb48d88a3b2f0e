#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <ptxrt/host.h>
#include <string_view>

namespace ptxrt {

/// Takes text, in pieces that end where a printf call does unless that is huge. Calls never
/// overlap. It may run on another thread, and must not call CUDA or ptxrt, or take a lock that is
/// held across a sync. If it throws, later text is discarded, and each sync throws the same.
using sink = std::function<void(std::string_view)>;

/// Writes to a stream that stays the caller's, and flushes it.
PTXRT_API sink to_file(std::FILE *file);
/// Creates the file now, or empties it.
PTXRT_API sink to_file(const std::filesystem::path &path);

struct options {
  sink output = to_file(stdout);      ///< What kernels print.
  sink diagnostics = to_file(stderr); ///< Failed asserts, and reports of what was cut or damaged.
  size_t heap_size = size_t{64} << 20;
  size_t buffer_size = size_t{16} << 20; ///< The printf ring.
  /// Bytes per thread. If unset, it is 8 KiB once a module's need cannot be foreseen. That costs
  /// memory for every thread that can be resident, so otherwise the driver's 1 KiB stays.
  std::optional<size_t> stack_size = std::nullopt;
  /// Whether PTX that calls NVIDIA's printf, assert and malloc gets ours instead.
  bool binds_system_calls = true;
  /// Whether a bad free or an overrun fails like an assert, and leaks are listed at the end.
  bool checks_heap = false;
};

} // namespace ptxrt
