// The device's half of printf, for any format. The loader's rewriter sends calls with a literal
// format to the cheaper writers of src/call_sites/ instead.
//
// A kernel calls `ptxrt_vprintf`, at the end of this file, and that calls `ptxrt_ring_write`:
//
//   filter -> measure (call.hpp) -> group lanes by format -> one record a group (record.hpp)
//
// ring_writer.hpp reserves and commits the record, and the loader's printf/ folder reads it.
// Measuring reads every string before anything is reserved, so a bad pointer leaves no unfinished
// record. No lane returns before its record is committed.
#pragma once

#include <ptxrt/detail/abi/sites.hpp>
#include <ptxrt/detail/printf/extended_call.hpp>
#include <ptxrt/detail/printf/record.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>
#include <ptxrt/detail/runtime/state.hpp>

namespace ptxrt::devicelib {

PTXRT_DEVICE_INLINE bool passes_filter() {
  // Read through the builtins, these would stay in registers until `make_header` needs them.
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
PTXRT_DEVICE_INLINE lane_mask lanes_with_same_format(lane_mask lanes, const printf_call &call,
                                                     abi::record_kind kind, uint32_t site) {
  // A local address means other bytes in each lane, so there the bytes decide and not the address.
  const bool by_bytes = is_local(call.format);
  const uint64_t address = by_bytes ? 0 : reinterpret_cast<uint64_t>(call.format);
  // No address uses the top byte.
  const uint64_t tag =
      static_cast<uint64_t>(kind) << 2 | (call.is_truncated ? 2 : 0) | (call.packed ? 1 : 0);
  lane_mask group = match_any(lanes, address ^ tag << 56);
  group &= match_any(lanes, uint64_t{call.format_size} << 32 | call.argument_words);
  group &= match_any(lanes, site);
  if (by_bytes) {
#pragma unroll 1
    for (uint32_t word = 0; word < call.format_words(); ++word) {
      group = match_any(group, format_word(call, word));
    }
  }
  return group;
}

/// The return value of a filtered-out printf. It is `pure`, so an unused result costs nothing.
PTXRT_OUTLINE_API __attribute__((pure)) int
ptxrt_ring_count_arguments(const char *format, const void *packed, uint32_t room) {
  printf_call call = {format, packed};
  if (measure_format(call, room) == format_kind::extended) {
    volatile extended_call extended = {.format = format, .room = room};
    walk_call(extended);
    return static_cast<int>(extended.argument_count);
  }
  return static_cast<int>(call.argument_count);
}

using abi::call_mode;
constexpr int not_counted = -2;

/// Writes one call to the ring, and returns the number of its arguments. Compilers pass zero for
/// `site`, and the rewriter puts the site's entry there.
///
/// Its registers add to those that the calling kernel holds, even if the call is never reached. So
/// values that are not needed for a while are `volatile`, which spills them to the stack.
///
/// It is hidden because inline asm calls it, and LLVM would otherwise put a local alias there that
/// the PTX does not define.
PTXRT_OUTLINE_API __attribute__((visibility("hidden"))) int
ptxrt_ring_write(const char *format, const void *packed, call_mode mode, uint32_t site) {
  if (format == nullptr) {
    return -1;
  }
  const volatile uint32_t spilled_site = site & abi::site_number_mask;
  const bool is_filtered_out =
      mode != call_mode::assertion && ((site & abi::site_is_silenced) != 0 || !passes_filter());
  if (is_filtered_out && mode == call_mode::print_without_count) {
    return not_counted;
  }
  const abi::ring_state &ring = attached_ring();
  volatile lane_mask spilled_lanes = active_mask();
  const volatile abi::record_kind spilled_kind =
      mode == call_mode::assertion     ? abi::record_kind::assertion
      : mode == call_mode::error_print ? abi::record_kind::error_print
                                       : abi::record_kind::print;

  printf_call call = {format, packed};
  const format_kind found = measure_format(call, max_payload_words(ring));
  spilled_lanes = ballot(spilled_lanes, !is_filtered_out && found != format_kind::extended);
  if (found == format_kind::extended) [[unlikely]] {
    return ptxrt_ring_write_extended(format, is_filtered_out ? nullptr : packed, spilled_kind,
                                     spilled_site);
  }
  if (is_filtered_out) {
    return static_cast<int>(call.argument_count);
  }
  const volatile uint32_t result = call.argument_count;
  if (found == format_kind::strings) {
    call.string_words = measure_strings(call, ring);
  }

  const lane_mask lanes = spilled_lanes;
  lane_mask group = lanes_with_same_format(lanes, call, spilled_kind, spilled_site);
  uint32_t end = fixed_words(call, group);
  uint32_t size = end;
  if (warp_any(lanes, call.string_words != 0)) {
    end += warp_inclusive_scan(group, call.string_words);
    size = shuffle(group, end, last_lane(group));
  }
  if (size - header_words > max_payload_words(ring)) {
    group = 1U << lane_id();
    end = fixed_words(call, group) + call.string_words;
  }

  // Groups write one after another, so that no lane waits for room while another lane of its warp
  // holds an earlier reservation. This is not a loop around the write, which would keep the write's
  // inputs in registers until the end.
  const lane_mask first_lanes = ballot(lanes, lane_rank(group) == 0);
  const lane_mask earlier = first_lanes & low_bits(first_lane(group));
  const volatile lane_mask later = first_lanes & ~earlier;
  sync_once_per_group(lanes, earlier);
  write_record(ring, call, group, end, spilled_kind, spilled_site);
  sync_once_per_group(spilled_lanes, later);
  return static_cast<int>(result);
}

} // namespace ptxrt::devicelib

PTXRT_INLINE_API int ptxrt_vprintf(const char *format, const void *packed) {
  using namespace ptxrt::devicelib;
  constexpr call_mode mode = call_mode::print_without_count;
#ifdef __NVCC__
  const int count = ptxrt_ring_write(format, packed, mode, 0);
#else
  // Any lanes may call together, so the call is safe to copy. But clang takes each function that
  // reaches a collective for `convergent`, and would not unroll a loop around a plain call of it.
  // Equal calls in two branches must not merge, or neither would keep its line in the source.
  int count = 0;
  [[clang::noconvergent, clang::nomerge]] {
    asm volatile("call.uni (%0), %1, (%2, %3, %4, 0);"
                 : "=r"(count)
                 : "i"(ptxrt_ring_write), "l"(format), "l"(packed), "n"(mode)
                 : "memory");
  }
#endif
  return count == not_counted
             ? ptxrt_ring_count_arguments(format, packed, max_payload_words(ptxrt_state.ring))
             : count;
}
