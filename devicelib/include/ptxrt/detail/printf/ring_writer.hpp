// The writer's side of the ring that <ptxrt/detail/abi/ring.hpp> specifies.
#pragma once

#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/detail/runtime/no_hoist.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib {

/// Whether no two positions can lie so far apart, in either direction.
PTXRT_DEVICE_INLINE bool is_impossible(uint64_t distance) {
  // More than all resident threads can reserve.
  constexpr uint64_t limit = uint64_t{1} << 50;
  return ((distance + limit) & ~(2 * limit - abi::ring_granule)) != 0;
}

/// How far `start` lies past the reader's last known position. It traps if the counters are
/// corrupt, because the reader makes no driver call and so cannot repair device memory.
PTXRT_DEVICE_INLINE int64_t distance_from_reader(const abi::ring_state &ring, uint64_t start) {
  const uint64_t distance =
      start - abi::decode_position(~atomic_load<acquire, device, global>(&ring.counters->consumed));
  if (is_impossible(distance)) {
    atomic_store<relaxed, system, global>(&ring.mailbox->counters_are_corrupt, 1);
    trap();
  }
  return static_cast<int64_t>(distance);
}

/// Reads the reader's position across PCIe. If it has advanced, copies it to device memory for the
/// other writers and returns true.
PTXRT_DEVICE_INLINE bool poll_reader(const abi::ring_state &ring, uint64_t start,
                                     uint32_t distance) {
  const uint64_t consumed = atomic_load<acquire, system, global>(&ring.mailbox->consumed);
  // Ignore an impossible position, which a stray store caused: the reader soon rewrites it.
  if (start - consumed < distance && consumed % abi::ring_granule == 0) {
    atomic_store<release, device, global>(&ring.counters->consumed,
                                          ~abi::encode_position(consumed));
    return true;
  }
  atomic_store<relaxed, system, global>(&ring.mailbox->waiting, start);
  return false;
}

/// Takes room for a record, waits until the reader has left it, and returns its byte offset.
PTXRT_DEVICE_INLINE uint32_t reserve_record(const abi::ring_state &ring, uint32_t size) {
  const uint32_t stride = abi::record_stride(size);
  const uint64_t start = abi::decode_position(
      atomic_add<relaxed, device, global>(&ring.counters->reserved, abi::encode_position(stride)));
  for (back_off pause;;) {
    const int64_t distance = distance_from_reader(ring, start);
    if (distance <= ring.capacity - stride) {
      break;
    }
    // Exactly one record straddles the known limit, and only its writer polls the host.
    if (distance > ring.capacity || !poll_reader(ring, start, static_cast<uint32_t>(distance))) {
      pause.wait();
    }
  }
  return no_hoist(static_cast<uint32_t>(start)) & (ring.capacity - 1);
}

PTXRT_DEVICE_INLINE void commit_record(const abi::ring_state &ring, uint32_t offset,
                                       uint32_t size) {
  // The host trusts the payload once it sees the commit word, so the fence must reach across PCIe.
  fence<acq_rel, system>();
  atomic_store<relaxed, system, global>(&ring.commits[offset / abi::ring_granule],
                                        size ^ abi::commit_key);
}

} // namespace ptxrt::devicelib
