#include "cpu/abi/instrumentation.hpp"

#include "cpu/exec/fibers/block.hpp"

namespace ptxrt::cpu::instrumentation {

std::byte *begin_access(thread_state *thread, uint64_t address, uint64_t what,
                        uint64_t address_shadow) {
  fiber &self = fiber::of(thread);
  const auto wanted = std::bit_cast<access>(what);
  if (address_shadow != 0) {
    use_uninitialised(thread, use::address, wanted.line);
  }
  if (wanted.mode.is_strong()) {
    self.line = wanted.line;
    self.owner->wait_for_memory(self);
    self.owner->maybe_preempt(self);
  }
  return self.owner->begin_access(self, address, wanted);
}

void end_access(thread_state *thread, uint32_t has_stored, load_use use) {
  fiber &self = fiber::of(thread);
  self.owner->notify<&block_observer::end_access>(self, has_stored != 0, use);
  self.owner->maybe_preempt(self);
}

void fence(thread_state *thread, memory_order order, memory_scope scope) {
  fiber &self = fiber::of(thread);
  self.owner->maybe_preempt(self);
  self.owner->notify<&block_observer::fence>(self, order, scope);
}

void end_call(thread_state *thread, uint32_t line) { fiber::of(thread).line = line; }

void use_uninitialised(thread_state *thread, use what, uint32_t line) {
  fiber &self = fiber::of(thread);
  self.owner->notify<&block_observer::use_uninitialised>(self, what, line);
}

void meet_hazard(thread_state *thread, hazard what, uint32_t line) {
  fiber &self = fiber::of(thread);
  self.owner->notify<&block_observer::meet_hazard>(self, what, line);
}

void make_nan(thread_state *thread, uint32_t line, uint32_t width, uint32_t count, double a,
              double b, double c) {
  fiber &self = fiber::of(thread);
  const std::array operands = {a, b, c};
  self.owner->notify<&block_observer::make_nan>(self, line, width,
                                                std::span(operands).first(count));
}

void store_uninitialised(thread_state *thread, uint64_t bits, const std::byte *shadow,
                         uint32_t size) {
  fiber &self = fiber::of(thread);
  self.owner->notify<&block_observer::store_uninitialised>(self, bits, shadow, size);
}

void annotate(thread_state *thread, annotation what, uint64_t first, uint64_t second,
              uint32_t line) {
  fiber &self = fiber::of(thread);
  self.owner->notify<&block_observer::annotate>(self, what, first, second, line);
}

} // namespace ptxrt::cpu::instrumentation
