// A printf that is never reached must not keep the loop around it from being unrolled. The
// reference is the same source with NVIDIA's printf.
// RUN: %compile --runtime driver | FileCheck %s
// RUN: %compile | FileCheck %s

// CHECK-LABEL:   .entry iterate(
// CHECK-COUNT-3: {{call.uni|activemask}}
// CHECK:         // -- End function
PTXRT_KERNEL void iterate(float *values, unsigned steps) {
  float x = values[threadIdx.x];
  for (unsigned step = 0; step < steps; ++step) {
    x = 3.9F * x * (1 - x);
    if (x > 1) {
      printf("thread %d x=%f\n", threadIdx.x, x);
    }
  }
  values[threadIdx.x] = x;
}
