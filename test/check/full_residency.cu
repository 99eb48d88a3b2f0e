// --resident full holds as many blocks as an H100, and interleaves their warps at each atomic.
// RUN: %build

// Blocks of one thread keep this quick: an SM holds 32. Each block takes a place and waits, so the
// 4,225th can start only once another has left.
// RUN: %run %t.ptx --kernel meet --grid 4300 --resident full --dump most:u32 | grep -x 4224
// RUN: env PTXRT_CPU_RESIDENT=full %run %t.ptx --kernel meet --grid 300 --block 1024 --dump most:u32 | grep -x 264
__device__ unsigned present, most, counter, failures;

extern "C" __global__ void meet() {
  if (threadIdx.x == 0) {
    atomicMax(&most, atomicAdd(&present, 1) + 1);
    __nanosleep(10000);
    atomicSub(&present, 1);
  }
}

// Of n warps that swap at once, one wins, so 100 warps fail 99 + 98 + ... + 1 times.
// RUN: %run %t.ptx --kernel swap --grid 100 --resident full --dump failures:u32 | awk '{ exit !($1 > 4000 && $1 <= 4950) }'
// RUN: %run %t.ptx --kernel swap --grid 100 --resident full --check --seed 1 --dump counter:u32 | grep -x 100
extern "C" __global__ void swap() {
  unsigned tries = 0;
  for (unsigned seen = 0, found; (found = atomicCAS(&counter, seen, seen + 1)) != seen; ++tries) {
    seen = found;
  }
  atomicAdd(&failures, tries);
}

// RUN: %run %t.ptx --kernel poll --block 7 --resident full --stats 2>&1 | grep 'most by one thread  *6$'
extern "C" __global__ void poll() {
  for (unsigned load = 0; load < threadIdx.x; ++load) {
    static_cast<void>(+*static_cast<volatile unsigned *>(&counter));
  }
}

// RUN: %exits 2 %run %t.ptx --kernel poll --resident half 2>&1 | grep 'resident: half not in'
// RUN: %exits 2 %ptxrt run %t.ptx --kernel poll --resident full --device gpu 2>&1 | grep 'resident full needs the CPU device'
// RUN: not env PTXRT_CPU_RESIDENT=1 %run %t.ptx --kernel poll 2>&1 | grep "PTXRT_CPU_RESIDENT is '1', and must be default or full"
