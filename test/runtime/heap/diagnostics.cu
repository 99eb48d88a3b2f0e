// The loader explains a failed allocation or a bad free, with no option.
// RUN: %ptxrt compile %kernel -o %t.ptx
// DEFINE: %{ask} = %run %t.ptx --kernel ask --block 32
// DEFINE: %{expect} = 2>&1 | FileCheck %s --match-full-lines --implicit-check-not ptxrt: --check-prefixes

PTXRT_KERNEL void ask(size_t even_size, size_t odd_size) {
  void *volatile block = malloc(threadIdx.x % 2 == 0 ? even_size : odd_size);
}
// RUN: %{ask} --arg i64:-4 --arg u64:0 %{expect} NEGATIVE
// NEGATIVE: ptxrt: malloc returned null for 18446744073709551612 bytes (-4 as a signed number), which no heap could hold

// One warp has both reasons. 2^39 bytes are the largest heap with its metadata.
// RUN: %{ask} --arg u64:0x8000000000 --arg u64:0x7000000000 --heap 1500K --heap-stats %{expect} BOTH
// BOTH: ptxrt: malloc returned null for 549755813888 bytes, which no heap could hold
// BOTH: ptxrt: malloc returned null, because the heap of 1500 KiB had no room; raise it with --heap{{$}}
// BOTH: ptxrt: heap: 0 bytes live, [[FREE:[0-9]+]] bytes free, largest free run [[FREE]] bytes, 32 failed request(s)

// RUN: %exits 1 %run %t.ptx --kernel free_twice %{expect} TWICE
PTXRT_KERNEL void free_twice() {
  void *volatile block = malloc(1 << 20);
  printf("%p\n", block);
  free(block);
  free(block);
}
// TWICE: [[BLOCK:0x[0-9a-f]+]]
// TWICE: ptxrt: a thread freed [[BLOCK]], which is not a live heap block; to learn why, use --heap-check{{$}}
// TWICE: ptxrt: kernel 'free_twice' trapped{{.*}}
