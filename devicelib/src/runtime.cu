// printf, assert and the heap. Their code is in headers, which <ptxrt/cuda.hpp> compiles too.
#include "checked_heap/malloc.hpp"
#include "libc/ring_streams.hpp"
#include <ptxrt/detail/heap/malloc.hpp>
#include <ptxrt/detail/printf/assert.hpp>
#include <ptxrt/detail/printf/printf.hpp>
