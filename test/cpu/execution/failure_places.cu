// With no option, a failure gives its source line, and a timeout says where the threads stand.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx -- -gline-tables-only

// RUN: %exits 1 %run %t.ptx --kernel overrun --block 8 --arg zeros:i32:8 2>&1 | FileCheck %s --check-prefix FAULT
// RUN: %exits 1 env PTXRT_CPU_ENGINE=loops %run %t.ptx --kernel overrun --block 8 --arg zeros:i32:8 2>&1 \
// RUN:   | FileCheck %s --check-prefix FAULT
// FAULT: thread [7,0,0], {{.*}} 32-byte {{.*}}failure_places.cu:[[@LINE+1]]:
extern "C" __global__ void overrun(int *out) { out[threadIdx.x + 1] = 1; }

template <class Item, int Size> struct a_rather_long_name_of_a_tile {};
using tile = a_rather_long_name_of_a_tile<a_rather_long_name_of_a_tile<float, 1>, 2>;
// RUN: %exits 1 %run %t.ptx --kernel give_up 2>&1 | FileCheck %s --check-prefix TRAP
// TRAP: kernel 'give_up<a_rather_long_name_of_a_tile<...>, a_rather_long_name_of_a_tile<...>>' trapped: {{.*}}failure_places.cu:[[@LINE+1]]:
template <class First, class Second> __global__ void give_up() { __trap(); }
template __global__ void give_up<tile, tile>();

// DEFINE: %{hang} = %run %t.ptx --kernel hang --block 64 --arg zeros:i32:1
// RUN: %exits 124 %await-output timeout 1 waiting %{hang} 2>&1 | FileCheck %s --check-prefix HANG
extern "C" __global__ void hang(const volatile int *flag) {
  if (threadIdx.x == 63) {
    printf("waiting\n");
  }
  if (threadIdx.x >= 32) {
    // HANG:      this is where the threads stand:
    // HANG-DAG:  32 threads of 'hang' (from block [0,0,0], thread [32,0,0] to block [0,0,0], thread [63,0,0])
    // HANG-DAG:  failure_places.cu:[[@LINE+1]]:
    while (*flag == 0) {
    }
  }
  // HANG-DAG: wait at barrier 0
  __syncthreads();
}

// The loops engine runs no printf, so this has a plain time limit.
// RUN: %exits 124 env PTXRT_CPU_ENGINE=loops %run %t.ptx --kernel count --block 8 --arg zeros:i32:1 --timeout 3 2>&1 \
// RUN:   | FileCheck %s --check-prefix LOOPS
extern "C" __global__ void count(int *counter) {
  // LOOPS: 8 threads of 'count'
  // LOOPS: failure_places.cu:[[@LINE+1]]:
  while (atomicAdd(counter, 2) != 1) {
  }
}
