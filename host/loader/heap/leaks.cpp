#include "loader/heap/leaks.hpp"

#include "loader/heap/diagnostics.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

namespace ptxrt::loader {
namespace {

constexpr size_t max_leak_lines = 16;

/// Reads blocks at rising addresses. A copy for each of a million would take many seconds.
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
    const bool is_whole = header.checksum == header.checksum_at(address(block)) &&
                          header.size < room && abi::size_with_red_zone(header.size) <= room;
    return is_whole ? header : abi::block_header{};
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

/// A line on what is wrong with a block. Empty if nothing is.
std::string find_damage(block_reader &blocks, uint64_t block, const abi::block_header &header) {
  if (header.size == 0) {
    return fmt::format("  damage: the header of the block at {:#x} was overwritten",
                       blocks.address(block));
  }
  const std::optional<uint64_t> offset = blocks.overrun(block, header.size);
  return offset ? fmt::format("  damage: {:#x}, {}, was overrun at offset {}",
                              blocks.address(block), spell(header), *offset)
                : "";
}

struct leak_group {
  uint64_t size = 0;
  uint64_t count = 0;
  abi::thread_coordinates allocator = {};

  uint64_t bytes() const { return size * count; }
  std::string line() const {
    return size == 0 ? fmt::format("  {} whose header was overwritten", count)
                     : fmt::format("  {} of {} bytes, {}allocated by {}", count, size,
                                   count == 1 ? "" : "one of them ", spell(allocator));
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

leak_survey survey_leaks(const device_span &pages, const device_span &live_blocks) {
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
  leak_survey survey = {list_leaks(by_size), !damage.empty()};
  if (survey.found_damage) {
    survey.lines.push_back(damage);
  }
  return survey;
}

} // namespace ptxrt::loader
