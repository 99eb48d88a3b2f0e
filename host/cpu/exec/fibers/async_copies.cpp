#include "cpu/exec/fibers/async_copies.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <cstring>
#include <fmt/core.h>

namespace ptxrt::cpu::services {
namespace {

/// Up to 16 bytes, and which of their bits were written.
struct piece {
  std::array<std::byte, 16> bytes = {};
  std::array<std::byte, 16> written = {};
};

void write_target(fiber &thread, const async_copies::copy &job, const piece &value) {
  const access what = {job.line, job.size, {ptx::space::shared, access_kind::store}};
  std::memcpy(thread.owner->reach(thread, job.to, what), value.bytes.data(), job.size);
  if (thread.access_shadow != nullptr) {
    std::memcpy(thread.access_shadow, value.written.data(), job.size);
  }
}

piece read_source(fiber &thread, const async_copies::copy &job) {
  piece value;
  value.written.fill(std::byte{0xFF});
  const uint16_t step = job.source_size == job.size ? job.size : 1;
  for (size_t at = 0; at < job.source_size; at += step) {
    const access what = {job.line, step, {ptx::space::global, access_kind::load}};
    std::memcpy(&value.bytes[at], thread.owner->reach(thread, job.from + at, what), step);
    if (thread.access_shadow != nullptr) {
      std::memcpy(&value.written[at], thread.access_shadow, step);
    }
  }
  return value;
}

} // namespace

void start_copy(thread_state *thread, uint64_t to, uint64_t from, uint32_t size,
                uint32_t source_size, uint32_t line) {
  fiber &self = fiber::of(thread);
  if (source_size > size) {
    self.owner->fail(self, line, [&] {
      return failure{cu::result::illegal_instruction,
                     fmt::format("cp.async of {} bytes has a source of {}", size, source_size)};
    });
  }
  const async_copies::copy job = {to,
                                  from,
                                  line,
                                  static_cast<uint16_t>(size),
                                  static_cast<uint16_t>(source_size),
                                  self.copies.groups};
  if (source_size != 0 && (from % size != 0 || space_of(from) != ptx::space::global)) {
    bad_access(
        thread, from,
        std::bit_cast<uint64_t>(access{line, job.size, {ptx::space::global, access_kind::load}}));
  }
  read_source(self, job);
  piece spoilt;
  spoilt.bytes.fill(std::byte{poison});
  write_target(self, job, spoilt);
  self.copies.pending.push_back(job);
}

void commit_copies(thread_state *thread) { ++fiber::of(thread).copies.groups; }

void await_copies(thread_state *thread, uint32_t groups_left) {
  fiber &self = fiber::of(thread);
  auto &[pending, groups] = self.copies;
  auto next = pending.begin();
  for (; next != pending.end() && next->group + groups_left < groups; ++next) {
    write_target(self, *next, read_source(self, *next));
  }
  pending.erase(pending.begin(), next);
}

} // namespace ptxrt::cpu::services
