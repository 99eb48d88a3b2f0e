// The heap's ordered atomics, fences and syncs, and how many there are of each. The back end would
// drop order and scope from a builtin.
// DEFINE: %{tally} = grep -oE '(atom|red|st|ld)\.(acq|release)[a-z0-9._]*|fence\.[a-z_]*\.gpu|bar\.warp\.sync' | LC_ALL=C sort | uniq -c
// RUN: %compile -- -DALLOCATE | %{tally} | FileCheck %s --check-prefix MALLOC --match-full-lines
// RUN: %compile | %{tally} | FileCheck %s --check-prefix FREE --match-full-lines
// RUN: %compile --emit-llvm | FileCheck %s --check-prefix ORDER
// One system fence reports a failed allocation to the host, and one comes before a trap.
// RUN: %compile -- -DALLOCATE | grep -c fence.acq_rel.sys | grep -x 2

#ifdef ALLOCATE
PTXRT_KERNEL void allocates(void **block, size_t size) { *block = malloc(size); }
// MALLOC:      1 atom.acq_rel.gpu.global.and.b32
// MALLOC-NEXT: 1 atom.acquire.gpu.global.add.u64
// MALLOC-NEXT: 1 atom.acquire.gpu.global.and.b32
// MALLOC-NEXT: 3 atom.acquire.gpu.global.cas.b64
// MALLOC-NEXT: 3 atom.acquire.gpu.global.or.b32
// MALLOC-NEXT: 1 atom.release.gpu.global.add.u64
// MALLOC-NEXT: 4 atom.release.gpu.global.and.b32
// MALLOC-NEXT: 1 atom.release.gpu.global.or.b32
// MALLOC-NEXT: 4 bar.warp.sync
// MALLOC-NEXT: 6 fence.sc.gpu
// MALLOC-NEXT: 1 st.release.gpu.global.b64
#else
PTXRT_KERNEL void frees(void *block) { free(block); }
// FREE:      1 atom.acquire.gpu.global.cas.b64
// FREE-NEXT: 1 atom.release.gpu.global.add.u64
// FREE-NEXT: 2 atom.release.gpu.global.and.b32
// FREE-NEXT: 1 atom.release.gpu.global.or.b32
// FREE-NEXT: 2 bar.warp.sync
// FREE-NEXT: 3 fence.sc.gpu

// The lanes sync, the slots' bits are released, and only then are they counted.
// ORDER: bar.warp.sync
// ORDER: atom.release.gpu.global.or.b32
// ORDER: atom.release.gpu.global.add.u64
#endif
