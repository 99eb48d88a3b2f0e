#include "api/c_structs.hpp"

#include "loader/support/error.hpp"
#include <ptxrt/detail/abi/heap.hpp>

#include <algorithm>

namespace ptxrt::detail {
namespace {

sink to_callback(ptxrt_sink callback, void *user) {
  return [callback, user](std::string_view text) {
    if (const int result = callback(user, text.data(), text.size()); result != 0) {
      throw loader::error(PTXRT_ERROR_OUTPUT, "the sink refused text, and returned {}", result);
    }
  };
}

line_options lines_of(const ptxrt_options &given) {
  if (given.lines >= uint64_t{PTXRT_LINES_JSON} * 2) {
    throw loader::error("a flag is set in the options' lines that ptxrt {} does not know",
                        PTXRT_VERSION);
  }
  return {.prefix = (given.lines & PTXRT_LINES_PREFIX) != 0,
          .sort = (given.lines & PTXRT_LINES_SORT) != 0,
          .collapse = (given.lines & PTXRT_LINES_COLLAPSE) != 0,
          .json = (given.lines & PTXRT_LINES_JSON) != 0,
          .only_block = given.only_block != nullptr ? given.only_block : "",
          .only_thread = given.only_thread != nullptr ? given.only_thread : "",
          .tail = given.tail != 0 ? std::optional(given.tail) : std::nullopt,
          .hold_limit = given.hold_limit != 0 ? given.hold_limit : line_options().hold_limit};
}

} // namespace

ptxrt_options read_options(const ptxrt_options *given) {
  ptxrt_options known = {};
  if (given == nullptr) {
    return known;
  }
  constexpr size_t min_size = offsetof(ptxrt_options, user) + sizeof(void *);
  constexpr size_t max_size = 4096;
  if (given->size < min_size || given->size > max_size) {
    throw loader::error("the options' size is {}; set it to sizeof(ptxrt_options)", given->size);
  }
  const std::string_view bytes(reinterpret_cast<const char *>(given), given->size);
  if (bytes.find_first_not_of('\0', sizeof known) != std::string_view::npos) {
    throw loader::error("an option is set that ptxrt {} does not know", PTXRT_VERSION);
  }
  bytes.copy(reinterpret_cast<char *>(&known), sizeof known);
  return known;
}

options from_c(const ptxrt_options &given) {
  options settings;
  settings.heap_size = given.heap_size != 0 ? given.heap_size : settings.heap_size;
  settings.buffer_size = given.buffer_size != 0 ? given.buffer_size : settings.buffer_size;
  settings.checks_heap = given.heap_check != 0;
  settings.lines = lines_of(given);
  if (given.output != nullptr) {
    settings.output = to_callback(given.output, given.user);
  }
  if (given.diagnostics != nullptr) {
    settings.diagnostics = to_callback(given.diagnostics, given.user);
  }
  return settings;
}

ptxrt_heap_stats to_c(const heap_stats &given, size_t size) {
  ptxrt_heap_stats stats = {size,
                            given.live_bytes,
                            given.free_bytes,
                            given.largest_free_run,
                            given.failed_requests,
                            given.large_blocks,
                            given.large_bytes,
                            given.classes.size(),
                            {},
                            {}};
  static_assert(abi::class_count <= std::extent_v<decltype(stats.classes)>);
  std::ranges::copy(given.classes, stats.classes);
  if (!given.damage.empty()) {
    given.damage[0].copy(stats.damage, sizeof stats.damage - 1);
  }
  return stats;
}

} // namespace ptxrt::detail
