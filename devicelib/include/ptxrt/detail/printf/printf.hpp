// Turns a printf call into a ring record.
//
//   filter  ->  measure  ->  group lanes by format  ->  for each group in turn: record, warp sync
//
// Measuring reads every string before anything is reserved, so a bad pointer leaves no hole. No
// lane returns before its record is committed.
#pragma once

#include <ptxrt/detail/printf/extended_call.hpp>
#include <ptxrt/detail/printf/record.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/state.hpp>

namespace ptxrt::devicelib {

PTXRT_DEVICE_INLINE bool passes_filter() {
  // Through the builtins, these would be kept in registers until the header needs them again.
  uint32_t block[3] = {};
  uint32_t thread[3] = {};
  asm("mov.u32 %0, %%ctaid.x; mov.u32 %1, %%ctaid.y; mov.u32 %2, %%ctaid.z;"
      "mov.u32 %3, %%tid.x; mov.u32 %4, %%tid.y; mov.u32 %5, %%tid.z;"
      : "=r"(block[0]), "=r"(block[1]), "=r"(block[2]), "=r"(thread[0]), "=r"(thread[1]),
        "=r"(thread[2]));
  const abi::call_filter &filter = ptxrt_state.filter;
  bool passes = true;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    passes = passes && filter.block[axis].contains(block[axis]) &&
             filter.thread[axis].contains(thread[axis]);
  }
  return passes;
}

/// The lanes whose call differs from this lane's only in the values of its arguments.
PTXRT_DEVICE_INLINE lane_mask same_format(lane_mask lanes, const call &self,
                                          abi::record_kind kind) {
  // A local address means other bytes in each lane, so there the bytes decide and not the address.
  const bool by_bytes = is_local(self.format);
  const uint64_t address = by_bytes ? 0 : reinterpret_cast<uint64_t>(self.format);
  // No address uses the top byte.
  const uint64_t tag =
      static_cast<uint64_t>(kind) << 2 | (self.is_cut ? 2 : 0) | (self.packed ? 1 : 0);
  lane_mask group = match_any(lanes, address ^ tag << 56);
  group &= match_any(lanes, uint64_t{self.format_size} << 32 | self.argument_words);
  if (by_bytes) {
#pragma unroll 1
    for (uint32_t word = 0; word < self.format_words(); ++word) {
      group = match_any(group, format_word(self, word));
    }
  }
  return group;
}

/// What a call returns. Where that is unused, the compiler drops this walk.
PTXRT_OUTLINE_API __attribute__((pure)) int ptxrt_ring_count(const char *format, const void *packed,
                                                             uint32_t room) {
  call self = {format, packed};
  if (measure_format(self, room) == format_kind::extended) {
    volatile extended_call extended = {.format = format, .room = room};
    walk_call(extended);
    return static_cast<int>(extended.argument_count);
  }
  return static_cast<int>(self.argument_count);
}

enum class request : uint8_t {
  print, ///< The loader passes zero in place of this, for PTX that it binds.
  assertion,
  print_or_leave_uncounted, ///< A silenced call gives `uncounted`, and does not walk its format.
};
constexpr int uncounted = -2;

/// Logs one call, as `ptxrt_vprintf` does.
///
/// Its registers add to those that the calling kernel holds, even if the call is never reached. So
/// what is not needed for a while is `volatile`, and waits on the stack.
///
/// With default visibility, LLVM would name it in an `asm` by a local alias that PTX never gets.
PTXRT_OUTLINE_API __attribute__((visibility("hidden"))) int
ptxrt_ring_write(const char *format, const void *packed, request asked) {
  if (format == nullptr) {
    return -1;
  }
  const bool is_silenced = asked != request::assertion && !passes_filter();
  if (is_silenced && asked == request::print_or_leave_uncounted) {
    return uncounted;
  }
  const abi::ring_state &ring = attached_ring();
  volatile lane_mask kept_lanes = active_mask();
  const volatile abi::record_kind kept_kind =
      asked == request::assertion ? abi::record_kind::assertion : abi::record_kind::print;

  call self = {format, packed};
  const format_kind found = measure_format(self, room_in(ring));
  kept_lanes = ballot(kept_lanes, !is_silenced && found != format_kind::extended);
  if (found == format_kind::extended) [[unlikely]] {
    return ptxrt_ring_write_extended(format, is_silenced ? nullptr : packed);
  }
  if (is_silenced) {
    return static_cast<int>(self.argument_count);
  }
  const volatile uint32_t result = self.argument_count;
  if (found == format_kind::strings) {
    self.string_words = measure_strings(self, ring);
  }

  const lane_mask lanes = kept_lanes;
  lane_mask group = same_format(lanes, self, kept_kind);
  uint32_t end = fixed_words(self, group);
  uint32_t size = end;
  if (warp_any(lanes, self.string_words != 0)) {
    end += warp_inclusive_scan(group, self.string_words);
    size = shuffle(group, end, last_lane(group));
  }
  if (size - header_words > room_in(ring)) {
    group = 1U << lane_id();
    end = fixed_words(self, group) + self.string_words;
  }

  // Groups take turns, so that no lane waits for room while a sibling holds an earlier reservation.
  // Each turn ends in a sync of all lanes. A loop around the write would keep its inputs in
  // registers until the end.
  const lane_mask leaders = ballot(lanes, lane_rank(group) == 0);
  const lane_mask earlier = leaders & low_bits(first_lane(group));
  const volatile lane_mask later = leaders & ~earlier;
  wait_turns(lanes, earlier);
  write_record(ring, self, group, end, kept_kind);
  wait_turns(kept_lanes, later);
  return static_cast<int>(result);
}

} // namespace ptxrt::devicelib

PTXRT_INLINE_API int ptxrt_vprintf(const char *format, const void *packed) {
  using namespace ptxrt::devicelib;
  constexpr request asked = request::print_or_leave_uncounted;
#ifdef __NVCC__
  const int count = ptxrt_ring_write(format, packed, asked);
#else
  // Any lanes may call together, so the call is safe to copy. But clang takes each function that
  // reaches a collective for `convergent`, and would not unroll a loop around a plain call of it.
  int count = 0;
  [[clang::noconvergent]] {
    asm volatile("call.uni (%0), %1, (%2, %3, %4);"
                 : "=r"(count)
                 : "i"(ptxrt_ring_write), "l"(format), "l"(packed), "n"(asked)
                 : "memory");
  }
#endif
  return count == uncounted ? ptxrt_ring_count(format, packed, room_in(ptxrt_state.ring)) : count;
}
