// Looks up the GPU architectures of architectures.def.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ptxrt::toolchain {

inline constexpr const char *default_architecture = "sm_75";

struct architecture {
  std::string name;
  uint32_t number;
  uint32_t ptx_version; ///< 78 means PTX 7.8.
};

std::vector<architecture> all_architectures();

/// Throws, listing the architectures, if `name` is none of them.
uint32_t ptx_version_for(const std::string &name);

/// The newest architecture that clang knows and that a device of this one runs.
std::string architecture_for(uint32_t device_architecture);

} // namespace ptxrt::toolchain
