// The services for `cp.async`.
#include "cpu/abi/translation.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <cstring>
#include <fmt/core.h>

namespace ptxrt::cpu::services {
namespace {

/// Up to 16 bytes, and their shadow.
struct copy_data {
  std::array<std::byte, 16> bytes = {};
  std::array<std::byte, 16> shadow = {};
};

access load_of(const async_copy &copy, uint16_t size) {
  return access{copy.line, size, {ptx::space::global, access_kind::load}};
}

void write_target(fiber &thread, const async_copy &copy, const copy_data &value) {
  const access what = {
      copy.line, static_cast<uint16_t>(copy.size), {ptx::space::shared, access_kind::store}};
  thread.stored = std::bit_cast<decltype(thread.stored)>(value.bytes);
  thread.stored_line = copy.line;
  std::memcpy(thread.owner->begin_access(thread, copy.to, what), value.bytes.data(), copy.size);
  if (thread.access_shadow != nullptr) {
    std::memcpy(thread.access_shadow, value.shadow.data(), copy.size);
  }
}

copy_data read_source(fiber &thread, const async_copy &copy) {
  copy_data value;
  value.shadow.fill(std::byte{0xFF});
  const uint16_t step = copy.source_size == copy.size ? copy.size : 1;
  for (size_t at = 0; at < copy.source_size; at += step) {
    std::memcpy(&value.bytes[at],
                thread.owner->begin_access(thread, copy.from + at, load_of(copy, step)), step);
    if (thread.access_shadow != nullptr) {
      std::memcpy(&value.shadow[at], thread.access_shadow, step);
    }
  }
  return value;
}

} // namespace

void start_copy(thread_state *thread, uint64_t to, uint64_t from, uint32_t size,
                uint32_t source_size, uint32_t line) {
  fiber &self = fiber::of(thread);
  if (source_size > size) {
    self.owner->fail(self, line,
                     {cu::result::illegal_instruction,
                      fmt::format("cp.async of {} bytes has a source of {}", size, source_size)});
  }
  const async_copy copy = {to, from, line, size, source_size, self.committed_groups};
  if (source_size != 0 && (from % size != 0 || space_of(from) != ptx::space::global)) {
    bad_access(thread, from, std::bit_cast<uint64_t>(load_of(copy, size)));
  }
  read_source(self, copy);
  copy_data poisoned;
  poisoned.bytes.fill(std::byte{poison});
  write_target(self, copy, poisoned);
  self.pending_copies.push_back(copy);
}

void commit_copies(thread_state *thread) { ++fiber::of(thread).committed_groups; }

void await_copies(thread_state *thread, uint32_t groups_left) {
  fiber &self = fiber::of(thread);
  std::vector<async_copy> &pending = self.pending_copies;
  auto next = pending.begin();
  for (; next != pending.end() && next->group + groups_left < self.committed_groups; ++next) {
    write_target(self, *next, read_source(self, *next));
  }
  pending.erase(pending.begin(), next);
}

} // namespace ptxrt::cpu::services
