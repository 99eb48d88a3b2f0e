// Makes a program of what a user gives to load: PTX text, or a fat binary that holds some.
#pragma once

#include "loader/program/program.hpp"

namespace ptxrt::loader {

/// From a fat binary it takes the PTX that suits `architecture` best. Throws for a cubin.
program read_image(std::string name, std::string bytes, uint32_t architecture);

/// The same for a C string, or for a fat binary or its wrapper in memory.
program image_at(std::string name, const char *start, uint32_t architecture);

} // namespace ptxrt::loader
