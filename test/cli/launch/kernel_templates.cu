// --kernel selects an instance of a template, or instantiates one.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
template <class T, unsigned Width = 32> __global__ void reduce() {
  printf("%zu/%u\n", sizeof(T), Width);
}
template __global__ void reduce<int, 256>();
template __global__ void reduce<double, 64>();

template <class T>
concept small = sizeof(T) <= 4;
template <small T, auto Value> __global__ void constrained() { printf("%d\n", Value); }
template __global__ void constrained<char, 7>();

template <class T> __device__ void helper() {}
using real = double;

// Instances that exist are selected, even in PTX.
// RUN: %run %t.ptx --kernel 'reduce<int,256>' --kernel 'reduce< double, 64u >' \
// RUN:   --kernel constrained | xargs | grep -x '4/256 8/64 7'

// Others are instantiated, with typedefs and default arguments.
// RUN: %run %kernel --kernel 'reduce<short,8>' --kernel 'reduce<int,256>' --kernel 'reduce<real>' \
// RUN:   --kernel 'reduce<unsigned char, 1 << 4>' --kernel 'reduce<int,512/2>' \
// RUN:   | xargs | grep -x '2/8 4/256 8/32 1/16 4/256'

// RUN: %exits 2 %run %t.ptx --kernel reduce 2>&1 | FileCheck %s --check-prefix AMBIGUOUS
// AMBIGUOUS:      'reduce' could be any of these kernels:
// AMBIGUOUS-NEXT:   reduce<int, 256u>()
// AMBIGUOUS-NEXT:   reduce<double, 64u>()

// RUN: %exits 2 %run %t.ptx --kernel 'reduce<short,8>' 2>&1 | grep "has no kernel 'reduce<short,8>'"

// RUN: %exits 2 %run %kernel --kernel 'reduce<nothing>' 2>&1 | FileCheck %s --check-prefix BAD
// BAD: --kernel:1:{{.*}} error: {{.*}}'nothing'
// BAD: ptxrt: cannot instantiate 'reduce<nothing>' from {{.*}}kernel_templates.cu

// RUN: %exits 2 %run %kernel --kernel 'helper<int>' 2>&1 | grep "'helper<int>' is not a kernel"
