// The command works on the loader's internals, and not through the public API.
#pragma once

#include "loader/support/error.hpp"

namespace ptxrt::cli {

using namespace loader;
using loader::error;

} // namespace ptxrt::cli
