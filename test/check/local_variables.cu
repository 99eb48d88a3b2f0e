// Faults that the optimiser would hide, in source that is built with the default options.
// DEFINE: %{all} = %run %s --no-toolkit --check --kernel maximum --kernel pair --kernel window \
// DEFINE:   --kernel lookup --kernel padded --arg iota:f32:16
// RUN: %{all} --arg i32:3 2>&1 | not grep .
// RUN: %exits 1 %{all} --arg i32:4 2>&1 | FileCheck %s --implicit-check-not "check of"

__global__ void maximum(float *values, int count) {
  float best;
  if (count == 3) {
    best = 0;
  }
  for (int index = 0; index < count; ++index) {
    best = values[index] > best ? values[index] : best;
  }
  // CHECK: check of kernel 'maximum': a value that nothing wrote
  values[15] = best;
}

struct point {
  int x;
  float y;
};

__global__ void pair(float *values, int count) {
  point sum;
  sum.x = static_cast<int>(values[1]);
  if (count == 3) {
    sum.y = 0;
  }
  // CHECK:      check of kernel 'pair': a value that nothing wrote reaches global memory
  // CHECK-NEXT: PTX line
  // CHECK-NEXT: local_variables.cu:[[@LINE+1]]
  values[14] = static_cast<float>(sum.x) + sum.y;
}

__constant__ float weights[4] = {1, 2, 3, 4};
__constant__ float biases[4] = {5, 6, 7, 8};

// An overrun fails its launch, so this one is silenced for the next to run.
// RUN: echo 'bounds kernel window' > %t.txt
// RUN: %exits 1 %{all} --arg i32:4 --suppress %t.txt 2>&1 | FileCheck %s --check-prefix CONSTANT
__global__ void window(float *values, int last) {
  float before[4] = {};
  float after[4] = {};
  after[last & 1] = values[0];
  // CHECK: check of kernel 'window': out of bounds
  // CHECK: local_variables.cu:[[@LINE+1]]
  before[last] = values[1];
  values[13] = before[last & 2] + after[last & 3];
}

__global__ void lookup(float *values, int last) {
  // CONSTANT: check of kernel 'lookup': out of bounds
  // CONSTANT: local_variables.cu:[[@LINE+1]]
  values[12] = weights[last] + biases[last & 3];
}

struct tagged {
  char tag;
  double number;
};

struct packed_bits {
  unsigned low : 10, high : 10;
};

/// Their padding is copied, which is no fault.
__global__ void padded(float *values, int count) {
  tagged item;
  item.tag = static_cast<char>(count);
  item.number = count;
  *reinterpret_cast<tagged *>(values) = item;
  packed_bits bits;
  bits.low = count;
  bits.high = count + 1;
  *reinterpret_cast<packed_bits *>(values + 4) = bits;
}
