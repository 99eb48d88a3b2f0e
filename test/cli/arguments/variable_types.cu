// With source, a variable's type decides what --set means, and how --dump prints.
struct settings {
  char mode;
  float2 origin;
  const int *table;
};
__device__ unsigned long long total;
__device__ const int *source;
__constant__ settings chosen;
namespace {
__device__ short cells[2][3];
} // namespace
static __device__ float2 corner;

__global__ void apply() {
  total += source[1] + chosen.table[0];
  cells[1][2] += chosen.mode;
  corner.y += chosen.origin.x;
  // The optimiser would drop private variables that nothing reads.
  asm volatile("" : : "l"(cells), "l"(&corner) : "memory");
}

// DEFINE: %{all} = --set total=list:u64:0xfffffffffffffff0 --set source=list:i32:0,2 \
// DEFINE:   --set 'chosen=struct(i8:7; f32:1.5; f32:0; list:i32:1)' --set cells=iota:i16:2 \
// DEFINE:   --set 'corner=struct(f32:1; f32:2)' --dump total --dump cells --dump corner \
// DEFINE:   --dump cells=%t.npy | xargs | grep -x '18446744073709551603 0 1 0 0 0 7 1 3.5'
// RUN: %run %kernel %{all}
// RUN: %python -c "import numpy; a = numpy.load('%t.npy'); assert (a.dtype, a.shape) == ('i2', (2, 3))"
// RUN: %if nvcc %{ %run %s --compiler nvcc %{all} %}

// DEFINE: %{refuses} = %exits 2 %run %kernel 2>&1
// RUN: %{refuses} --set cells=iota:f16:2 | grep -F "cells[2][3]' would read it as i16"
// RUN: %{refuses} --set source=iota:f32:2 | grep -F "'const int *source' would read it as i32"
// RUN: %{refuses} --set source=u64:8 | grep 'needs a buffer or null, and is given u64'
// RUN: %{refuses} --set total=iota:u64:2 | grep 'it is 16 bytes, and the variable holds 8'
// RUN: %{refuses} --set corner=file:%s | grep 'is text'
// RUN: %{refuses} --dump chosen | grep 'a variable of struct(i8; .*) needs a type'

// IR tells a pointer from an integer, but not an integer's sign.
// RUN: %ptxrt compile %kernel --emit-llvm -o %t.ll
// RUN: %run %t.ll --set total=list:u64:9 --set source=iota:i32:2 --dump total:u64 \
// RUN:   --set 'chosen=struct(i8:0; f32:0; f32:0; list:i32:10)' | grep -x 20
// RUN: %exits 2 %run %t.ll --dump total 2>&1 | grep 'needs a type'
