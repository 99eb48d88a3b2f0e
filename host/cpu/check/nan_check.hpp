// The observer of `--find-nan`, for one block.
#pragma once

#include "cpu/check/reporter.hpp"
#include "strings.hpp"

namespace ptxrt::cpu::check {

class nan_check final : public block_observer {
public:
  explicit nan_check(launch_checker &owner) : reports_(owner) {}

  void make_nan(fiber &thread, uint32_t line, uint32_t width,
                std::span<const double> operands) override {
    if (thread.is_in_maths != 0) {
      return;
    }
    reports_.add_alone(thread, {finding_kind::nan, line}, [&] {
      // With the fewest digits that tell the operand from its neighbours.
      const auto digits = [&](double number) {
        return width == 64 ? fmt::format("{}", number)
                           : fmt::format("{}", static_cast<float>(number));
      };
      return report_text{fmt::format("a NaN is made from the operand{} {}",
                                     operands.size() == 1 ? "" : "s",
                                     join(operands, ", ", digits))};
    });
  }

private:
  reporter reports_;
};

} // namespace ptxrt::cpu::check
