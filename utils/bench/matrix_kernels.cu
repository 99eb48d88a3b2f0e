// C = A * B for square matrices of halves, on tensor cores. The sums are floats.
using half_bits = unsigned short;

/// One warp makes one tile of 16 by 16, straight from global memory.
extern "C" __global__ void wmma(int n, const half_bits *a, const half_bits *b, float *c) {
  const size_t top = size_t{blockIdx.y} * 16 * n;
  const size_t left = size_t{blockIdx.x} * 16;
  float sums[8] = {};
  for (int start = 0; start < n; start += 16) {
    int row[8];
    int column[8];
    __hmma_m16n16k16_ld_a(row, reinterpret_cast<const int *>(a + top + start), n, 0);
    __hmma_m16n16k16_ld_b(column, reinterpret_cast<const int *>(b + size_t(start) * n + left), n,
                          0);
    __hmma_m16n16k16_mma_f32f32(sums, row, column, sums, 0, 0);
  }
  __hmma_m16n16k16_st_c_f32(c + top + left, sums, n, 0);
}

__device__ void add_product(float *sums, const int *a, const int *b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3},"
               "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

/// Four warps make a tile of 64 by 64, through shared memory. Each has 16 rows of it.
extern "C" __global__ void mma(int n, const half_bits *a, const half_bits *b, float *c) {
  using eight_halves = __attribute__((vector_size(16))) int;
  __shared__ eight_halves a_tile[64][2];
  __shared__ eight_halves b_tile[16][8];
  const size_t self = threadIdx.x;
  const size_t lane = self % 32;
  const size_t top = size_t{blockIdx.y} * 64;
  const size_t left = size_t{blockIdx.x} * 64;
  float sums[8][4] = {};
  for (size_t start = 0; start < static_cast<size_t>(n); start += 16) {
    a_tile[self / 2][self % 2] =
        reinterpret_cast<const eight_halves *>(a + (top + self / 2) * n + start)[self % 2];
    b_tile[self / 8][self % 8] =
        reinterpret_cast<const eight_halves *>(b + (start + self / 8) * n + left)[self % 8];
    __syncthreads();
    int rows[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(rows[0]), "=r"(rows[1]), "=r"(rows[2]), "=r"(rows[3])
                 : "l"(&a_tile[self / 32 * 16 + lane % 16][lane / 16])
                 : "memory");
#pragma unroll
    for (size_t pair = 0; pair < 8; pair += 2) {
      int columns[4];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(columns[0]), "=r"(columns[1]), "=r"(columns[2]), "=r"(columns[3])
                   : "l"(&b_tile[lane % 16][pair + lane / 16])
                   : "memory");
      add_product(sums[pair], rows, columns);
      add_product(sums[pair + 1], rows, columns + 2);
    }
    __syncthreads();
  }
  float *const own = c + (top + self / 32 * 16 + lane / 4) * n + left + lane % 4 * 2;
#pragma unroll
  for (size_t index = 0; index < 32; ++index) {
    own[index / 4 * 8 + index % 2 + index / 2 % 2 * 8 * n] = sums[index / 4][index % 4];
  }
}
