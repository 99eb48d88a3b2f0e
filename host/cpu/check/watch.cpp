#include "cpu/check/watch.hpp"

#include "cpu/check/block_watch.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/block.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::watch {
namespace {

std::string describe_origin(const fiber &thread) {
  const check::unwritten_origin &origin = thread.origin;
  if (origin.line == 0) {
    return "  it may come from a register that nothing wrote\n";
  }
  const std::string what =
      origin.is_shuffle ? fmt::format("a shuffle from lane {}, which {}", origin.address,
                                      origin.has_exited ? "had exited" : "is outside the mask")
                        : "a load " + thread.owner->watch()->describe(thread, origin.address);
  return check::describe_stack(thread.owner->owner().code(), "it may come from " + what,
                               {&origin.line, 1});
}

} // namespace

std::byte *begin_access(thread_state *thread, uint64_t address, uint64_t what, uint64_t unwritten) {
  fiber &self = fiber::of(thread);
  const auto wanted = std::bit_cast<access>(what);
  if (unwritten != 0) {
    use_unwritten(thread, use::address, wanted.line);
  }
  if (wanted.mode.is_strong()) {
    self.line = wanted.line;
    self.owner->offer_switch(self);
  }
  return self.owner->watch()->begin_access(self, address, wanted);
}

void end_access(thread_state *thread, uint32_t has_stored) {
  fiber &self = fiber::of(thread);
  self.owner->watch()->end_access(self, has_stored != 0);
  self.owner->offer_switch(self);
}

void fence(thread_state *thread, memory_order order, memory_scope scope) {
  fiber &self = fiber::of(thread);
  self.owner->offer_switch(self);
  self.owner->watch()->fence(self, order, scope);
}

void use_unwritten(thread_state *thread, use what, uint32_t line) {
  fiber &self = fiber::of(thread);
  constexpr std::array uses = {"decides a branch", "is part of an address", "reaches global memory",
                               "steers a barrier or a collective", "reaches a system call"};
  self.owner->fail(self, cu::result::unknown, line,
                   fmt::format("a value that nothing wrote {}", uses[static_cast<size_t>(what)]),
                   describe_origin(self));
}

void store_unwritten(thread_state *thread, uint64_t bits) {
  fiber &self = fiber::of(thread);
  // Whole bytes behind a written one may be a struct's padding. They stay unwritten in memory.
  constexpr uint64_t low_bits = 0x0101'0101'0101'0101;
  const bool may_be_padding = (bits & 1) == 0 && bits == (bits & low_bits) * 0xFF;
  const std::optional<uint32_t> line = self.owner->watch()->global_store_line();
  if (line && !may_be_padding && !self.is_copying) {
    use_unwritten(thread, use::global_memory, *line);
  }
}

void annotate(thread_state *thread, annotation what, uint64_t first, uint64_t second,
              uint32_t line) {
  fiber &self = fiber::of(thread);
  if (what == annotation::copying) {
    self.is_copying = first != 0;
    return;
  }
  if (first == 0) {
    return;
  }
  const address_space &memory = self.owner->owner().memory();
  check::heap_blocks &heap = memory.watch()->heap;
  const check::heap_blocks::owner by = {thread->block->block_idx, thread->thread_idx};
  if (memory.find(first, what == annotation::freed ? 1 : second) == nullptr) {
    self.owner->fail(self, cu::result::illegal_address, line,
                     fmt::format("{:#x} is in no heap, but {}", first,
                                 self.owner->watch()->describe(self, first)));
  }
  check::allocation_shadow &shadow = memory.shadow_of(first);
  if (what == annotation::heap) {
    shadow.arena.store(first, std::memory_order_relaxed);
  } else if (what == annotation::allocated) {
    heap.allocate(shadow, first, second, by);
  } else if (!heap.release(shadow, first, by)) {
    self.owner->fail(self, cu::result::illegal_address, line,
                     fmt::format("free of {:#x}, which is no live block, but {}", first,
                                 self.owner->watch()->describe(self, first)));
  }
}

} // namespace ptxrt::cpu::watch
