// The functions that compiled call sites call. No compiler refers to them: the loader's
// rewrite/call_sites.cpp appends the ones that a module needs.
//
// Each takes the site's entry, and the lanes that are active at the call. A kernel
// pays in registers and in ptxas's time for each function that it can reach, so there is one for
// each kind of call.
#include "strings.hpp"

namespace ptxrt::devicelib {

PTXRT_OUTLINE_API void ptxrt_ring_site_assert(uint32_t site, lane_mask group) {
  write_bare_record(site, group, abi::record_kind::assertion);
  trap();
}

/// For a format that takes no arguments.
PTXRT_OUTLINE_API void ptxrt_ring_site_text(uint32_t site, lane_mask group) {
  if (admit(site, group)) {
    write_bare_record(site, group, abi::record_kind::print);
  }
}

/// `words` has a bit for each word of `packed` that is an argument and not padding. The first word
/// has the highest bit.
PTXRT_OUTLINE_API void ptxrt_ring_site_numbers(uint32_t site, lane_mask group, uint64_t packed,
                                               uint32_t words) {
  if (!admit(site, group)) {
    return;
  }
  const packed_arguments arguments = {packed};
  const uint32_t size = size_of_rows(group, count_bits(words));
  const uint32_t offset = open_record(site, group, size);
  auto *next = record_word(start_of_rows(group, offset)) + lane_rank(group);
#pragma unroll 1
  do {
    const uint32_t word = __builtin_clz(words);
    *next = arguments.at<uint32_t>(word * 4);
    next += count_bits(group);
    words ^= 0x8000'0000U >> word;
  } while (words != 0);
  close_record(group, offset, size);
}

/// The steps fill `rows` words for each lane.
PTXRT_OUTLINE_API void ptxrt_ring_site_steps(uint32_t site, lane_mask group, uint64_t packed,
                                             step_list steps, uint32_t rows) {
  if (admit(site, group)) {
    write_with_steps(site, group, {packed}, steps, rows);
  }
}

} // namespace ptxrt::devicelib
