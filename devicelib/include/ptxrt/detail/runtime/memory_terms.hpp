// Short names, so that each atomic of the ring and the heap can state its order, scope and space.
#pragma once

#include <ptxrt/detail/memory_model.hpp>

namespace ptxrt::devicelib {

using enum order;
using scope::device;
using scope::system;
using space::global;

} // namespace ptxrt::devicelib
