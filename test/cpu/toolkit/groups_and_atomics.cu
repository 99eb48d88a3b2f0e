// Cooperative groups and libcu++'s atomics, from clang and from nvcc, agree with the host and are
// clean under the checks. They share a file because they share headers that are slow to compile.
// REQUIRES: nvcc
// RUN: %python %S/Inputs/check_tiles.py --ptxrt %ptxrt --nvcc %nvcc --scratch %t %s
#include "Inputs/atomic_kernels.hpp"
#include "Inputs/group_kernels.hpp"

template __global__ void tiles<int, 32>();
template __global__ void tiles<double, 8>();
template __global__ void tiles<unsigned, 64>();
template __global__ void partitions<int>();
template __global__ void coalesced<int>();
template __global__ void copy_async<4>();
template __global__ void copy_async<8>();
template __global__ void copy_async<16>();

template __global__ void updates<u8, cuda::thread_scope_device, memory_order::relaxed>();
template __global__ void updates<short, cuda::thread_scope_block, memory_order::acquire>();
template __global__ void updates<int, cuda::thread_scope_system, memory_order::release>();
template __global__ void updates<unsigned, cuda::thread_scope_block, memory_order::seq_cst>();
template __global__ void updates<i64, cuda::thread_scope_device, memory_order::acq_rel>();
template __global__ void updates<float, cuda::thread_scope_system, memory_order::seq_cst>();
template __global__ void updates<double, cuda::thread_scope_device, memory_order::relaxed>();
template __global__ void results<short, cuda::thread_scope_system>();
template __global__ void results<i64, cuda::thread_scope_block>();
template __global__ void results<float, cuda::thread_scope_device>();
template __global__ void message_passing<i64>();
template __global__ void locks<int>();
template __global__ void barriers<cuda::thread_scope_device>();
template __global__ void barriers<cuda::thread_scope_block>();
template __global__ void sixteen_bytes<i64>();
template __global__ void pipeline<i64>();
