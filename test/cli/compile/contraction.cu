// The source's own products and sums are fused, and libdevice's are not, as its error terms depend
// on each rounding.
// REQUIRES: nvcc
// RUN: %ptxrt compile %s -o %t.ptx
// A user's own flag for fusing makes no difference.
// RUN: %ptxrt compile %s -o - -- -ffp-contract=fast | cmp - %t.ptx

// (1 + 2^-12)^2 - 1 is 2^-11 + 2^-24, and a rounded product loses the second term.
__global__ void fused(float x, float z) {
  const float square = x * x;
  printf("%a\n", square + z);
}
// RUN: %run %t.ptx --kernel fused --arg f32:1.000244140625 --arg f32:-1 | grep -x 0x1.0008p-11

// CUDA's bound for powf is 4 ulp.
__global__ void power(const float *x, float *y) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  y[at] = powf(x[at], y[at]);
}
// RUN: %python -c "import numpy as n; n.save('%t.x.npy', n.linspace(0.6, 1.6, 2**16, dtype='f4')); \
// RUN:   n.save('%t.y.npy', n.full(2**16, 150, 'f4'))"
// RUN: %run %t.ptx --kernel power --grid 256 --block 256 --arg file:%t.x.npy --arg file:%t.y.npy \
// RUN:   --dump 1=%t.got.npy
// RUN: %python -c "import numpy as n; exact = (n.load('%t.x.npy').astype('f8') ** 150).astype('f4'); \
// RUN:   ulps = abs(n.load('%t.got.npy').view('i4') - exact.view('i4')).max(); assert ulps <= 4, ulps"
