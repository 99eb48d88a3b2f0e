// The prelude's _block and _system atomics keep their scope.
// RUN: %compile | FileCheck %s --implicit-check-not atom. --implicit-check-not fence
PTXRT_KERNEL void scoped(int *i, unsigned *u, unsigned long long *wide, float *f, double *d) {
  atomicAdd_block(f, 1);
  // CHECK: atom.relaxed.cta.add.f32
  atomicAdd_system(d, 1);
  // CHECK: atom.relaxed.sys.add.f64
  atomicSub_system(u, 1);
  // CHECK: atom.relaxed.sys.add.u32
  atomicMin_block(i, 1);
  // CHECK: atom.relaxed.cta.min.s32
  atomicMax_system(wide, 1);
  // CHECK: atom.relaxed.sys.max.u64
  atomicAnd_block(u, 1);
  // CHECK: atom.relaxed.cta.and.b32
  atomicOr_system(i, 1);
  // CHECK: atom.relaxed.sys.or.b32
  atomicXor_block(wide, 1);
  // CHECK: atom.relaxed.cta.xor.b64
  atomicExch_system(f, 1);
  // CHECK: atom.relaxed.sys.exch.b32
  atomicCAS_block(wide, 1, 2);
  // CHECK: atom.relaxed.cta.cas.b64
  atomicCAS_system(i, 1, 2);
  // CHECK: atom.relaxed.sys.cas.b32
  atomicInc_block(u, 9);
  // CHECK: atom.relaxed.cta.inc.u32
  atomicDec_system(u, 9);
  // CHECK: atom.relaxed.sys.dec.u32
}
