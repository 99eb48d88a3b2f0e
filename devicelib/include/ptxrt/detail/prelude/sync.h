// Barriers, fences, sleep and trap. __syncthreads itself is a clang builtin.
#pragma once

#include <ptxrt/detail/prelude/keywords.h>
#include <ptxrt/ptxrt.h>

PTXRT_INTRINSIC int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
PTXRT_INTRINSIC int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
PTXRT_INTRINSIC int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }

PTXRT_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
PTXRT_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
PTXRT_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }

PTXRT_INTRINSIC void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }
static PTXRT_INTRINSIC long clock() { return __nvvm_read_ptx_sreg_clock(); }
PTXRT_INTRINSIC long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
[[noreturn]] PTXRT_INTRINSIC void __trap() { ptxrt_trap(); }
