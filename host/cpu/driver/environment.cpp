#include "cpu/driver/environment.hpp"

#include "cpu/exec/failure.hpp"
#include "strings.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::cpu {
namespace {

/// Null if the variable is unset or empty.
std::optional<uint64_t> number_of_variable(const char *name, uint64_t max) {
  const std::string_view text = environment_variable(name);
  if (text.empty()) {
    return std::nullopt;
  }
  const std::optional<uint64_t> number = to_number<uint64_t>(text);
  if (!number || *number > max) {
    throw failure{cu::result::invalid_value,
                  fmt::format("{} is '{}', and must be a number from 0 to {}", name, text, max)};
  }
  return number;
}

std::optional<engine> forced_engine() {
  const std::string_view name = environment_variable("PTXRT_CPU_ENGINE");
  if (name.empty()) {
    return std::nullopt;
  }
  const auto *found = std::ranges::find(engine_names, name);
  if (found == engine_names.end()) {
    throw failure{
        cu::result::invalid_value,
        fmt::format("PTXRT_CPU_ENGINE is '{}', and must be quick, optimized or loops", name)};
  }
  return static_cast<engine>(found - engine_names.begin());
}

bool is_fully_resident() {
  const std::string_view name = environment_variable("PTXRT_CPU_RESIDENT");
  if (!name.empty() && name != "default" && name != "full") {
    throw failure{cu::result::invalid_value,
                  fmt::format("PTXRT_CPU_RESIDENT is '{}', and must be default or full", name)};
  }
  return name == "full";
}

std::vector<suppression> suppressions() try {
  const std::string_view file = environment_variable("PTXRT_CPU_SUPPRESS");
  return file.empty() ? std::vector<suppression>() : read_suppressions(file);
} catch (const std::runtime_error &problem) {
  throw failure{cu::result::invalid_value, problem.what()};
}

} // namespace

modes modes_from_environment() {
  const std::string_view findings = environment_variable("PTXRT_CPU_FINDINGS");
  return {.check = number_of_variable("PTXRT_CPU_CHECK", 1) == 1,
          .finds_nan = number_of_variable("PTXRT_CPU_FIND_NAN", 1) == 1,
          .is_strict = number_of_variable("PTXRT_CPU_STRICT", 1) == 1,
          .keeps_going = number_of_variable("PTXRT_CPU_KEEP_GOING", 1) == 1,
          .suppressions = suppressions(),
          .findings_file = findings.empty() ? "" : std::filesystem::absolute(findings),
          .stats = number_of_variable("PTXRT_CPU_STATS", 1) == 1,
          .seed = number_of_variable("PTXRT_CPU_SEED", UINT64_MAX),
          .is_fully_resident = is_fully_resident(),
          .forced_engine = forced_engine(),
          .trace = number_of_variable("PTXRT_CPU_TRACE", 1) == 1};
}

int device_count_from_environment(int max_devices) {
  const uint64_t count = number_of_variable("PTXRT_CPU_DEVICES", max_devices).value_or(1);
  if (count == 0) {
    throw failure{cu::result::no_device, "PTXRT_CPU_DEVICES is 0"};
  }
  return static_cast<int>(count);
}

} // namespace ptxrt::cpu
