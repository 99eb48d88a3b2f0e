#include "cpu/abi/modes.hpp"

#include "cpu/exec/failure.hpp"

#include <charconv>
#include <cstdlib>
#include <fmt/core.h>

namespace ptxrt::cpu {

std::optional<uint64_t> number_from_environment(const char *name, uint64_t most) {
  const char *setting = std::getenv(name);
  if (setting == nullptr || *setting == '\0') {
    return std::nullopt;
  }
  const std::string_view text = setting;
  uint64_t number = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc() || end != text.end() || number > most) {
    throw failure{cu::result::invalid_value,
                  fmt::format("{} is '{}', and must be a number from 0 to {}", name, text, most)};
  }
  return number;
}

const modes &modes::get() {
  static const modes chosen = {.check = number_from_environment("PTXRT_CPU_CHECK", 1) == 1,
                               .stats = number_from_environment("PTXRT_CPU_STATS", 1) == 1,
                               .seed = number_from_environment("PTXRT_CPU_SEED", UINT64_MAX)};
  return chosen;
}

} // namespace ptxrt::cpu
