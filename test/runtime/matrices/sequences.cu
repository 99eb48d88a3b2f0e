// Tensor-core instructions in a row see each other's results, and what lies between them. The CPU
// device runs such a row as one batch.
// REQUIRES: sm_90
// SEEDS: 1 --check
// RUN: %run %kernel{--arch sm_90} --grid 2 --block 64 | FileCheck %s --match-full-lines \
// RUN:   --implicit-check-not wrong
// CHECK-COUNT-2: done

#define TRANSPOSE "movmatrix.sync.aligned.m8n8.trans.b16 "
#define LOAD "ldmatrix.sync.aligned.m8n8.x1.b16 "

/// A lane's two elements of the matrix `first + 8 * row + column`, or of its transpose.
__device__ unsigned counting(unsigned first, bool is_transposed) {
  const unsigned row = threadIdx.x % 32 / 4;
  const unsigned column = threadIdx.x % 4 * 2;
  const unsigned low = first + (is_transposed ? 8 * column + row : 8 * row + column);
  return low | (low + (is_transposed ? 8 : 1)) << 16;
}

__device__ void expect(const char *what, unsigned got, unsigned wanted) {
  if (got != wanted) {
    printf("wrong: %s gives %#x, not %#x\n", what, got, wanted);
  }
}

__device__ void registers(bool never) {
  const unsigned plain = counting(0, false);
  unsigned x = plain;
  unsigned y = 0;
  unsigned z = 0;
  asm volatile(TRANSPOSE "%1, %0; add.u32 %0, %0, 0x10001;" TRANSPOSE "%2, %0;"
               : "+r"(x), "=r"(y), "=r"(z));
  expect("an input that changes later", y, counting(0, true));
  expect("an input that has changed", z, counting(1, true));

  asm volatile(TRANSPOSE "%0, %2; add.u32 %1, %0, 0x20002; mov.b32 %0, 7;"
               : "=&r"(y), "=r"(z)
               : "r"(plain));
  expect("a result that is overwritten", y, 7);
  expect("a result that is read", z, counting(2, true));

  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0;" TRANSPOSE "%0, %2;"
               "@p " TRANSPOSE "%0, %2; @!p " TRANSPOSE "%1, %0; }"
               : "=&r"(y), "=r"(z)
               : "r"(plain), "r"(unsigned{never}));
  expect("a false guard", y, counting(0, true));
  expect("a true guard", z, plain);
}

__device__ void memory() {
  __shared__ __attribute__((aligned(16))) unsigned tiles[2][2][32];
  auto &own = tiles[threadIdx.x / 32];
  const unsigned row = threadIdx.x % 8 * 4;
  own[0][threadIdx.x % 32] = counting(3, false);
  __syncwarp();
  unsigned copy = 0;
  asm volatile("{ .reg .b32 t;" LOAD "{t}, [%1];"
               "stmatrix.sync.aligned.m8n8.x1.trans.b16 [%2], {t};" LOAD "{%0}, [%2]; }"
               : "=r"(copy)
               : "l"(&own[0][row]), "l"(&own[1][row])
               : "memory");
  expect("a load after a store", copy, counting(3, true));

  __syncwarp();
  own[0][threadIdx.x % 32] = __cvta_generic_to_shared(&own[1][row]);
  __syncwarp();
  asm volatile("{ .reg .b32 t;" LOAD "{t}, [%1];"
               "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [t]; }"
               : "=r"(copy)
               : "l"(&own[0][row])
               : "memory");
  expect("an address that was loaded", copy, counting(3, true));

  asm volatile("{ .reg .v2 .b32 v;" LOAD "{v.y}, [%1]; mov.b32 %0, v.y; }"
               : "=r"(copy)
               : "l"(&own[1][row])
               : "memory");
  expect("a vector's component", copy, counting(3, true));
}

/// More operands than one batch holds. Each product of ones adds 8 to the sums before it.
__device__ void long_chain() {
  constexpr unsigned ones = 0x3C003C00;
  constexpr int count = 48;
  float sums[count + 1][4] = {{0, 1, 2, 3}};
#pragma unroll
  for (int step = 0; step < count; ++step) {
    const float *const in = sums[step];
    float *const out = sums[step + 1];
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4},"
                 "{%4}, {%5, %6, %7, %8};"
                 : "=f"(out[0]), "=f"(out[1]), "=f"(out[2]), "=f"(out[3])
                 : "r"(ones), "f"(in[0]), "f"(in[1]), "f"(in[2]), "f"(in[3]));
  }
#pragma unroll
  for (int step = 0; step <= count; ++step) {
    expect("a long chain", static_cast<unsigned>(sums[step][step % 4]), 8 * step + step % 4);
  }
}

extern "C" __global__ void sequences() {
  registers(gridDim.y == 2);
  memory();
  long_chain();
  if (threadIdx.x == 0) {
    printf("done\n");
  }
}
