// Formats that are malformed, lack their arguments or have more than 32.
// RUN: %run %kernel | FileCheck %s --match-full-lines
#pragma clang diagnostic ignored "-Wformat"
#define TEN(tens)                                                                                  \
  tens##0, tens##1, tens##2, tens##3, tens##4, tens##5, tens##6, tens##7, tens##8, tens##9
#define TEN_FORMATS "%d %d %d %d %d %d %d %d %d %d "

PTXRT_KERNEL void odd_formats() {
  int untouched = 7;
  printf("%n and %y and %5k, then %d\n", &untouched, 42);
  printf("%d\n", untouched);
  // CHECK:      %n and %y and %5k, then 42
  // CHECK-NEXT: 7
  ptxrt_vprintf("no arguments: %d %s %*d 100%%\n", nullptr);
  // CHECK-NEXT: no arguments: %d %s %*d 100%
  printf("ends with %");
  printf("%Lf\n", 1.5L);
  // CHECK-NEXT: ends with %1.500000

  // NVIDIA's printf stops at 32 arguments.
  const int forty =
      printf(TEN_FORMATS TEN_FORMATS TEN_FORMATS TEN_FORMATS "\n", TEN(), TEN(1), TEN(2), TEN(3));
  // CHECK-NEXT: 0 1 2 {{.*}} 30 31 32 33 34 35 36 37 38 39
  const int none = printf("%%\n");
  // CHECK-NEXT: %
  const int with_stars = printf("%*.*f\n", 6, 2, 1.0);
  // CHECK-NEXT: 1.00
  printf("returned %d %d %d %d\n", forty, none, with_stars, ptxrt_vprintf(nullptr, nullptr));
  // CHECK-NEXT: returned 40 0 3 -1
}
