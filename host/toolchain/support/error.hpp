// The toolchain throws the loader's error, whose message is a format.
#pragma once

#include "loader/support/error.hpp"

namespace ptxrt::toolchain {

using loader::error;

} // namespace ptxrt::toolchain
