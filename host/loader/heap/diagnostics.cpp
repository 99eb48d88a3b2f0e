#include "loader/heap/diagnostics.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>

namespace ptxrt::loader {
namespace {

constexpr size_t max_leak_lines = 16;

dim3 block_of(abi::thread_coordinates who) {
  return {static_cast<uint32_t>(who.block), static_cast<uint16_t>(who.block >> 32),
          static_cast<uint16_t>(who.block >> 48)};
}

dim3 thread_of(abi::thread_coordinates who) {
  return {static_cast<uint16_t>(who.thread), static_cast<uint16_t>(who.thread >> 16),
          static_cast<uint16_t>(who.thread >> 32)};
}

std::string describe_thread(abi::thread_coordinates who) {
  const dim3 block = block_of(who);
  const dim3 thread = thread_of(who);
  return fmt::format("block [{},{},{}], thread [{},{},{}]", block.x, block.y, block.z, thread.x,
                     thread.y, thread.z);
}

std::string describe_block(const abi::block_header &header) {
  return fmt::format("a {}-byte heap block that {} allocated", header.size,
                     describe_thread(header.allocated_by));
}

std::string what_was_freed(const abi::heap_mailbox &mailbox) {
  const std::string block = describe_block(mailbox.header);
  switch (static_cast<abi::heap_fault>(mailbox.fault)) {
  case abi::heap_fault::double_free:
    return fmt::format("{}, and that was already freed", block);
  case abi::heap_fault::interior_pointer:
    return fmt::format("an inner pointer, at offset {} of {}", mailbox.offset, block);
  case abi::heap_fault::overrun:
    return fmt::format("{}, and that was overrun at offset {}", block, mailbox.offset);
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
std::string describe_size(size_t size) {
  std::string_view unit = "bytes";
  for (const std::string_view larger : {"KiB", "MiB", "GiB"}) {
    if (size % 1024 == 0) {
      size /= 1024;
      unit = larger;
    }
  }
  return fmt::format("{} {}", size, unit);
}

/// Reads blocks in order of address, through a window. One copy from the device for each of a
/// million blocks would take many seconds.
class block_reader {
public:
  explicit block_reader(const device_span &pages) : pages_(pages) {}

  cu::address address(uint64_t block) const { return pages_.address + block; }

  /// Its size is zero if it was overwritten.
  abi::block_header header(uint64_t block) {
    abi::block_header header = {};
    if (block >= sizeof header) {
      std::memcpy(&header, read(block - sizeof header, sizeof header).data(), sizeof header);
    }
    const uint64_t room = pages_.size - block;
    const bool is_intact = header.checksum == header.checksum_at(address(block)) &&
                           header.size < room && abi::size_with_red_zone(header.size) <= room;
    return is_intact ? header : abi::block_header{};
  }

  /// The offset of the first byte of the red zone that was changed.
  std::optional<uint64_t> overrun(uint64_t block, uint64_t size) {
    const std::span<const std::byte> zone =
        read(block + size, abi::size_with_red_zone(size) - size);
    const auto changed = std::ranges::find_if(
        zone, [](std::byte each) { return each != static_cast<std::byte>(abi::red_zone_byte); });
    return changed == zone.end() ? std::nullopt : std::optional(size + (changed - zone.begin()));
  }

private:
  std::span<const std::byte> read(uint64_t offset, size_t size) {
    constexpr uint64_t window_size = 64 << 10;
    if (offset < start_ || offset + size > start_ + window_.size()) {
      start_ = offset;
      window_ = device_span{pages_.api, pages_.address + start_,
                            std::min(window_size, pages_.size - start_)}
                    .read();
    }
    return std::span(window_).subspan(offset - start_, size);
  }

  device_span pages_;
  uint64_t start_ = 0;
  std::vector<std::byte> window_;
};

/// A line that says what is wrong with a block, or "".
std::string find_damage(block_reader &blocks, uint64_t block, const abi::block_header &header) {
  if (header.size == 0) {
    return fmt::format("  damage: the header of the block at {:#x} was overwritten",
                       blocks.address(block));
  }
  const std::optional<uint64_t> offset = blocks.overrun(block, header.size);
  return offset ? fmt::format("  damage: {:#x}, {}, was overrun at offset {}",
                              blocks.address(block), describe_block(header), *offset)
                : "";
}

struct leak_group {
  uint64_t size = 0;
  uint64_t count = 0;
  abi::thread_coordinates allocated_by = {};

  uint64_t bytes() const { return size * count; }
  std::string line() const {
    return size == 0 ? fmt::format("  {} whose header was overwritten", count)
                     : fmt::format("  {} of {} bytes, {}allocated by {}", count, size,
                                   count == 1 ? "" : "one of them ", describe_thread(allocated_by));
  }
};

std::vector<std::string> list_leaks(const std::map<uint64_t, leak_group> &by_size) {
  std::vector<leak_group> groups;
  uint64_t count = 0;
  uint64_t bytes = 0;
  for (const auto &[size, group] : by_size) {
    groups.push_back(group);
    count += group.count;
    bytes += group.bytes();
  }
  if (groups.empty()) {
    return {};
  }
  std::ranges::sort(groups, std::greater(),
                    [](const leak_group &group) { return std::pair(group.bytes(), group.size); });
  std::vector lines = {
      fmt::format("{} heap block(s) with {} bytes were never freed:", count, bytes)};
  for (const leak_group &group : std::span(groups).first(std::min(groups.size(), max_leak_lines))) {
    lines.push_back(group.line());
  }
  if (groups.size() > max_leak_lines) {
    lines.push_back(fmt::format("  and {} more size(s)", groups.size() - max_leak_lines));
  }
  return lines;
}

} // namespace

std::optional<assertion> read_fault(abi::heap_mailbox &mailbox) {
  if (std::atomic_ref(mailbox.fault) == 0) {
    return std::nullopt;
  }
  return assertion{.file = "",
                   .function = "free",
                   .expression =
                       fmt::format("{} freed {:#x}, {}", describe_thread(mailbox.freed_by),
                                   mailbox.pointer, what_was_freed(mailbox)),
                   .block = block_of(mailbox.freed_by),
                   .thread = thread_of(mailbox.freed_by)};
}

std::vector<std::string> read_notices(abi::heap_mailbox &mailbox, size_t heap_size,
                                      const setting_names &names) {
  std::vector<std::string> notices;
  if (const uint64_t size = std::atomic_ref(mailbox.failed_size[abi::too_large]); size != 0) {
    const auto as_signed = static_cast<int64_t>(size);
    notices.push_back(
        fmt::format("malloc returned null for {} bytes{}, which no heap could hold", size,
                    as_signed < 0 ? fmt::format(" ({} as a signed number)", as_signed) : ""));
  }
  if (std::atomic_ref(mailbox.failed_size[abi::no_room]) != 0) {
    notices.push_back(fmt::format("malloc returned null, because the heap of {} had no room; raise "
                                  "it with {}",
                                  describe_size(heap_size), names.heap_size));
  }
  if (const uint64_t pointer = std::atomic_ref(mailbox.invalid_free); pointer != 0) {
    notices.push_back(fmt::format("a thread freed {:#x}, which is not a live heap block; to learn "
                                  "why, use {}",
                                  pointer, names.checks_heap));
  }
  return notices;
}

leak_report find_leaks(const device_span &pages, const device_span &live_blocks) {
  const std::vector<std::byte> live = live_blocks.read();
  block_reader blocks(pages);
  std::map<uint64_t, leak_group> by_size;
  std::string damage;
  for (size_t index = 0; index < live.size(); ++index) {
    for (auto bits = static_cast<unsigned>(live[index]); bits != 0; bits &= bits - 1) {
      const uint64_t block = (index * 8 + std::countr_zero(bits)) * abi::checked_granule;
      const abi::block_header header = blocks.header(block);
      ++by_size.try_emplace(header.size, leak_group{header.size, 0, header.allocated_by})
            .first->second.count;
      if (damage.empty()) {
        damage = find_damage(blocks, block, header);
      }
    }
  }
  leak_report report = {list_leaks(by_size), !damage.empty()};
  if (report.found_damage) {
    report.lines.push_back(damage);
  }
  return report;
}

} // namespace ptxrt::loader
