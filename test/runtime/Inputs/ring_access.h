// For kernels that reach into the ring, as no real one should.
#pragma once

#include <ptxrt/detail/abi/state.hpp>
#include <ptxrt/detail/printf/ring_writer.hpp>

extern "C" __device__ ptxrt::abi::module_state ptxrt_state;
