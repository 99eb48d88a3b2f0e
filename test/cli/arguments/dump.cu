// --dump prints a buffer or writes it to a file, and a failure never damages an existing file.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %ptxrt compile %s --no-toolkit -o code.ptx
__global__ void square(int *values, bool fails) {
  if (fails) {
    ptxrt_trap();
  }
  values[threadIdx.x] *= values[threadIdx.x];
  if (threadIdx.x == 0) {
    printf("squared\n");
  }
}
// DEFINE: %{square} = %run code.ptx --block 3 --arg list:i32:-1,2,3 --arg
// RUN: %{square} bool:0 --dump 0 | FileCheck %s --match-full-lines
// CHECK:      squared
// CHECK-NEXT: 1
// CHECK-NEXT: 4
// CHECK-NEXT: 9
// CHECK-EMPTY:

// RUN: %{square} bool:0 --dump 0=out.npy --dump '0=été {}=1.bin' | count 1
// RUN: %python -c "import numpy; a = numpy.load('out.npy'); \
// RUN:   assert a.dtype == 'i4' and a.tolist() == [1, 4, 9]"
// RUN: printf '\1\0\0\0\4\0\0\0\11\0\0\0' > expected.bin
// RUN: cmp expected.bin 'été {}=1.bin'

// Raw bytes on stdout follow the kernel's output.
// RUN: %{square} bool:0 --dump 0=/dev/stdout --dump 0=- > both
// RUN: echo squared | cat - expected.bin expected.bin | cmp - both
// RUN: %{square} bool:0 --dump 0=/dev/fd/1 --dump 0=again > again && cmp both again

// A failed run leaves an existing file whole, and makes no new one.
// RUN: mkdir kept && echo precious > kept/old && chmod 600 kept/old
// RUN: %exits 1 %{square} bool:1 --dump 0=kept/old --dump 0=kept/new --dump 0 2> err | count 0
// RUN: grep -x precious kept/old
// RUN: grep 'not written' err | grep -x 'ptxrt: kept/old was not written, and still holds .*' | count 1
// So does a write that fails.
// RUN: (ulimit -f 1; %exits 2 %run %S/../Inputs/keep.ptx --kernel one \
// RUN:   --arg zeros:u8:1M --dump 0=kept/old) 2>&1 | grep 'cannot write kept/old: File too large'
// RUN: grep -x precious kept/old
// RUN: ls -A kept | xargs | grep -x old

// One file that cannot be written does not cost the others.
// RUN: echo earlier > other && %exits 2 %{square} bool:0 --dump 0=/dev/full --dump 0=other 2> err
// RUN: cmp expected.bin other && not grep 'not written' err

// A link is followed, and the file keeps its permissions.
// RUN: ln -s kept/old link && %{square} bool:0 --dump 0=link
// RUN: cmp expected.bin kept/old && stat -c %%a kept/old | grep -x 600

// A mistake that can be found in advance is reported before the kernel runs.
// DEFINE: %{refuses} = %exits 2 %{square} bool:0 2>&1 >> early --dump
// RUN: %{refuses} 1 | grep "ptxrt: --dump '1': argument 1 is not a buffer"
// RUN: %{refuses} 2 | grep 'there is no argument 2'
// RUN: %{refuses} 0= | grep 'path is empty'
// RUN: %{refuses} 0=missing/out | grep 'cannot write missing/out: No such file'
// RUN: %{refuses} 0=code.ptx/out | grep 'cannot write code.ptx/out: Not a directory'
// RUN: %{refuses} 0=kept | grep 'cannot write kept: Is a directory'
// RUN: %{refuses} 0=same --dump 0:u8=./same | grep 'another --dump writes the same file'
// RUN: count 0 < early
// RUN: %{refuses} 0=/dev/full | grep 'cannot write /dev/full: No space left'
