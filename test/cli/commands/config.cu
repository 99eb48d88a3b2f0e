// `ptxrt config` prints the flags and paths that a build without ptxrt needs.
__global__ void report() { printf("%d\n", __CUDA_ARCH__); }

// DEFINE: %{clang} = eval clang++ -Werror -O2 -S
// RUN: %{clang} "$(%ptxrt config --cflags)" %s -o %t.ptx
// RUN: %run %t.ptx | grep -x 750
// RUN: %ptxrt inspect %t.ptx | grep 'runtime: *printf ring'

// RUN: %{clang} "$(%ptxrt config --cflags)" --cuda-gpu-arch=sm_80 %s -o %t.ptx
// RUN: %run %t.ptx | grep -x 800
// RUN: %{clang} "$(%ptxrt config --cflags)" --cuda-gpu-arch=sm_110 %s -o %t.ptx
// RUN: grep -x '.target sm_110' %t.ptx

// RUN: %{clang} "$(%ptxrt config --cflags --arch sm_90 --runtime driver)" %s -o %t.ptx
// RUN: %run %t.ptx | grep -x 900
// RUN: grep '\.extern .*vprintf' %t.ptx

// RUN: llvm-nm "$(%ptxrt config --bitcode)" | grep ' [TW] ptxrt_malloc$'
// RUN: llvm-nm "$(%ptxrt config --bitcode --runtime driver)" | grep ' U vprintf$'
// RUN: grep '\.func .*ptxrt_malloc' "$(%ptxrt config --ptx)"
// RUN: test -f "$(%ptxrt config --include-dir)/ptxrt/ptxrt.h"
// RUN: test -f "$(%ptxrt config --cpu-driver-dir)/libcuda.so.1"
// RUN: test -f "$(%ptxrt config --lit-helper)"

// RUN: rm -rf %t.bin && mkdir %t.bin && ln -s %clang %t.bin/clang-22
// RUN: env -u PTXRT_CLANG PATH=%t.bin %ptxrt config --clang | grep -xF %t.bin/clang-22
// RUN: "$(env -u PTXRT_CLANG PATH=/nonexistent %ptxrt config --clang)" --version | grep 'version 22'
// RUN: %exits 2 env PTXRT_CLANG=no-clang %ptxrt config --clang 2>&1 | grep 'cannot find no-clang'

// RUN: %exits 2 %ptxrt config 2>&1 | grep -- '--cflags.*--cpu-driver-dir.* is required'
// RUN: %exits 2 %ptxrt config --ptx --bitcode 2>&1 | grep '2 were given'
// RUN: grep '\.extern .*vprintf' "$(%ptxrt config --ptx --runtime driver)"
// RUN: %exits 2 %ptxrt config --cflags --arch hopper 2>&1 | grep "'hopper' is not one of"
