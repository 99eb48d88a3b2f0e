// The check sees the accesses of tensor-core instructions, and follows each element through them.
// RUN: %build

using tile = __attribute__((aligned(16))) unsigned[64];

__device__ void load(unsigned (&to)[2], const unsigned *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%2];"
               : "=r"(to[0]), "=r"(to[1])
               : "l"(row)
               : "memory");
}

/// With a B of ones, sums rows `lane / 4` and `lane / 4 + 8` of A, into elements 0 and 2.
__device__ void sum_rows(float (&sums)[4], const unsigned (&a)[2]) {
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6},"
               "{%7, %7, %7, %7};"
               : "=f"(sums[0]), "=f"(sums[1]), "=f"(sums[2]), "=f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(0x3C003C00), "f"(0.F));
}

// RUN: %clean other_warp --block 64 --arg zeros:u32:64 --arg bool:true
// RUN: %finds other_warp --block 64 --arg zeros:u32:64 --arg bool:false
extern "C" __global__ void other_warp(unsigned *out, bool fixed) {
  __shared__ tile rows;
  rows[threadIdx.x] = threadIdx.x;
  if (fixed) {
    __syncthreads();
  }
  unsigned a[2];
  load(a, rows + threadIdx.x % 16 * 4);
  out[threadIdx.x] = a[0] + a[1];
}
// other_warp: race
// other_warp-SAME: 'rows'

// Rows of padding may be uninitialised, as long as their sums are dropped.
// RUN: %clean padding --block 32 --arg zeros:f32:32 --arg bool:true
// RUN: %finds padding --block 32 --arg zeros:f32:32 --arg bool:false
extern "C" __global__ void padding(float *out, bool fixed) {
  __shared__ tile rows;
  rows[threadIdx.x] = 0;
  unsigned a[2];
  load(a, rows + threadIdx.x % 16 * 4);
  float sums[4];
  sum_rows(sums, a);
  out[threadIdx.x] = fixed ? sums[0] : sums[2];
}
// padding: a value that nothing wrote reaches global memory
// padding: it may come from a load at offset {{[0-9]+}} of the 256-byte shared variable 'rows'

// RUN: %clean bad_row --block 32 --arg zeros:u32:32 --arg i32:0
// RUN: %finds bad_row --block 32 --arg zeros:u32:32 --arg i32:4
extern "C" __global__ void bad_row(unsigned *out, int shift) {
  __shared__ tile rows;
  rows[threadIdx.x] = rows[threadIdx.x + 32] = 0;
  unsigned a[2];
  load(a, rows + threadIdx.x * 4 + shift);
  out[threadIdx.x] = a[0];
}
// bad_row: thread [15,0,0]

// RUN: %finds half_warp --block 16 --arg zeros:f32:32
extern "C" __global__ void half_warp(float *out) {
  float sums[4];
  sum_rows(sums, {0, 0});
  out[threadIdx.x] = sums[0];
}
// half_warp: needs all 32 lanes of a warp, and lanes 0xffff0000 have exited or are outside the block

// RUN: %clean stored --block 32 --arg zeros:f32:256 --arg i32:256
// RUN: %finds stored --block 32 --arg zeros:f32:256 --arg i32:255
extern "C" __global__ void stored(float *out, unsigned count) {
  __shared__ __attribute__((aligned(32))) float sums[256];
  for (unsigned index = threadIdx.x; index < count; index += 32) {
    sums[index] = 1;
  }
  asm volatile("{ .reg .f32 c<8>;"
               "wmma.load.c.sync.aligned.row.m16n16k16.f32 {c0, c1, c2, c3, c4, c5, c6, c7}, [%0];"
               "wmma.store.d.sync.aligned.col.m16n16k16.f32 [%1], {c0, c1, c2, c3, c4, c5, c6, c7};"
               "}" ::"l"(sums),
               "l"(out)
               : "memory");
}
// stored: a value that nothing wrote reaches global memory

// RUN: %run %t.ptx --kernel overflowed --block 32 --arg zeros:f32:32 --arg u32:0x7C007C00 \
// RUN:   --find-nan 2>&1 | not grep .
// RUN: %run %t.ptx --kernel overflowed --block 32 --arg zeros:f32:32 --arg u32:0x7E007C00 \
// RUN:   --find-nan 2>&1 | not grep .
// RUN: %exits 1 %run %t.ptx --kernel overflowed --block 32 --arg zeros:f32:32 --arg u32:0xFC007C00 \
// RUN:   --find-nan 2>&1 | grep 'a NaN is made from the operands -inf, 1, inf'
extern "C" __global__ void overflowed(float *out, unsigned halves) {
  float sums[4];
  sum_rows(sums, {halves, 0});
  out[threadIdx.x] = sums[0];
}
