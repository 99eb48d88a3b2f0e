// The format and its strings are copied at the call, from any address space.
// RUN: %run %kernel --arg list:u8:101,110,100 | FileCheck %s --match-full-lines
// RUN: %run %kernel{-O0} --arg list:u8:101,110,100 | FileCheck %s --match-full-lines
__constant__ char in_constant[] = "constant";
__device__ char in_global[] = "global";

PTXRT_KERNEL void strings(const char *unterminated) {
  __shared__ char in_shared[16];
  char in_local[] = "local";
  memcpy(in_shared, "shared", 7);
  printf("%s %s %s %s\n", in_constant, in_global, in_shared, in_local);
  // CHECK: constant global shared local
  in_global[0] = in_shared[0] = in_local[0] = '_';
  printf("%s %s %s\n", in_global, in_shared, in_local);
  // CHECK-NEXT: _lobal _hared _ocal
  memcpy(in_shared, "built %d\n", 10);
  printf(in_shared, 1);
  memset(in_shared, 0, sizeof in_shared);
  // CHECK-NEXT: built 1

  // The buffer ends after these three letters.
  printf("%.3s %.*s|\n", unterminated, 2, unterminated + 1);
  // CHECK-NEXT: end nd|
  printf("%s|%s|%ls|\n", static_cast<const char *>(nullptr), "", L"wide");
  // CHECK-NEXT: (null)||wide|
  printf("%s\n", "100%d %s stays text");
  // CHECK-NEXT: 100%d %s stays text
}
