// --heap-check: each misuse fails like an assert, and the fixed version passes.
// RUN: %ptxrt compile %kernel -o %t.ptx
// DEFINE: %{misuse} = %run %t.ptx --heap-check --heap 1M --grid 2,3 --block 8,5 --kernel misuse --arg
// DEFINE: %{expect} = 2>&1 | FileCheck %s --check-prefix

enum class mistake : unsigned char { none, twice, inner, foreign, overrun, underrun, stale };

PTXRT_KERNEL void misuse(mistake kind) {
  if (blockIdx.x != 1 || blockIdx.y != 2 || threadIdx.x != 7 || threadIdx.y != 4) {
    kind = mistake::none;
  }
  char *volatile block = new char[1001];
  block[kind == mistake::overrun ? 1001 : kind == mistake::underrun ? -1 : 1000] = 0;
  if (kind == mistake::twice) {
    free(block);
  }
  char *volatile grown = kind == mistake::stale ? static_cast<char *>(realloc(block, 1002)) : block;
  char local = 0;
  free(kind == mistake::inner ? grown + 992 : kind == mistake::foreign ? &local : block);
}
// RUN: %{misuse} u8:0 > %t 2>&1 && test ! -s %t
// RUN: %exits 1 %{misuse} u8:1 %{expect} TWICE
// TWICE: ptxrt: kernel 'misuse' failed a heap check: block [1,2,0], thread [7,4,0] freed 0x{{.*}}, a 1001-byte heap block that block [1,2,0], thread [7,4,0] allocated, and that was already freed
// RUN: %exits 1 %{misuse} u8:2 %{expect} INNER
// INNER: thread [7,4,0] freed 0x{{.*}}, an inner pointer, at offset 992 of a 1001-byte heap block
// RUN: %exits 1 %{misuse} u8:3 %{expect} FOREIGN
// FOREIGN: thread [7,4,0] freed 0x{{.*}}, a foreign pointer
// RUN: %exits 1 %{misuse} u8:4 %{expect} PAST
// PAST: thread [7,4,0] freed 0x{{.*}}, a 1001-byte heap block {{.*}} overrun at offset 1001
// RUN: %exits 1 %{misuse} u8:5 %{expect} BEFORE
// BEFORE: thread [7,4,0] freed 0x{{.*}}, a heap block whose header was overwritten
// The block that realloc left behind is a freed one.
// RUN: %exits 1 %{misuse} u8:6 %{expect} TWICE

// RUN: %run %t.ptx --heap-check --block 3 --kernel leak %{expect} LEAK --match-full-lines
PTXRT_KERNEL void leak() {
  void *volatile small = calloc(5, 2);
  void *volatile large = malloc(threadIdx.x == 2 ? 300'000 : 0);
  auto *volatile freed = static_cast<unsigned *>(malloc(400));
  freed[99] = 0;
  free(freed);
  if (threadIdx.x == 0) {
    printf("poison %x\n", freed[99]);
  }
}
// LEAK:      poison dddddddd
// LEAK-NEXT: ptxrt: 4 heap block(s) with 300030 bytes were never freed:
// LEAK-NEXT: ptxrt: 1 of 300000 bytes, allocated by block [0,0,0], thread [2,0,0]
// LEAK-NEXT: ptxrt: 3 of 10 bytes, one of them allocated by block [0,0,0], thread [{{[0-2]}},0,0]
// LEAK-NOT:  {{.+}}

// No free looks at these blocks, so the list of leaks does.
PTXRT_KERNEL void corrupt(int offset) { static_cast<volatile char *>(malloc(24))[offset] = 1; }
// RUN: %exits 1 %run %t.ptx --heap-check --heap 1M --kernel corrupt --arg i32:-20 %{expect} HEADER
// HEADER:      ptxrt: damage: the header of the block at 0x{{.*}} was overwritten
// HEADER-NEXT: failed a heap check: a heap block that was never freed is damaged
// RUN: %exits 1 %run %t.ptx --heap-check --heap 1M --kernel corrupt --arg i32:47 %{expect} ZONE
// ZONE: ptxrt: damage: 0x{{.*}}, a 24-byte heap block that block [0,0,0], thread [0,0,0] allocated, was overrun at offset 47
