#include "toolchain/recipe/architectures.hpp"

#include "strings.hpp"
#include "toolchain/support/error.hpp"

#include <algorithm>

namespace ptxrt::toolchain {

std::vector<architecture> all_architectures() {
  std::vector<architecture> all = {
#define PTXRT_ARCHITECTURE(number, version, a_version)                                             \
  {"sm_" #number, number, version}, {"sm_" #number "a", number, a_version},
#include "toolchain/recipe/architectures.def"
  };
  std::erase_if(all, [](const architecture &each) { return each.ptx_version == 0; });
  return all;
}

uint32_t ptx_version_for(const std::string &name) {
  for (const architecture &each : all_architectures()) {
    if (each.name == name) {
      return each.ptx_version;
    }
  }
  throw error("'{}' is not one of {}", name, join(all_architectures(), ", ", &architecture::name));
}

std::string architecture_for(uint32_t device_architecture) {
  const std::vector<architecture> all = all_architectures();
  const auto after = std::ranges::upper_bound(all, device_architecture, {}, &architecture::number);
  if (after == all.begin()) {
    throw error("the device is sm_{}, and ptxrt needs sm_70 or later", device_architecture);
  }
  return fmt::format("sm_{}", (after - 1)->number);
}

} // namespace ptxrt::toolchain
