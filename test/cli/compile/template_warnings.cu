// An instance that --kernel makes gets its warnings, and the file's others are not repeated.
// RUN: %run %kernel --kernel 'show<long>' --arg i64:5 2>&1 | FileCheck %s \
// RUN:   --implicit-check-not warning: --implicit-check-not stdin
// RUN: %if nvcc %{ %run %s --compiler nvcc --kernel 'show<long>' --arg i64:5 2>&1 \
// RUN:   | FileCheck %s --check-prefix NVCC --implicit-check-not 'warning #' %}

// NOLINTNEXTLINE(clang-diagnostic-format)
__global__ void plain() { printf("%s\n", 1.5); }
// CHECK: template_warnings.cu:[[@LINE-1]]:{{.*}} warning: format specifies type 'char *'
// NVCC: template_warnings.cu([[@LINE-2]]): warning #

template <class T> __global__ void show(T value) { printf("%f\n", value); }
// CHECK: template_warnings.cu:[[@LINE-1]]:{{.*}} warning: format specifies type 'double'
// NVCC: template_warnings.cu([[@LINE-2]]): warning #

// With an instance that exists, the first compilation is the only one.
template __global__ void show(double);
// RUN: %run %kernel --kernel 'show<double>' --arg f64:5 2>&1 | grep 'warning:' | count 1
