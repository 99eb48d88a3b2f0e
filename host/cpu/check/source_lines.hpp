// Maps a line of PTX to its instruction and to its place in the source, for reports.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ptxrt::cpu::check {

/// One line of a text, counted from 1, without its comment and with single spaces.
std::string instruction_at(std::string_view ptx, uint32_t line);

/// Where a line of PTX came from, as `file:line:column`, followed by each place that it was inlined
/// into. Empty without line information.
std::vector<std::string> source_of(std::string_view ptx, uint32_t line);

} // namespace ptxrt::cpu::check
