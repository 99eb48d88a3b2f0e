#include "loader/rewrite/sites/argument_plan.hpp"

#include <algorithm>
#include <ptxrt/detail/abi/extended_format.hpp>

namespace ptxrt::loader {
namespace {

struct numbered_conversion {
  abi::conversion spec;
  abi::argument_numbering numbering;
};

std::vector<numbered_conversion> conversions_of(const std::string &format) {
  std::vector<numbered_conversion> all;
  abi::argument_numbering numbering = {};
  for (size_t at = format.find('%'); at != std::string::npos;) {
    std::ranges::fill(numbering.positions, 0);
    const abi::conversion spec = abi::parse_extended_conversion(format.c_str(), at, numbering);
    if (spec.argument_count() != 0) {
      all.push_back({spec, numbering});
    }
    at = format.find('%', spec.end);
  }
  return all;
}

} // namespace

std::optional<uint32_t> argument_plan::word_mask() const {
  uint32_t mask = 0;
  uint32_t first_free = 0;
  for (const abi::site_step &step : steps) {
    const uint32_t word = step.offset / 4;
    if (strings != 0 || word < first_free || word >= 32) {
      return std::nullopt;
    }
    mask |= 0x8000'0000U >> word;
    first_free = word + 1;
  }
  return mask;
}

std::optional<argument_plan> plan_arguments(const std::string &format) {
  const std::vector<numbered_conversion> all = conversions_of(format);
  argument_plan plan;
  uint32_t rows = 0;
  uint32_t strings = 0;
  for (const auto &[spec, numbering] : all) {
    rows += spec.word_count();
    plan.argument_count = std::max(plan.argument_count, std::ranges::max(numbering.positions));
    strings += spec.value == abi::operand::string ? 1 : 0;
    if (spec.value == abi::operand::wide_string || strings > abi::max_site_strings ||
        std::max(rows, plan.argument_count) > abi::max_site_words) {
      return std::nullopt;
    }
  }

  const auto offset_of = [&](uint32_t position) {
    return static_cast<uint16_t>(abi::argument_offset(position, [&](auto visit) {
      for (const auto &[spec, numbering] : all) {
        visit(spec.value, numbering.positions[abi::value_part]);
      }
    }));
  };
  uint8_t row = 0;
  const auto add_word = [&](uint16_t offset) { plan.steps.push_back({offset, row++}); };
  for (const auto &[spec, numbering] : all) {
    const auto [width, precision, value] = numbering.positions;
    for (const uint32_t star : {width, precision}) {
      if (star != 0) {
        add_word(offset_of(star));
      }
    }
    if (spec.value == abi::operand::string) {
      plan.steps.insert(
          plan.steps.begin() + plan.strings++,
          {offset_of(value), row, precision != 0,
           precision != 0 ? offset_of(precision) : static_cast<uint32_t>(spec.precision)});
      row += 2;
    } else if (spec.value != abi::operand::none) {
      add_word(offset_of(value));
      if (spec.value == abi::operand::double_word) {
        add_word(offset_of(value) + 4);
      }
    }
  }
  return plan;
}

} // namespace ptxrt::loader
