// --set and --dump write and read the variables of a module.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
struct range {
  char step;
  double end;
};
__constant__ float weights[4] = {9, 9, 9, 9};
__constant__ range limits;
__device__ int *source;
__device__ long total;
__device__ float results[4];
namespace tuning {
__device__ int bias = 100;
} // namespace tuning

__global__ void apply() {
  results[threadIdx.x] = weights[threadIdx.x] + tuning::bias;
  if (threadIdx.x == 0) {
    total += (source == nullptr ? 0 : source[1]) + limits.step + static_cast<long>(limits.end);
  }
}
// RUN: %run %t.ptx --block 4 --dump results:f32 | xargs | grep -x '109 109 109 109'
// RUN: %run %t.ptx --block 4 --set weights=iota:f32:4 --set tuning::bias=i32:10 \
// RUN:   --dump results:f32 --dump tuning::bias:i32 | xargs | grep -x '10 11 12 13 10'

// A short buffer fills the start of an array.
// RUN: %run %t.ptx --set weights=list:f32:1,2 --dump weights:f32 | xargs | grep -x '1 2 9 9'

// A pointer gets a buffer's address.
// RUN: %run %t.ptx --set source=list:i32:0,4000 --set 'limits=struct(i8:1; f64:20)' \
// RUN:   --set total=i64:300 --dump total:i64 | grep -x 4321

// RUN: %run %t.ptx --block 2 --dump results:f32=%t.npy --dump bias=%t.raw | count 0
// RUN: %python -c "import numpy, sys; assert numpy.load(sys.argv[1]).tolist() == [109, 109, 0, 0]" %t.npy
// RUN: printf '\144\0\0\0' | cmp - %t.raw

// DEFINE: %{refuses} = %exits 2 %run %t.ptx 2>&1
// RUN: %{refuses} --set weights | grep "ptxrt: --set 'weights': it is not like SYMBOL=SPEC"
// RUN: %{refuses} --set weights=iota:f32:5 | grep 'it is 20 bytes, and the variable holds 16'
// RUN: %{refuses} --set bias=f32:1 | grep 'it is a float of 4 bytes, and must be u32'
// RUN: %{refuses} --set bias=i64:1 | grep 'it is an integer of 8 bytes, and must be u32'
// RUN: %{refuses} --dump results | grep 'a variable needs a type, as in results:f32'
// RUN: %{refuses} --dump bias:f64 | grep 'its 4 bytes are not a whole number of f64 values'
// RUN: %{refuses} --set wieghts=i32:1 | FileCheck %s
// RUN: %{refuses} --dump wieghts:f32 | FileCheck %s
// CHECK:      has no variable 'wieghts'; it has:
// CHECK-NEXT: weights
