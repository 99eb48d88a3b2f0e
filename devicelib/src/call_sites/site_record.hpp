// The steps that all writers of a compiled record share:
//
//   filter, reserve, warp sync, header and payload, warp sync, the leader's fence, commit word
//
// `group` is the lanes that were active at the call site, so they all make the same call. Its last
// lane is the leader.
#pragma once

#include <ptxrt/detail/printf/printf.hpp>

namespace ptxrt::devicelib {

// These writers are compiled only by clang, and so can name address spaces.
template <class T> using in_global = __attribute__((address_space(1))) T;
template <class T> using in_local = __attribute__((address_space(5))) T;

/// A full warp's row of argument words, which is also a line of the GPU's cache.
constexpr uint32_t full_row = lane_count * 4;

PTXRT_DEVICE_INLINE bool leads(lane_mask group) { return group >> lane_id() == 1; }

/// Returns whether this lane prints. If so, `group` keeps only the lanes that do, and `site`, which
/// was the site's entry, only its number.
PTXRT_DEVICE_INLINE bool admit(uint32_t &site, lane_mask &group) {
  if (site <= abi::site_number_mask) [[likely]] {
    return true;
  }
  if ((site & abi::site_is_silenced) != 0) {
    return false;
  }
  site &= abi::site_number_mask;
  const bool passes = passes_filter();
  group = ballot(group, passes);
  return passes;
}

PTXRT_DEVICE_INLINE in_global<uint32_t> *record_word(uint32_t offset) {
  return reinterpret_cast<in_global<uint32_t> *>(
      reinterpret_cast<uint64_t>(ptxrt_state.ring.records) + offset);
}

/// It takes two stores, because each is a packet across PCIe.
PTXRT_DEVICE_INLINE void store_header(uint32_t offset, abi::record_header header, uint32_t site,
                                      uint32_t padding) {
  header.format_size = padding;
  header.site = site;
  using quad = uint32_t __attribute__((ext_vector_type(4)));
  struct halves {
    quad first;
    quad second;
  };
  auto [first, second] = __builtin_bit_cast(halves, header);
  // LLVM would put the last word together a byte at a time.
  static_assert(__builtin_offsetof(abi::record_header, first_thread) == 28);
  second.w = warp_id() * lane_count | static_cast<uint32_t>(header.kind) << 16 |
             uint32_t{abi::record_is_compiled} << 24;
  auto *const place = reinterpret_cast<in_global<quad> *>(record_word(offset));
  place[0] = first;
  place[1] = second;
}

/// The bytes before the strings in a record of `rows` words for each lane.
PTXRT_DEVICE_INLINE uint32_t size_of_rows(lane_mask group, uint32_t rows) {
  return rows * count_bits(group) * 4 + (group == ~0U ? full_row : sizeof(abi::record_header));
}

/// Where the rows start. A full warp's start on a line, so that each takes one packet.
PTXRT_DEVICE_INLINE uint32_t start_of_rows(lane_mask group, uint32_t offset) {
  return group == ~0U ? (offset | (full_row - 1)) + 1 : offset + sizeof(abi::record_header);
}

/// Reserves a record and writes its header. Returns its offset in the ring.
PTXRT_DEVICE_INLINE uint32_t open_record(uint32_t site, lane_mask group, uint32_t size) {
  uint32_t offset = 0;
  if (leads(group)) {
    const abi::ring_state &ring = attached_ring();
    offset = reserve_record(ring, size);
    group = no_hoist(group);
    store_header(offset, header_of_callers(group, abi::record_kind::print), site,
                 start_of_rows(group, offset) - offset - sizeof(abi::record_header));
  }
  offset = detail::lanes::exchange(group, offset, last_lane(group));
  // Only the leader has seen that the reader left this memory, so order the others after it.
  syncwarp(group);
  return offset;
}

PTXRT_DEVICE_INLINE void close_record(lane_mask group, uint32_t offset, uint32_t size) {
  syncwarp(group);
  if (leads(group)) {
    commit_record(ptxrt_state.ring, offset, size);
  }
  // No lane returns before its record is committed.
  syncwarp(group);
}

/// A call's packed arguments, by their address in local memory.
struct packed_arguments {
  uint64_t address;

  template <class T> PTXRT_DEVICE_INLINE T at(uint32_t offset) const {
    return *reinterpret_cast<const in_local<T> *>(address + offset);
  }
};

} // namespace ptxrt::devicelib
