// The functions that compiled call sites call. No compiler refers to them: the loader's
// rewrite/sites/ appends the ones that a module needs.
//
// They must call nothing, so that the rewriter can inline them.
//
// Each takes the site's entry, and the lanes that are active at the call. A kernel
// pays in registers and in ptxas's time for each function that it can reach, so there is one for
// each kind of call.
#include "strings.hpp"

namespace ptxrt::devicelib {

namespace {

/// `reserve_record`, in far less code: ptxas compiles it again for each kernel with an assert. It
/// asks the host itself, and need tell no other writer, since the kernel is about to end. Returns
/// false if the counters are corrupt.
PTXRT_DEVICE_INLINE bool reserve_last_record(const abi::ring_state &ring, uint32_t &offset) {
  abi::ring_mailbox *const mailbox = ring.mailbox;
  const uint32_t capacity = ring.capacity;
  const uint64_t start = abi::decode_position(atomic_add<relaxed, device, global>(
      &ring.counters->reserved, abi::encode_position(abi::ring_granule)));
  offset = static_cast<uint32_t>(start) & (capacity - 1);
  for (;; sleep_ns(4096)) {
    const uint64_t distance = start - atomic_load<acquire, system, global>(&mailbox->consumed);
    if (is_impossible(distance)) {
      atomic_store<relaxed, system, global>(&mailbox->counters_are_corrupt, 1);
      return false;
    }
    if (static_cast<int64_t>(distance) < capacity) {
      return true;
    }
    if (distance == capacity) {
      atomic_store<relaxed, system, global>(&mailbox->waiting, start);
    }
  }
}

PTXRT_DEVICE_INLINE void commit_header(uint32_t offset, uint32_t site, lane_mask group,
                                       abi::record_kind kind) {
  store_header(offset, header_of_callers(group, kind), site, 0);
  commit_record(ptxrt_state.ring, offset, sizeof(abi::record_header));
}

} // namespace

PTXRT_OUTLINE_API void ptxrt_ring_site_assert(uint32_t site, lane_mask group) {
  // A module that is not attached only traps.
  if (uint32_t offset = 0; ptxrt_state.ring.capacity != 0 && leads(group) &&
                           reserve_last_record(ptxrt_state.ring, offset)) {
    commit_header(offset, site, group, abi::record_kind::assertion);
  }
  // No lane traps before the record is committed.
  syncwarp(group);
  trap();
}

/// For a format that takes no arguments.
PTXRT_OUTLINE_API void ptxrt_ring_site_text(uint32_t site, lane_mask group) {
  if (!admit(site, group)) {
    return;
  }
  if (leads(group)) {
    commit_header(reserve_record(attached_ring(), sizeof(abi::record_header)), site, group,
                  abi::record_kind::print);
  }
  // No lane returns before its record is committed.
  syncwarp(group);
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

PTXRT_OUTLINE_API void ptxrt_ring_site_steps(uint32_t site, lane_mask group, uint64_t packed,
                                             const in_global<abi::site_step> *steps,
                                             uint32_t strings, uint32_t count) {
  if (admit(site, group)) {
    write_with_steps(site, group, {packed}, {steps, strings, count});
  }
}

} // namespace ptxrt::devicelib
