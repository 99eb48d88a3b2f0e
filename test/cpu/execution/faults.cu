// A bad address fails the kernel, and the process survives to report the thread and the line.
// RUN: %ptxrt compile %kernel --arch sm_90 -o %t.ptx
// DEFINE: %{fails} = %exits 1 %run %t.ptx
// DEFINE: %{with} = 2>&1 | FileCheck %s --check-prefix

// RUN: %{fails} --kernel store --arg zeros:i32:4 --arg i64:16 %{with} PAST
// PAST: block [0,0,0], thread [0,0,0], PTX line {{[0-9]+}}: 4-byte store at {{.*}}, at offset 16 of a 16-byte allocation
// RUN: %{fails} --kernel store --arg zeros:i32:4 --arg i64:-4 %{with} BEFORE
// BEFORE: at offset -4 of a 16-byte allocation
// RUN: %{fails} --kernel store --arg zeros:i32:4 --arg i64:2 %{with} MISALIGNED
// MISALIGNED: misaligned 4-byte store
// RUN: %{fails} --kernel store --arg null --arg i64:0 %{with} NULL
// NULL: 4-byte store at 0x0, a null pointer
// RUN: %{fails} --kernel store --arg zeros:i32:4 --arg i64:0x1000000000000 %{with} WILD
// RUN: %{fails} --kernel store --arg null --arg i64:-4 %{with} WILD
// WILD: in no allocation
extern "C" __global__ void store(char *base, long offset) {
  *reinterpret_cast<int *>(base + offset) = 1;
}

// A vector must be aligned as a whole, and lie inside as a whole.
// RUN: %{fails} --kernel vector --arg zeros:i32:16 --arg i64:8 %{with} VECTOR
// VECTOR: misaligned 16-byte load
// RUN: %{fails} --kernel vector --arg zeros:i32:7 --arg i64:16 %{with} STRADDLE
// STRADDLE: 16-byte load at {{.*}}, at offset 16 of a 28-byte allocation
extern "C" __global__ void vector(char *base, long offset) {
  using quad = int __attribute__((vector_size(16)));
  *reinterpret_cast<quad *>(base) = *reinterpret_cast<quad *>(base + offset);
}

// RUN: %{fails} --kernel discard --arg zeros:i32:64 %{with} LINE
// LINE: misaligned 128-byte store
extern "C" __global__ void discard(char *base) {
  asm volatile("discard.L2 [%0+64], 128;" ::"l"(base));
}

// RUN: %{fails} --kernel past_shared --block 5 --shared 16 %{with} SHARED
// SHARED: thread [4,0,0], {{.*}} at offset 16 of 16 bytes of shared memory
extern __shared__ int dynamic[];
extern "C" __global__ void past_shared() { atomicAdd(&dynamic[threadIdx.x], 1); }

// RUN: %{fails} --kernel past_local --arg i32:4 %{with} LOCAL
// LOCAL: at offset 16 of 16 bytes of local memory
extern "C" __global__ void past_local(int index) {
  volatile int items[4];
  items[index] = 1;
}

// RUN: %{fails} --kernel local_atomic %{with} LOCAL-ATOMIC
// LOCAL-ATOMIC: 4-byte atomic at {{.*}} of local memory
__device__ int *volatile hidden;
extern "C" __global__ void local_atomic() {
  int mine = 0;
  hidden = &mine;
  atomicAdd(hidden, 1);
}

// RUN: %{fails} --kernel past_constant --arg i32:20000 --arg zeros:i32:1 %{with} CONSTANT
// CONSTANT: 4-byte load at {{.*}} constant allocation
__constant__ int table[4] = {1, 2, 3, 4};
extern "C" __global__ void past_constant(int index, int *out) { *out = table[index]; }

// RUN: %{fails} --kernel store_constant %{with} READ-ONLY
// READ-ONLY: 4-byte store at {{.*}} constant allocation
extern "C" __global__ void store_constant() {
  hidden = table;
  *hidden = 0;
}

// RUN: %{fails} --kernel call --arg null %{with} CALL
// RUN: %{fails} --kernel call --arg zeros:i32:4 %{with} CALL
// CALL: call to {{.*}}, which is no function of this module
extern "C" __global__ void call(void (*function)()) { function(); }

// RUN: %{fails} --kernel wrong_type %{with} TYPE
// TYPE: which is a function of another type
__device__ void takes_pointer(int *out) { *out = 1; }
__device__ void (*volatile erased)();
extern "C" __global__ void wrong_type() {
  erased = reinterpret_cast<void (*)()>(takes_pointer);
  erased();
}

// A fault ends threads that would spin for ever, in its own block and in others.
// RUN: %{fails} --kernel among_spinners --grid 4 --block 64 --arg null %{with} SPINNERS
// SPINNERS: block [3,0,0], thread [63,0,0], {{.*}} a null pointer
extern "C" __global__ void among_spinners(volatile int *null) {
  if (blockIdx.x == 3 && threadIdx.x == 63) {
    *null = 1;
  }
  while (hidden == nullptr) {
  }
}
