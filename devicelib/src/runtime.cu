// The ring and the heap. Their code lies in headers, which <ptxrt/cuda.hpp> compiles too.
#include "checked_heap/malloc.hpp"
#include <ptxrt/detail/heap/malloc.hpp>
#include <ptxrt/detail/printf/assert.hpp>
#include <ptxrt/detail/printf/printf.hpp>

// Weak, so that linked units share one; used, so that it survives internalisation.
PTXRT_DEVICE __attribute__((weak, used)) ptxrt::abi::module_state ptxrt_state = {
    ptxrt::abi::version, 0, {}, {}, {}, {}};
