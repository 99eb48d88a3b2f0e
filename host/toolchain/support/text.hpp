// Splits lists in text.
#pragma once

#include "strings.hpp"

#include <vector>

namespace ptxrt::toolchain {

/// The parts between any of `separators`, without the spaces around them.
std::vector<std::string> split(std::string_view text, const char *separators);
/// Splits at each separator that is outside brackets. Empty parts are left out.
std::vector<std::string> split_outside(std::string_view text, char separator,
                                       std::string_view openers, std::string_view closers);

} // namespace ptxrt::toolchain
