#include "loader/heap/diagnostics.hpp"

#include <atomic>
#include <fmt/format.h>

namespace ptxrt::loader {
namespace {

dim3 block_of(abi::thread_coordinates name) {
  return {static_cast<uint32_t>(name.block), static_cast<uint16_t>(name.block >> 32),
          static_cast<uint16_t>(name.block >> 48)};
}

dim3 thread_of(abi::thread_coordinates name) {
  return {static_cast<uint16_t>(name.thread), static_cast<uint16_t>(name.thread >> 16),
          static_cast<uint16_t>(name.thread >> 32)};
}

std::string what_was_freed(const abi::heap_mailbox &alarm) {
  const std::string block = spell(alarm.header);
  switch (static_cast<abi::heap_fault>(alarm.fault)) {
  case abi::heap_fault::double_free:
    return fmt::format("{}, and that was already freed", block);
  case abi::heap_fault::interior_pointer:
    return fmt::format("an inner pointer, at offset {} of {}", alarm.offset, block);
  case abi::heap_fault::overrun:
    return fmt::format("{}, and that was overrun at offset {}", block, alarm.offset);
  case abi::heap_fault::corrupt_header:
    return "a heap block whose header was overwritten, by a write before its start or far past the "
           "end of its neighbour";
  case abi::heap_fault::corrupt_in_quarantine:
    return "by ending its quarantine, and its header was overwritten after its owner freed it";
  default:
    return "a foreign pointer, which is in no live heap block";
  }
}

/// In the largest unit that leaves a whole number.
std::string spell_size(size_t size) {
  std::string_view unit = "bytes";
  for (const std::string_view larger : {"KiB", "MiB", "GiB"}) {
    if (size % 1024 == 0) {
      size /= 1024;
      unit = larger;
    }
  }
  return fmt::format("{} {}", size, unit);
}

} // namespace

std::string spell(abi::thread_coordinates name) {
  const dim3 block = block_of(name);
  const dim3 thread = thread_of(name);
  return fmt::format("block [{},{},{}], thread [{},{},{}]", block.x, block.y, block.z, thread.x,
                     thread.y, thread.z);
}

std::string spell(const abi::block_header &header) {
  return fmt::format("a {}-byte heap block that {} allocated", header.size,
                     spell(header.allocated_by));
}

std::optional<assertion> read_fault(abi::heap_mailbox &alarm) {
  if (std::atomic_ref(alarm.fault) == 0) {
    return std::nullopt;
  }
  return assertion{.file = "",
                   .function = "free",
                   .expression = fmt::format("{} freed {:#x}, {}", spell(alarm.freed_by),
                                             alarm.pointer, what_was_freed(alarm)),
                   .block = block_of(alarm.freed_by),
                   .thread = thread_of(alarm.freed_by)};
}

std::vector<std::string> read_notices(abi::heap_mailbox &alarm, size_t heap_size) {
  std::vector<std::string> notices;
  if (const uint64_t size = std::atomic_ref(alarm.failed_size[abi::too_large]); size != 0) {
    const auto as_signed = static_cast<int64_t>(size);
    notices.push_back(
        fmt::format("malloc returned null for {} bytes{}, which no heap could hold", size,
                    as_signed < 0 ? fmt::format(" ({} as a signed number)", as_signed) : ""));
  }
  if (std::atomic_ref(alarm.failed_size[abi::no_room]) != 0) {
    notices.push_back(fmt::format("malloc returned null, because the heap of {} had no room; raise "
                                  "it with --heap, or heap_size in the host API",
                                  spell_size(heap_size)));
  }
  if (const uint64_t pointer = std::atomic_ref(alarm.invalid_free); pointer != 0) {
    notices.push_back(fmt::format("a thread freed {:#x}, which is not a live heap block; to learn "
                                  "why, use --heap-check, or checks_heap in the host API",
                                  pointer));
  }
  return notices;
}

} // namespace ptxrt::loader
