// Bad accesses that a run without --check misses, or reports in less detail.
// RUN: %build

__device__ __noinline__ void put(volatile int *where) { *where = 1; }

// RUN: %finds past_global --arg zeros:i32:8 --arg i32:32
// RUN: %clean past_global --arg zeros:i32:8 --arg i32:28
extern "C" __global__ void past_global(char *bytes, int at) {
  *reinterpret_cast<int *>(bytes + at) = 1;
}
// past_global: check of kernel 'past_global': out of bounds: 4-byte store at 0x{{.*}}, at offset 32 of a 32-byte allocation
// past_global-NEXT: block [0,0,0], thread [0,0,0], PTX line {{[0-9]+}}: st.global
// past_global-NEXT: at {{.*}}bounds.cu:[[@LINE-4]]:
// past_global-NEXT: to silence it
// past_global-NEXT: kernel 'past_global' used a bad address

// RUN: %finds misaligned --shared 16 --arg i32:2
// RUN: %clean misaligned --shared 16 --arg i32:4
extern "C" __global__ void misaligned(int at) {
  extern __shared__ char bytes[];
  put(reinterpret_cast<int *>(bytes + at));
}
// misaligned: misaligned 4-byte store

// RUN: %finds next_variable --shared 16 --arg i32:8
// RUN: %finds next_variable --shared 16 --arg i32:-1
// RUN: %clean next_variable --shared 16 --arg i32:7
extern "C" __global__ void next_variable(int at) {
  __shared__ volatile int before[8];
  __shared__ volatile int middle[8];
  extern __shared__ volatile int rest[];
  before[7] = 0;
  middle[at] = 1;
  rest[0] = before[7] + middle[7];
}
// next_variable: 4-byte store at {{.*}}, at offset {{32|-4}} of the 32-byte shared variable 'middle'

// RUN: %finds past_dynamic --shared 16 --arg i32:4
// RUN: %clean past_dynamic --shared 16 --arg i32:3
extern "C" __global__ void past_dynamic(int at) {
  extern __shared__ volatile int all[];
  all[at] = 1;
}
// past_dynamic: at offset 16 of 16 bytes of dynamic shared memory

// The gaps between shared variables are hidden from the kernel.
// RUN: %clean shared_total --shared 16
extern "C" __global__ void shared_total() {
  __shared__ volatile int first[8];
  __shared__ volatile int second[8];
  first[threadIdx.x] = 0;
  second[threadIdx.x] = 0;
  unsigned total = 0;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(total));
  assert(total == sizeof first + sizeof second + 16);
}

// RUN: %finds past_local --arg i32:8
// RUN: %clean past_local --arg i32:7
extern "C" __global__ void past_local(int at) {
  volatile int mine[8];
  mine[at] = 1;
}
// past_local: 4-byte store at {{.*}}, at offset 32 of 32 bytes of local memory

__device__ __noinline__ void leak_frame(volatile int **out) {
  volatile int mine[16];
  mine[15] = 1;
  *out = &mine[15];
}

// RUN: %finds after_return --arg bool:false
// RUN: %clean after_return --arg bool:true
extern "C" __global__ void after_return(bool fixed) {
  volatile int own = 0;
  volatile int *gone = nullptr;
  leak_frame(&gone);
  *(fixed ? &own : gone) = 2;
}
// after_return: 4-byte store at {{.*}} bytes of local memory

// RUN: %finds past_block --arg u64:20 --arg i32:5
// RUN: %clean past_block --arg u64:20 --arg i32:4
// RUN: %finds past_block --arg u64:200000 --arg i32:50000
// RUN: %clean past_block --arg u64:200000 --arg i32:49999
extern "C" __global__ void past_block(size_t size, int at) {
  int *block = static_cast<int *>(malloc(size));
  put(block + at);
}
// past_block: at offset [[SIZE:20+]] of a [[SIZE]]-byte heap block that block [0,0,0], thread [0,0,0] allocated
// past_block: called from PTX line
// past_block-NEXT: at {{.*}}bounds.cu:[[@LINE-4]]:

// The header of a block lies just before it.
// RUN: %finds before_block --arg i32:-1
// RUN: %finds before_block --arg i32:-4
extern "C" __global__ void before_block(int at) {
  int *block = static_cast<int *>(malloc(20));
  put(block + at);
}
// before_block: out of bounds: {{.*}} at offset {{-4|-16}} of a 20-byte heap block that {{.*}} allocated

// A block that fills its slot, between live neighbours.
// RUN: %finds past_full_slot --block 32 --arg i32:8
// RUN: %clean past_full_slot --block 32 --arg i32:7
extern "C" __global__ void past_full_slot(int at) {
  int *block = static_cast<int *>(malloc(32));
  __syncwarp();
  put(block + (threadIdx.x == 5 ? at : 0));
}
// past_full_slot: at offset 32 of a 32-byte heap block that block [0,0,0], thread [5,0,0] allocated

// RUN: %finds after_reuse --arg bool:false
// RUN: %clean after_reuse --arg bool:true
extern "C" __global__ void after_reuse(bool fixed) {
  int *stale = static_cast<int *>(malloc(16));
  put(stale);
  free(stale);
  int *fresh = static_cast<int *>(malloc(16));
  put(fresh);
  put(fixed ? fresh : stale);
}
// after_reuse: at offset 0 of a 16-byte heap block that block [0,0,0], thread [0,0,0] freed

// RUN: %finds after_free --arg bool:false
// RUN: %clean after_free --arg bool:true
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o %t.driver.ptx
// RUN: %exits 1 %run %t.driver.ptx --runtime driver --check --kernel after_free --arg bool:false 2>&1 | FileCheck %s --check-prefix after_free
extern "C" __global__ void after_free(bool fixed) {
  int *block = static_cast<int *>(malloc(16));
  put(block + 1);
  free(fixed ? nullptr : block);
  put(block + 1);
}
// after_free: use after free: {{.*}} at offset 4 of a 16-byte heap block that block [0,0,0], thread [0,0,0] freed

// RUN: %finds freed_twice
extern "C" __global__ void freed_twice() {
  void *volatile block = malloc(16);
  free(block);
  free(block);
}
// freed_twice: free of 0x{{.*}}, which is no live block, but at offset 0 of a 16-byte heap block that {{.*}} freed
