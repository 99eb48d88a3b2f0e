// Binding merges only the parts of the runtime that a module reaches, after the module's own lines.
// RUN: %compile --runtime driver > %t.ptx
// RUN: %ptxrt compile %t.ptx -o %t.bound.ptx
// RUN: FileCheck %s --implicit-check-not ptxrt_heap --implicit-check-not ptxrt_atomic \
// RUN:   --implicit-check-not .extern --implicit-check-not '.visible .func' < %t.bound.ptx
// CHECK: .global {{.*}} ptxrt_state[
// CHECK: .entry greet

// The module's lines keep their numbers.
// RUN: head -n $(wc -l < %t.ptx) %t.bound.ptx | grep -nE 'entry greet|^.ret;' > %t.kept
// RUN: grep -nE 'entry greet|^.ret;' %t.ptx | cmp - %t.kept

PTXRT_KERNEL void greet() { printf("%d\n", threadIdx.x); }
