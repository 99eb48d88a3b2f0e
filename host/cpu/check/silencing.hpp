// Matches a finding against the lines of `--suppress`.
#pragma once

#include "cpu/check/findings.hpp"

namespace ptxrt::cpu::check {

/// A line matches if it names anything on either call stack.
bool is_silenced(std::span<const suppression> rules, const sighting &seen);

} // namespace ptxrt::cpu::check
