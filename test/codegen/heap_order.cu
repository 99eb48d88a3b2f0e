// The heap's atomics, with their orders and scopes. The back end would drop both from a builtin.
// RUN: %compile -- -DALLOCATE | grep -oE '(atom|red|st\.re|ld\.re|ld\.acq|fence|bar\.)[a-z0-9._]*' | sort -u | FileCheck %s --check-prefix MALLOC --match-full-lines
// RUN: %compile | grep -oE '(atom|red|st\.re|ld\.re|ld\.acq|fence|bar\.)[a-z0-9._]*' | sort -u | FileCheck %s --check-prefix FREE --match-full-lines
// RUN: %compile --emit-llvm | FileCheck %s --check-prefix ORDER
// Only the three swaps of a hint are relaxed, and free's lanes sync before and after their leader.
// RUN: %compile -- -DALLOCATE | grep -c atom.relaxed.gpu.global.cas.b64 | grep -x 3
// RUN: %compile | grep -c bar.warp.sync | grep -x 2

#ifdef ALLOCATE
PTXRT_KERNEL void allocates(void **block, size_t size) { *block = malloc(size); }
// MALLOC:      atom.acq_rel.gpu.global.and.b32
// MALLOC-NEXT: atom.acquire.gpu.global.add.u64
// MALLOC-NEXT: atom.acquire.gpu.global.and.b32
// MALLOC-NEXT: atom.acquire.gpu.global.cas.b32
// MALLOC-NEXT: atom.acquire.gpu.global.cas.b64
// MALLOC-NEXT: atom.acquire.gpu.global.or.b32
// MALLOC-NEXT: atom.relaxed.gpu.global.add.u64
// MALLOC-NEXT: atom.relaxed.gpu.global.cas.b64
// MALLOC-NEXT: atom.relaxed.gpu.global.or.b32
// MALLOC-NEXT: atom.release.gpu.global.add.u64
// MALLOC-NEXT: atom.release.gpu.global.and.b32
// MALLOC-NEXT: atom.release.gpu.global.or.b32
// MALLOC-NEXT: bar.warp.sync
// MALLOC:      st.release.gpu.global.b64
#else
PTXRT_KERNEL void frees(void *block) { free(block); }
// FREE:      atom.acquire.gpu.global.cas.b64
// FREE-NEXT: atom.relaxed.gpu.global.or.b32
// FREE-NEXT: atom.release.gpu.global.add.u64
// FREE-NEXT: atom.release.gpu.global.and.b32
// FREE-NEXT: atom.release.gpu.global.or.b32
// FREE-NEXT: bar.warp.sync

// The lanes sync, the slots' bits are released, and only then are they counted.
// ORDER: bar.warp.sync
// ORDER: atom.release.gpu.global.or.b32
// ORDER: atom.release.gpu.global.add.u64
#endif
