#include "cpu/exec/fibers/fiber.hpp"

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

/// Mapping them one by one would take longer than most kernels.
constexpr size_t fibers_per_slab = 32;

constexpr size_t call_line_bytes(size_t local_bytes) {
  return ptx::align_up((local_bytes / call_overhead + 1) * sizeof(uint32_t), 64);
}

constinit thread_local sanitized_stack host_stack;

void switch_to(const sanitized_stack &stack, suspension *current, suspension next) {
  void *const fake_stack = stack.begin_switch();
  // Unlike a jump, this ends in a return. So the processor's return prediction stays right when one
  // lane switches to another that waits in the same place.
  context::ontop_fcontext(next, static_cast<void *>(current), [](context::transfer_t from) {
    *static_cast<suspension *>(from.data) = from.fctx;
    return from;
  });
  sanitized_stack::end_switch(fake_stack);
}

} // namespace

fiber::fiber(std::byte *stack_top, size_t native_bytes, size_t local_bytes)
    : thread_state{}, observer_data{}, stack_top_(stack_top), stack_bytes_(native_bytes) {
  call_lines = reinterpret_cast<uint32_t *>(stack_top);
  local = stack_top + call_line_bytes(local_bytes);
  local_shadow = local + local_bytes;
}

std::vector<uint32_t> fiber::call_stack(uint32_t from) const {
  std::vector<uint32_t> lines(call_lines, call_lines + call_depth);
  // A system call has no lines of its own.
  if (lines.empty() || lines.back() != from) {
    lines.push_back(from);
  }
  return {lines.rbegin(), lines.rend()};
}

void fiber::drop_frames() {
  if (suspended != nullptr) {
    sanitized_.drop(suspended);
  }
}

void fiber::reset(void (*entry)(fiber &)) {
  drop_frames();
  sanitized_.start(stack_top_, stack_bytes_);
  entry_ = entry;
  suspended = context::make_fcontext(stack_top_, stack_bytes_, [](context::transfer_t from) {
    sanitized_stack::end_switch(nullptr);
    auto &self = *static_cast<fiber *>(from.data);
    *self.starter_ = from.fctx;
    std::exchange(self.entry_, nullptr)(self);
  });
}

void fiber::resume_started(suspension *current) { switch_to(sanitized_, current, suspended); }

void fiber::resume(suspension *current) {
  if (entry_ == nullptr) {
    resume_started(current);
  } else {
    starter_ = current;
    void *const fake_stack = sanitized_.begin_switch();
    context::jump_fcontext(suspended, this);
    sanitized_stack::end_switch(fake_stack);
  }
}

void switch_stacks(suspension *current, suspension host) { switch_to(host_stack, current, host); }

fiber_pool::fiber_pool(size_t native_bytes, size_t local_bytes)
    : native_bytes_(native_bytes + sanitized_stack::extra_bytes), local_bytes_(local_bytes) {
  host_stack.begin_hosting();
}

fiber &fiber_pool::take() {
  if (idle_.empty()) {
    const size_t stack = ptx::align_up(native_bytes_, 4096);
    // With room for the stagger. An odd number of pages spreads the stacks over the TLB's sets.
    const size_t stride =
        (stack + ptx::align_up(call_line_bytes(local_bytes_) + 2 * local_bytes_, 4096) + 4096) |
        4096;
    const size_t slot = all_.size() % fibers_per_slab;
    if (slot == 0) {
      const mapping &slab = slabs_.emplace_back(stride * fibers_per_slab);
      madvise(slab.data(), slab.size(), MADV_NOHUGEPAGE);
    }
    fiber &created =
        all_.emplace_back(slabs_.back().data() + slot * stride + stack + stagger(all_.size()),
                          native_bytes_, local_bytes_);
    // So that giving it back, which happens on its own stack, cannot throw.
    idle_.reserve(std::bit_ceil(all_.size()));
    return created;
  }
  fiber &last = *idle_.back();
  idle_.pop_back();
  return last;
}

} // namespace ptxrt::cpu
