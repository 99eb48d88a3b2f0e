// --arg passes a scalar of each type, and refuses one that does not fit its parameter.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
#include <cstdint>

__global__ void signs(int8_t a, int16_t b, int32_t c, int64_t d) {
  printf("%d %d %d %ld\n", a, b, c, d);
}
// RUN: %run %t.ptx --kernel signs --arg i8:-128 --arg i16:0xffff --arg i32:+5 \
// RUN:   --arg i64:-9223372036854775808 | grep -x -- '-128 -1 5 -9223372036854775808'

__global__ void plain(uint8_t a, uint16_t b, uint32_t c, uint64_t d, bool e) {
  printf("%u %u %u %lu %d\n", a, b, c, d, e);
}
// RUN: %run %t.ptx --kernel plain --arg u8:255 --arg u16:010 --arg u32:0xff --arg \
// RUN:   u64:18446744073709551615 --arg bool:true | grep -x '255 10 255 18446744073709551615 1'

__global__ void reals(_Float16 a, __bf16 b, float c, double d) {
  printf("%g %x %g %.17g\n", static_cast<double>(a), __builtin_bit_cast(uint16_t, b), c, d);
}
// RUN: %run %t.ptx --kernel reals --arg f16:65504 --arg bf16:1.5 --arg f32:-inf --arg f64:1e-1 \
// RUN:   | grep -x '65504 3fc0 -inf 0.10000000000000001'

__global__ void saxpy(int /*n*/, float /*a*/, const float * /*x*/, float * /*y*/) {}
// RUN: %exits 2 %run %t.ptx --kernel saxpy --arg i32:1 --arg f32:1 --arg null 2>&1 \
// RUN:   | FileCheck %s --match-full-lines
// CHECK: ptxrt: kernel 'saxpy' takes 4 parameters (u32, f32, pointer, pointer), but 3 --arg options were given
// CHECK-EMPTY:

__global__ void one(int /*value*/) {}
// DEFINE: %{refuses} = %exits 2 %run %t.ptx --kernel one 2>&1 --arg
// RUN: %{refuses} i32:1 --arg i32:2 | grep 'takes 1 parameter (u32), but 2 --arg options'
// RUN: %{refuses} f32:1 | grep "parameter 0 of kernel 'one' cannot be 'f32:1': it is a float"
// RUN: %{refuses} i64:1 | grep 'an integer of 8 bytes, and must be u32'
// RUN: %{refuses} zeros:i32:1 | grep 'a pointer of 8 bytes, and must be u32'
// RUN: %{refuses} i32:2147483648 | grep "'2147483648' is not a value that i32 can hold"
// RUN: %{refuses} u32:-1 | grep "'-1' is not a value that u32 can hold"
// RUN: %{refuses} i32:1.5 | grep "'1.5' is not a value that i32 can hold"
// RUN: %{refuses} i32:+-1 | grep "'+-1' is not a value that i32 can hold"
// RUN: %{refuses} i32: | grep "'' is not a value that i32 can hold"
// RUN: %{refuses} f16:70000 | grep "'70000' is not a value that f16 can hold"
// RUN: %{refuses} bool:2 | grep "'2' is not a value that bool can hold"
// RUN: %{refuses} int:5 | grep "'int' is not one of the types i8 i16"
// RUN: %{refuses} 5 | grep "ptxrt: --arg '5': it is not like i32:5"
// RUN: %{refuses} '[i32:5]' | grep -F "ptxrt: --arg '[i32:5]': "
// RUN: %{refuses} '{0}:%%n' | grep -F "'{0}' is not one of the types"
