// Evaluates the initialiser of a global or constant variable to its bytes.
#pragma once

#include "ptx/declaration.hpp"

#include <functional>

namespace ptxrt::ptx {

/// The address of a variable or function: generic if asked, or else within its own state space.
using address_lookup = std::function<uint64_t(const token &name, bool generic)>;

/// The first bytes of a variable. An initialiser may be shorter than its array.
std::vector<std::byte> evaluate_initializer(const declaration &variable,
                                            const address_lookup &address_of);

} // namespace ptxrt::ptx
