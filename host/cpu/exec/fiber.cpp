#include "cpu/exec/fiber.hpp"

#include <bit>
#include <utility>
// Boost's public fiber unwinds its stack when it is dropped. A kernel's frames have no unwind
// tables, and a trap drops every fiber.
#include <boost/context/detail/fcontext.hpp>

namespace ptxrt::cpu {
namespace {

namespace context = boost::context::detail;

/// Stacks that all start at one offset in their pages would share a few cache sets.
constexpr size_t stagger(size_t serial) { return serial * 5 % 64 * 64; }

constexpr size_t call_line_bytes(size_t local_bytes) {
  return (local_bytes / call_overhead + 1) * sizeof(uint32_t);
}

} // namespace

fiber::fiber(size_t native_bytes, size_t local_bytes, size_t serial)
    : thread_state{}, stack_bytes_(ptx::align_up(native_bytes, 4096) + stagger(serial)) {
  const size_t local_offset = stack_bytes_ + ptx::align_up(call_line_bytes(local_bytes), 64);
  memory_ = mapping(local_offset + 2 * local_bytes);
  madvise(memory_.data(), memory_.size(), MADV_NOHUGEPAGE);
  call_lines = reinterpret_cast<uint32_t *>(memory_.data() + stack_bytes_);
  local = memory_.data() + local_offset;
  local_written = local + local_bytes;
}

void fiber::reset(void (*entry)(fiber &)) {
  entry_ = entry;
  suspended = context::make_fcontext(memory_.data() + stack_bytes_, stack_bytes_,
                                     [](context::transfer_t from) {
                                       auto &self = *static_cast<fiber *>(from.data);
                                       *self.starter_ = from.fctx;
                                       std::exchange(self.entry_, nullptr)(self);
                                     });
}

void fiber::resume(suspension *current) {
  if (entry_ == nullptr) {
    switch_stacks(current, suspended);
  } else {
    starter_ = current;
    context::jump_fcontext(suspended, this);
  }
}

void switch_stacks(suspension *current, suspension next) {
  // Unlike a jump, this ends in a return. The processor then predicts the returns that follow, when
  // one lane hands over to another that waits in the same place.
  context::ontop_fcontext(next, static_cast<void *>(current), [](context::transfer_t from) {
    *static_cast<suspension *>(from.data) = from.fctx;
    return from;
  });
}

fiber &fiber_pool::take() {
  if (idle_.empty()) {
    fiber &made = all_.emplace_back(native_bytes_, local_bytes_, all_.size());
    // So that giving it back, which happens on its own stack, cannot throw.
    idle_.reserve(std::bit_ceil(all_.size()));
    return made;
  }
  fiber &last = *idle_.back();
  idle_.pop_back();
  return last;
}

} // namespace ptxrt::cpu
