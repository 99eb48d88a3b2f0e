// The options of `ptxrt compile`, and what a failure does to its output file.
// RUN: rm -rf %t && mkdir %t && cd %t
#ifndef TEXT
#define TEXT "default"
#endif
#ifdef __OPTIMIZE__
#define OPTIMIZED 1
#else
#define OPTIMIZED 0
#endif
extern "C" __global__ void greet() { printf("%s %d\n", TEXT, OPTIMIZED); }

// DEFINE: %{compile} = %ptxrt compile %s --no-toolkit
// RUN: %{compile} -o out.ptx 2>&1 | count 0
// RUN: %run out.ptx | grep -x 'default 1'
// RUN: FileCheck %s --check-prefix OURS --implicit-check-not .extern < out.ptx
// OURS: .entry greet

// -O2 is the default.
// RUN: %{compile} -O2 -o - | cmp - out.ptx
// RUN: %run %kernel -O0 | grep -x 'default 0'
// RUN: %run %kernel -O1 --compiler clang | grep -x 'default 1'
// RUN: %run %kernel -O0 -O3 | grep -x 'default 1'
// RUN: %{compile} -g -o - | grep '\.file.*compile.cu'

// No shell sees the compiler's flags.
// RUN: %run %kernel -- '-DTEXT="$(a b); `c` {} *"' | grep -xF '$(a b); `c` {} * 1'

// RUN: %{compile} --runtime driver -o driver.ptx
// RUN: grep '\.extern .*vprintf' driver.ptx
// RUN: %run driver.ptx --runtime driver | grep -x 'default 1'
// RUN: %exits 2 %run out.ptx --runtime driver 2>&1 | grep "has ptxrt's own runtime linked in"

// RUN: %{compile} --emit-llvm -o out.ll
// RUN: %{compile} --emit-llvm -o out.bc
// RUN: grep 'define.* ptx_kernel void @greet' out.ll
// RUN: llvm-dis out.bc -o - | grep 'define.* ptx_kernel void @greet'
// RUN: %run out.ll | grep -x 'default 1'
// RUN: %run out.bc | grep -x 'default 1'

// A failure leaves the output as it was.
// RUN: cp out.ptx before.ptx
// RUN: %exits 2 %{compile} -o out.ptx -- -DTEXT=+ 2>&1 | grep 'ptxrt: cannot compile'
// RUN: cmp out.ptx before.ptx
// RUN: %exits 2 %ptxrt compile out.ptx -o ./out.ptx 2>&1 | grep 'would replace the input'
// RUN: %exits 2 %{compile} -o out.ll 2>&1 | grep 'out.ll would hold PTX; add --emit-llvm'
// RUN: %exits 2 %{compile} -o no/out.ptx 2>&1 | grep 'cannot write no/out.ptx: No such file'
// RUN: %exits 2 %{compile} -o /dev/full 2>&1 | grep 'cannot write /dev/full: No space left'
// RUN: %exits 2 %{compile} 2>&1 | grep -- '-o is required'
