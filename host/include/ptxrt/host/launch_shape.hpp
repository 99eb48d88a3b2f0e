// The execution configuration of a launch, as in `<<<grid, block, shared>>>`.
#pragma once

#include <ptxrt/dim3.hpp>

namespace ptxrt {

struct launch_shape {
  dim3 grid;
  dim3 block;
  size_t shared = 0; ///< Bytes of dynamic shared memory.
};

namespace detail {
enum class argument_kind : uint8_t { integer, real, pointer, structure };
} // namespace detail

} // namespace ptxrt
