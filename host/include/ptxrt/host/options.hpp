// The options of a device: where output goes, how lines are shown, and the runtime's sizes.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <ptxrt/host.h>
#include <string>
#include <string_view>

namespace ptxrt {

/// Receives output in pieces, each ending where a printf call does unless the call is huge. Calls
/// never overlap. It may run on another thread, and must not call CUDA or ptxrt, or take a lock
/// that is held across a sync. If it throws, later text is discarded, and each sync throws the
/// same.
using sink = std::function<void(std::string_view)>;

/// Writes to a stream that the caller keeps open, and flushes it. If the stream is non-blocking and
/// full, the sink waits.
PTXRT_API sink to_file(std::FILE *file);
/// Creates the file now, or empties it. If another such sink, stdout or stderr has the file open,
/// by any path, this sink appends to it instead.
PTXRT_API sink to_file(const std::filesystem::path &path);

/// Which printf calls are shown, and how. With `where` or any of the first four, a line that a
/// thread builds from several calls is joined first. Text that is held back is delivered by each
/// flush and sync.
struct line_options {
  bool prefix = false;   ///< Starts each line with its block and thread.
  bool sort = false;     ///< Orders lines by launch, block and thread.
  bool collapse = false; ///< Shows identical lines once, with their count and threads.
  bool json = false;     ///< Writes one object a line.
  bool colour = false;   ///< Colours prefixes, for a terminal.
  /// An index or a range for each axis, such as "3", "0-7" or "2,0-1". Other threads' calls are
  /// dropped on the device, but never their asserts.
  std::string only_block = {};  // NOLINT(*-redundant-member-init): g++ warns of its omission
  std::string only_thread = {}; // NOLINT(*-redundant-member-init)
  /// Shows only this many calls, the last before each flush.
  std::optional<uint64_t> tail = std::nullopt;
  /// The memory for each of sorting, joining, collapsing and the tail: 64 KiB to 32 GiB.
  size_t hold_limit = size_t{1} << 30;
  bool where = false; ///< Starts each line with the `file:line` of its printf.
  /// Places in the source, such as "sum.cu:12" or "sum.cu:12-20,30,util.h:7". The calls elsewhere
  /// are dropped on the device.
  std::string only_line = {}; // NOLINT(*-redundant-member-init)
};

/// The tag changes whenever the layout does, so that an older binary fails to load.
struct [[gnu::abi_tag("v2")]] options {
  sink output = to_file(stdout);      ///< What kernels print.
  sink diagnostics = to_file(stderr); ///< Kernels' stderr, failed asserts, and reports.
  size_t heap_size = size_t{64} << 20;
  size_t buffer_size = size_t{16} << 20; ///< The printf ring.
  /// Bytes per thread. If unset, it is the driver's 1 KiB, or 8 KiB once a module may recurse, call
  /// through a pointer or use `alloca`. The device reserves it for every resident thread.
  std::optional<size_t> stack_size = std::nullopt;
  /// Whether PTX that calls NVIDIA's printf, assert and malloc gets ours instead.
  bool binds_system_calls = true;
  /// Whether a bad free or an overrun fails like an assert, and leaks are listed at the end.
  bool checks_heap = false;
  line_options lines = {};
};

} // namespace ptxrt
