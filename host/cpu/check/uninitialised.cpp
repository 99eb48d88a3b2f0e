#include "cpu/abi/instrumentation.hpp"

#include "cpu/abi/translation.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/check/report.hpp"
#include "cpu/exec/fibers/block.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::instrumentation {
namespace {

std::string describe_origin(const fiber &thread) {
  const check::unwritten_origin &origin = thread.origin;
  if (origin.line == 0) {
    return "  it may come from a register that nothing wrote\n";
  }
  const std::string what =
      origin.is_shuffle ? fmt::format("a shuffle from lane {}, which {}", origin.address,
                                      origin.has_exited ? "had exited" : "is outside the mask")
                        : "a load " + thread.watcher->describe(thread, origin.address);
  return check::describe_stack(thread.owner->owner().code(), "it may come from " + what,
                               {&origin.line, 1});
}

} // namespace

std::byte *begin_access(thread_state *thread, uint64_t address, uint64_t what, uint64_t unwritten) {
  fiber &self = fiber::of(thread);
  const auto wanted = std::bit_cast<access>(what);
  if (unwritten != 0) {
    use_uninitialised(thread, use::address, wanted.line);
  }
  if (wanted.mode.is_strong()) {
    self.line = wanted.line;
    self.owner->offer_switch(self);
  }
  return self.watcher->begin_access(self, address, wanted);
}

void end_access(thread_state *thread, uint32_t has_stored, load_use use) {
  fiber &self = fiber::of(thread);
  self.watcher->end_access(self, has_stored != 0, use);
  self.owner->offer_switch(self);
}

void fence(thread_state *thread, memory_order order, memory_scope scope) {
  fiber &self = fiber::of(thread);
  self.owner->offer_switch(self);
  self.watcher->fence(self, order, scope);
}

void end_call(thread_state *thread, uint32_t line) { fiber::of(thread).line = line; }

void use_uninitialised(thread_state *thread, use what, uint32_t line) {
  fiber &self = fiber::of(thread);
  constexpr std::array uses = {"decides a branch", "is part of an address", "reaches global memory",
                               "steers a barrier or a collective", "reaches a system call"};
  const auto finding = [&] {
    return fmt::format("a value that nothing wrote {}", uses[static_cast<size_t>(what)]);
  };
  if (self.origin.line == 0 || self.origin.is_shuffle ||
      space_of(self.origin.address) == ptx::space::local) {
    self.owner->fail(self, line, [&] {
      return thread_failure{{cu::result::unknown, finding()}, describe_origin(self)};
    });
  }
  check::launch_watch &launch = self.watcher->owner;
  // Only the first is printed, and finding its source lines takes a while.
  launch.suspect(finding(), launch.has_suspicion()
                                ? ""
                                : self.owner->describe(self, line) + describe_origin(self));
  self.owner->strand(self);
}

void store_uninitialised(thread_state *thread, uint64_t bits, const std::byte *twin,
                         uint32_t size) {
  fiber &self = fiber::of(thread);
  const std::optional<check::block_watch::last_access> last = self.watcher->last_global_access();
  self.origin.is_passed_on = self.origin.line != 0;
  if (!last || self.is_copying) {
    return;
  }
  // What passes here stays unwritten in memory. Padding is whole bytes behind written ones.
  constexpr uint64_t low_bits = 0x0101'0101'0101'0101;
  const bool is_whole_bytes = bits == (bits & low_bits) * 0xFF;
  const bool follows_written = twin != self.access_shadow || (bits & 1) == 0;
  // A store to a bit-field puts back the bits around it.
  const bool puts_back = !last->what.mode.is_strong() && self.origin.line != 0 &&
                         self.origin.address / 16 == last->address / 16 &&
                         bits != ~uint64_t{0} >> (64 - 8 * size);
  if (!(is_whole_bytes && follows_written) && !puts_back) {
    use_uninitialised(thread, use::global_memory, last->what.line);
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
    self.owner->fail(self, line, [&] {
      return failure{cu::result::illegal_address, fmt::format("{:#x} is in no heap, but {}", first,
                                                              self.watcher->describe(self, first))};
    });
  }
  check::allocation_shadow &shadow = memory.shadow_of(first);
  if (what == annotation::heap) {
    shadow.arena.store(first, std::memory_order_relaxed);
  } else if (what == annotation::allocated) {
    heap.allocate(shadow, first, second, by);
  } else if (!heap.release(shadow, first, by)) {
    self.owner->fail(self, line, [&] {
      return failure{cu::result::illegal_address,
                     fmt::format("free of {:#x}, which is no live block, but {}", first,
                                 self.watcher->describe(self, first))};
    });
  }
}

} // namespace ptxrt::cpu::instrumentation
