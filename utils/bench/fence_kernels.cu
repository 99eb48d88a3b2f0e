// What limits printf on the device: each record ends in a store to the host and a system fence.
#include <ptxrt/atomic.hpp>
#include <ptxrt/detail/abi/state.hpp>

extern "C" __device__ ptxrt::abi::module_state ptxrt_state;

/// The first lane of each warp stores to its own word and fences, `rounds` times.
template <ptxrt::scope Scope> __device__ void store_and_fence(unsigned *words, unsigned rounds) {
  const unsigned warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  for (unsigned round = 0; threadIdx.x % 32 == 0 && round < rounds; ++round) {
    words[warp * 16] = round;
    ptxrt::fence<ptxrt::order::acq_rel, Scope>();
  }
}

PTXRT_KERNEL void device_fence(unsigned *words, unsigned rounds) {
  store_and_fence<ptxrt::scope::device>(words, rounds);
}

PTXRT_KERNEL void system_fence(unsigned *words, unsigned rounds) {
  store_and_fence<ptxrt::scope::system>(words, rounds);
}

/// The reader ignores the ring's records until one is committed, so they serve as host memory.
PTXRT_KERNEL void host_store(unsigned * /*words*/, unsigned rounds) {
  store_and_fence<ptxrt::scope::system>(ptxrt_state.ring.records, rounds);
}

/// It is never launched. The loader gives a ring only to a module that can print.
PTXRT_KERNEL void needs_ring() { printf("\n"); }
