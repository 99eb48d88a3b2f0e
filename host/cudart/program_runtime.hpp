// A program that calls `ptxrt_cuda_init` has a ring and a heap of its own, in libptxrt, with its
// own options. This library reaches them through the public C API, and does not link libptxrt.
#pragma once

namespace ptxrt::cudart {

/// False if `ptxrt exec` was given an option that only this library's ring and heap can follow.
bool may_program_attach();

/// Delivers the output in the current context. Throws `kernel_failure` if an assert has failed.
void flush_program_runtime();

} // namespace ptxrt::cudart
