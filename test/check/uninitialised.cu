// An uninitialised value may be loaded and passed around, until something depends on it.
// RUN: %build --cuda-feature=+ptx80

__device__ int fetch(int index) {
  __shared__ int tile[64];
  tile[threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncthreads();
  return tile[index];
}

// RUN: %finds to_global --block 32 --arg zeros:f32:32 --arg i32:32
// RUN: %clean to_global --block 32 --arg zeros:f32:32 --arg i32:31
extern "C" __global__ void to_global(float *out, int index) {
  out[threadIdx.x] = static_cast<float>(fetch(index)) * 2 + 1;
}
// to_global: check of kernel 'to_global': a value that nothing wrote reaches global memory
// to_global-NEXT: PTX line {{[0-9]+}}: st.global
// to_global-NEXT: at {{.*}}uninitialised.cu:[[@LINE-4]]:
// to_global-NEXT: it may come from a load at offset 128 of the 256-byte shared variable 'tile', PTX line
// to_global-NEXT: at {{.*}}uninitialised.cu:8:
// to_global-NEXT: inlined at {{.*}}uninitialised.cu:[[@LINE-7]]:

// RUN: %finds to_branch --block 32 --arg i32:32
// RUN: %clean to_branch --block 32 --arg i32:31
extern "C" __global__ void to_branch(int index) {
  if (fetch(index) == 12345) {
    __trap();
  }
}
// to_branch: a value that nothing wrote decides a branch

// RUN: %finds to_address --block 32 --arg zeros:i32:32 --arg i32:32
// RUN: %clean to_address --block 32 --arg zeros:i32:32 --arg i32:31
extern "C" __global__ void to_address(int *counts, int index) {
  atomicAdd(&counts[fetch(index) & 31], 1);
}
// to_address: a value that nothing wrote is part of an address

// RUN: %finds to_mask --block 32 --arg i32:32
extern "C" __global__ void to_mask(int index) {
  asm volatile("{ .reg .pred leads; elect.sync _|leads, %0; }" ::"r"(~fetch(index)));
}
// to_mask: a value that nothing wrote steers a barrier or a collective

// RUN: %finds to_stack --block 32 --arg i32:32
extern "C" __global__ void to_stack(int index) {
  asm volatile("{ .reg .b32 top; alloca.u32 top, %0; }" ::"r"(fetch(index) & 31));
}
// to_stack: a value that nothing wrote is part of an address

// The shadow follows it bit by bit, through calls, local memory and shuffles.
__device__ __noinline__ int pack(int low, int high) {
  volatile int parts[2] = {low & 0xFFF, high << 12};
  return parts[0] | parts[1];
}

// RUN: %finds by_bits --block 32 --arg zeros:i32:32 --arg i32:40 --arg i32:1
// RUN: %clean by_bits --block 32 --arg zeros:i32:32 --arg i32:40 --arg i32:0
extern "C" __global__ void by_bits(int *out, int index, int shift) {
  out[threadIdx.x] = __shfl_xor_sync(~0U, pack(7, fetch(index)), 1) >> shift & 0xFFF;
}
// by_bits: a value that nothing wrote reaches global memory

// RUN: %finds from_local --arg zeros:i32:1 --arg i32:2
// RUN: %clean from_local --arg zeros:i32:1 --arg i32:1
extern "C" __global__ void from_local(int *out, int index) {
  volatile int mine[4];
  mine[1] = 1;
  *out = mine[index];
}
// from_local: it may come from a load at offset 8 of 16 bytes of local memory

// RUN: %finds forgot_to_zero --block 32 --arg bool:false
// RUN: %clean forgot_to_zero --block 32 --arg bool:true
extern "C" __global__ void forgot_to_zero(bool fixed) {
  atomicAdd(static_cast<int *>(fixed ? calloc(1, 4) : malloc(4)), 1);
}
// forgot_to_zero: a value that nothing wrote reaches global memory
// forgot_to_zero: it may come from a load at offset 0 of a 4-byte heap block

// Bytes that realloc moves stay uninitialised.
// RUN: %finds grown --arg i32:1
// RUN: %clean grown --arg i32:0
extern "C" __global__ void grown(int index) {
  auto *block = static_cast<int *>(malloc(20));
  block[0] = 5;
  printf("%d\n", static_cast<int *>(realloc(block, 400))[index]);
}
// grown: a value that nothing wrote reaches global memory
// grown: PTX line {{[0-9]+}}: a compiled call of printf or assert
// grown: at {{.*}}uninitialised.cu:[[@LINE-4]]:
// grown: it may come from a load at offset 4 of a 400-byte heap block

struct alignas(8) padded {
  char tag;
  int value;
};

// RUN: %clean padding --arg zeros:u64:1
extern "C" __global__ void padding(padded *out) {
  __shared__ padded made;
  made.tag = 1;
  made.value = 2;
  __syncthreads();
  *out = made;
}

struct fields {
  unsigned low : 3;
  unsigned high : 7;
};

// RUN: %clean bit_field --arg zeros:u32:1 --arg bool:false
// RUN: %finds bit_field --arg zeros:u32:1 --arg bool:true
extern "C" __global__ void bit_field(unsigned *out, bool reads_other) {
  auto *made = static_cast<volatile fields *>(malloc(sizeof(fields)));
  const_cast<fields *>(made)->high = 5;
  *out = reads_other ? made->low : made->high;
}
// bit_field: a value that nothing wrote reaches global memory

// A sum over a warp of 20 reads lanes that have exited, which is fine until it uses them.
// RUN: %finds exited_lane --block 32 --arg zeros:i32:1 --arg u32:32
// RUN: %clean exited_lane --block 32 --arg zeros:i32:1 --arg u32:20
extern "C" __global__ void exited_lane(int *out, unsigned trusted) {
  if (threadIdx.x >= 20) {
    return;
  }
  int sum = 1;
  for (unsigned step = 16; step != 0; step /= 2) {
    const int other = __shfl_down_sync(~0U, sum, step);
    sum += threadIdx.x + step < trusted ? other : 0;
  }
  if (threadIdx.x == 0) {
    *out = sum;
  }
}
// exited_lane: it may come from a shuffle from lane {{2[0-9]|3[01]}}, which had exited, PTX line {{[0-9]+}}: shfl.sync.down
