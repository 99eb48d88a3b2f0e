// Reports uses of uninitialised values, and carries their shadows through warp collectives.
#include "cpu/abi/translation.hpp"
#include "cpu/check/block_checker.hpp"
#include "cpu/check/report.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::check {

std::string block_checker::describe_origin(const fiber &thread) const {
  const uninitialised_origin &origin = data_of(thread).origin;
  if (origin.line == 0) {
    return "  it may come from a variable or a register that nothing wrote\n";
  }
  const std::string what =
      origin.is_shuffle ? fmt::format("a shuffle from lane {}, which {}", origin.address,
                                      origin.has_exited ? "had exited" : "is outside the mask")
                        : "a load " + describe(thread, origin.address);
  return describe_stack(owner_.launch.code(), "it may come from " + what, {&origin.line, 1});
}

void block_checker::use_uninitialised(fiber &thread, instrumentation::use what, uint32_t line) {
  constexpr std::array uses = {"decides a branch", "is part of an address", "reaches global memory",
                               "steers a barrier or a collective", "reaches a system call"};
  const uninitialised_origin &origin = data_of(thread).origin;
  const bool is_fatal = what == instrumentation::use::address;
  reporter::event event = {.kind = finding_kind::uninitialised,
                           .line = line,
                           .other_line = origin.line,
                           .is_fatal = is_fatal};
  // A read that comes before the write that it races with first shows as an uninitialised value.
  if (origin.line != 0 && !origin.is_shuffle && space_of(origin.address) != ptx::space::local) {
    event.explained_by = finding_kind::race;
  }
  const finding &found = reports_.add_alone(thread, event, [&] {
    return report_text{
        fmt::format("a value that nothing wrote {}", uses[static_cast<size_t>(what)]),
        describe_origin(thread)};
  });
  if (is_fatal) {
    park(thread);
  }
  if (what == instrumentation::use::branch) {
    go_on_blindly(thread, found);
  }
}

void block_checker::store_uninitialised(fiber &thread, uint64_t bits, const std::byte *shadow,
                                        uint32_t size) {
  uninitialised_origin &origin = data_of(thread).origin;
  origin.was_stored = origin.line != 0;
  if (target_ == nullptr || data_of(thread).is_copying) {
    return;
  }
  // Two kinds of store are allowed, and their bits stay uninitialised in memory. A struct's padding
  // is whole bytes after initialised ones.
  constexpr uint64_t low_bits = 0x0101'0101'0101'0101;
  const bool is_padding =
      bits == (bits & low_bits) * 0xFF && (shadow != thread.access_shadow || (bits & 1) == 0);
  // A store to a bit-field puts back the bits around it.
  const bool is_bit_field = !what_.mode.is_strong() && origin.line != 0 &&
                            origin.address / 16 == address_ / 16 &&
                            bits != ~uint64_t{0} >> (64 - 8 * size);
  if (!is_padding && !is_bit_field) {
    use_uninitialised(thread, instrumentation::use::global_memory, what_.line);
    // Whatever reads these bytes next would only repeat the finding.
    std::fill_n(const_cast<std::byte *>(shadow), size, std::byte{0xFF});
  }
}

void block_checker::share_origin(const fiber &waiter) const {
  const warp &self = block_.warps()[waiter.warp];
  const uint32_t known = lanes_where(
      self.live, [&](uint32_t lane) { return data_of(*self.lanes[lane]).origin.line != 0; });
  if (known != 0) {
    const uint32_t source = (known >> waiter.lane & 1) != 0 ? waiter.lane : std::countr_zero(known);
    const uninitialised_origin origin = data_of(*self.lanes[source]).origin;
    for_each_lane(self.live, [&](uint32_t lane) { data_of(*self.lanes[lane]).origin = origin; });
  }
}

void block_checker::propagate_collective_shadow(const fiber &waiter) const {
  const warp &self = block_.warps()[waiter.warp];
  const uint32_t members = waiter.mask & self.live;
  const uint32_t tainted =
      lanes_where(members, [&](uint32_t lane) { return self.lanes[lane]->operand_shadow != 0; });
  for_each_lane(members, [&](uint32_t lane) {
    fiber &reader = *self.lanes[lane];
    uint32_t source = std::countr_zero(tainted);
    if (!is_shuffle(waiter.operation)) {
      reader.result_shadow =
          waiter.operation == services::collective::ballot || tainted == 0 ? tainted : ~0UL;
    } else if (source = source_lane(reader).value_or(lane); (members >> source & 1) == 0) {
      reader.result_shadow = UINT32_MAX;
      data_of(reader).origin = {source, reader.line, true, (self.live >> source & 1) == 0};
      return;
    } else {
      const bool knows_lane = reader.operand_shadow >> 32 == 0;
      reader.result_shadow = knows_lane ? self.lanes[source]->operand_shadow & UINT32_MAX : ~0UL;
    }
    if (reader.result_shadow != 0 && data_of(*self.lanes[source]).origin.line != 0) {
      data_of(reader).origin = data_of(*self.lanes[source]).origin;
    }
  });
}

} // namespace ptxrt::cpu::check
