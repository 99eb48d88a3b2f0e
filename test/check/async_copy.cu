// cp.async arrives at the wait that covers its group, and no sooner.
// RUN: %build

__device__ void start(int *to, const int *from, unsigned bytes) {
  asm volatile("{ .reg .u64 to; cvta.to.shared.u64 to, %0;"
               "cp.async.cg.shared.global [to], [%1], 16, %2; cp.async.commit_group; }" ::"l"(to),
               "l"(from), "r"(bytes)
               : "memory");
}

// The second copy takes two words, and is filled up with zeros.
// DEFINE: %{stages} = stages --arg zeros:i32:8 --arg list:i32:1,2,3,4,5,6
// RUN: %run %t.ptx --kernel %{stages} --arg bool:true --dump 0 | xargs | grep -x '1 2 3 4 5 6 0 0'
// RUN: %run %t.ptx --kernel %{stages} --arg bool:false --dump 0 | xargs | grep -xE '1 2 3 4( -842150451){4}'
// RUN: %clean %{stages} --arg bool:true
// RUN: %finds %{stages} --arg bool:false
extern "C" __global__ void stages(int *out, const int *in, bool fixed) {
  __shared__ __attribute__((aligned(16))) int tile[8];
  start(tile, in, 16);
  start(tile + 4, in + 4, 8);
  if (fixed) { // NOLINT(bugprone-branch-clone): it does not read asm
    asm volatile("cp.async.wait_all;" ::: "memory");
  } else {
    asm volatile("cp.async.wait_group 1;" ::: "memory");
  }
  for (int index = 0; index < 8; ++index) {
    out[index] = tile[index];
  }
}
// stages: a value that nothing wrote reaches global memory

// RUN: %exits 1 %run %t.ptx --kernel stages --arg zeros:i32:8 --arg zeros:i32:5 --arg bool:true 2>&1 | FileCheck %s
// CHECK: at offset 20 of a 20-byte allocation
