// A module that no host has attached traps at its first use of the runtime, and never loses output
// silently. Each kernel here resets the state that the loader filled in.
// RUN: %exits 1 %run %kernel --kernel prints 2>&1 | FileCheck %s --implicit-check-not lost
// RUN: %exits 1 %run %kernel --kernel allocates 2>&1 | FileCheck %s
// CHECK: ptxrt: kernel '{{.*}}' trapped
#include <ptxrt/detail/abi/state.hpp>

extern "C" __device__ ptxrt::abi::module_state ptxrt_state;
__device__ void *kept;

PTXRT_KERNEL void prints() {
  ptxrt_state = {ptxrt::abi::version};
  printf("lost\n");
}

PTXRT_KERNEL void allocates() {
  ptxrt_state = {ptxrt::abi::version};
  kept = malloc(16);
}
