// Each architecture that the message lists compiles, with all parts of the runtime.
// RUN: %exits 2 %ptxrt compile %s --arch sm_52 -o - 2> %t.message
// RUN: FileCheck %s --check-prefix LIST < %t.message
// LIST: ptxrt: --arch: 'sm_52' is not one of sm_70, {{.*}}sm_75, sm_80, {{.*}}sm_90, sm_90a, sm_100
// RUN: for arch in $(sed 's/.*one of//; s/,//g' %t.message); do \
// RUN:   %ptxrt compile %s --no-toolkit --arch $arch -o %t.ptx && grep -x ".target $arch" %t.ptx \
// RUN:   || exit; done
__global__ void report() {
  int *volatile block = static_cast<int *>(malloc(4));
  assert(block != nullptr);
  free(block);
  printf("%d\n", __CUDA_ARCH__);
}

// RUN: %ptxrt compile %s --no-toolkit -o - | grep -x '.target sm_75'
// RUN: %run %kernel | grep -x 900
// RUN: %run %kernel --arch sm_70 | grep -x 700
// RUN: %run %kernel --arch sm_120 | grep -x 1200
// RUN: %exits 2 %run %S/../Inputs/keep.ptx --arch 90 2>&1 | grep "ptxrt: --arch: '90' is not one of"
