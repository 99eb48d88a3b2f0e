// The ring's atomics and fences, with their orders and scopes, and no others.
// RUN: %compile | FileCheck %s --implicit-check-not atom. --implicit-check-not fence. --implicit-check-not membar
PTXRT_KERNEL void prints(int n) { printf("%d\n", n); }

// CHECK-LABEL: .entry prints(
// CHECK-NOT:   call.uni
// CHECK:       activemask

// A module that is not attached traps.
// CHECK-DAG: fence.acq_rel.sys;
// CHECK-DAG: trap;

// One reservation for the warp, and the two places from which it learns the reader's position.
// CHECK-DAG: atom.relaxed.gpu.global.add.u64
// CHECK-DAG: ld.acquire.gpu.global.b64
// CHECK-DAG: ld.acquire.sys.global.b64
// CHECK-DAG: st.release.gpu.global.b64
// CHECK-DAG: nanosleep.u32
// CHECK-DAG: fence.acq_rel.sys;

// In the general writer: the payload, a warp sync, the leader's fence, the commit word.
// RUN: %compile --emit-llvm | FileCheck %s --check-prefix COMMIT
// COMMIT:      atom.relaxed.gpu.global.add.u64
// COMMIT:      bar.warp.sync
// COMMIT:      store
// COMMIT:      bar.warp.sync
// COMMIT-NOT:  store
// COMMIT:      fence.acq_rel.sys;
// COMMIT-NOT:  store
// COMMIT:      st.relaxed.sys.global.b32
// COMMIT:      bar.warp.sync
