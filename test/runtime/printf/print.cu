// ptxrt::print and ptxrt::println format each kind of value.
// RUN: %run %kernel --kernel kinds --grid 1,2 --block 1,1,3 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %run %kernel{-O0} --kernel kinds --grid 1,2 --block 1,1,3 | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %run %kernel --kernel cells --grid 8,4 --block 32,2 --buffer 64K > %t
// RUN: %expect-lines unordered %t "(f'cell ({x}, {y}) = {x / 8 - y:.3f}' for x, y in product(range(256), range(8)))"
// RUN: %run %kernel --kernel lengths > %t
// RUN: %expect-lines exact %t "[('0123456789' * 100)[:n] for n in (0, 7, 8, 126, 127, 128, 1000)]"
#include <array>
#include <ptxrt/ptxrt.hpp>

#ifdef __NVCC__
#include <cuda_fp16.h>
using half_float = __half;
#else
using half_float = _Float16;
#endif

PTXRT_KERNEL void kinds() {
  const auto thread = ptxrt::thread_context::current();
  if (thread.linear_thread_id() != thread.thread_count() - 1) {
    return;
  }
  ptxrt::println("{} {} {} {:#x} {:+05}", int8_t{-8}, -5'000'000'000, ~0U, uint16_t{48879}, 42);
  // CHECK:-8 -5000000000 4294967295 0xbeef +0042
  ptxrt::println("{} {:.2f} {:10.1e}|{}", 0.5F, -2.0, 12345.0, half_float(1.5F));
  // CHECK-NEXT:0.5 -2.00    1.2e+04|1.5
  const char unterminated[] = {'a', 'b'};
  ptxrt::print("{} {:6}|{:>4} {} {} ", true, false, "hi", unterminated, 'c');
  ptxrt::println("{} {} 100% {{}}", nullptr, reinterpret_cast<int *>(0xAB0));
  // CHECK-NEXT:true false |  hi ab c (nil) 0xab0 100% {}
  ptxrt::println("{}", thread);
  // CHECK-NEXT:block (0, 1, 0) of (1, 2, 1), thread (0, 0, 2) of (1, 1, 3)
  ptxrt::println("{} {} {}", thread.block_dim * 2, threadIdx, -thread.global_thread_id_3d());
  // CHECK-NEXT:(2, 2, 6) (0, 0, 2) (0, -1, -2)
  const short matrix[2][2] = {{1, 2}, {3, 4}};
  ptxrt::println("{:2} {:.1f}", matrix, std::array{1.0F, 2.0F});
  // CHECK-NEXT:{{\[\[}} 1,  2], [ 3,  4]] [1.0, 2.0]
  ptxrt::println();
  // CHECK-EMPTY:
}

PTXRT_KERNEL void cells() {
  const auto key = ptxrt::thread_context::current().global_thread_id_2d();
  const auto [x, y] = key;
  ptxrt::print("cell {} = {:.3f}\n", key, static_cast<float>(x) / 8 - static_cast<float>(y));
}

// The newline and the terminator fall on each side of a word's end, and of a short format's.
#define TEN "0123456789"
#define SIXTY TEN TEN TEN TEN TEN TEN
#define QUARTER SIXTY SIXTY SIXTY SIXTY TEN
PTXRT_KERNEL void lengths() {
  ptxrt::println("");
  ptxrt::println("0123456");
  ptxrt::println("01234567");
  ptxrt::println(SIXTY SIXTY "012345");
  ptxrt::println(SIXTY SIXTY "0123456");
  ptxrt::println(SIXTY SIXTY "01234567");
  ptxrt::println(QUARTER QUARTER QUARTER QUARTER);
}
