// Each form of new and delete uses the device heap.
// RUN: %run %kernel --kernel objects | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --kernel objects | FileCheck %s --match-full-lines
// RUN: %run %kernel{--runtime driver} --kernel objects | FileCheck %s --match-full-lines
// RUN: %exits 1 %run %kernel --kernel too_large 2>&1 | FileCheck %s --check-prefix TRAP

// Neither of these brings clang's own operators, which call malloc.
#include <new>
#include <ptxrt/ptxrt.hpp>

struct alignas(512) tile {
  int id = 4;
  __device__ ~tile() { printf("tile %d ends\n", id); }
};

__device__ void *volatile escaped;

PTXRT_KERNEL void objects() {
  int *numbers = new int[3]{1, 2, 3};
  escaped = numbers;
  printf("%d\n", numbers[2]);
  delete[] numbers;
  // CHECK: 3
  auto *aligned = new tile;
  escaped = aligned;
  printf("%d\n", static_cast<int>(reinterpret_cast<size_t>(escaped) % 512));
  delete aligned;
  // CHECK-NEXT: 0
  // CHECK-NEXT: tile 4 ends
  escaped = new char[0];
  printf("empty: %d\n", escaped != nullptr);
  // CHECK-NEXT: empty: 1
  escaped = new (std::nothrow) char[size_t{1} << 40];
  printf("nothrow: %d\n", escaped != nullptr);
  // CHECK-NEXT: nothrow: 0
  int place = 0;
  printf("placed: %d\n", *new (&place) int(6));
  // CHECK-NEXT: placed: 6
}

PTXRT_KERNEL void too_large() { escaped = new char[1000000000]; }
// TRAP:      operator new: the device heap has no room for 1000000000 bytes
// TRAP-NEXT: ptxrt: malloc returned null, {{.*}} --heap{{.*}}
// TRAP-NEXT: ptxrt: kernel 'too_large' trapped
