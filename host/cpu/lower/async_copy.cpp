#include "cpu/lower/step.hpp"

namespace ptxrt::cpu::lower {

std::span<const rule> async_copy_rules() { return {}; }

} // namespace ptxrt::cpu::lower
