// The video instructions. They work on one, two or four parts of a word, each widened to 64 bits so
// that the operation is exact.

#include "cpu/lower/instructions/table.hpp"

#include <utility>

namespace ptxrt::cpu::lower {
namespace {

namespace id = llvm::Intrinsic;

enum class video_operation : uint8_t {
  add,
  subtract,
  average,
  abs_difference,
  min,
  max,
  shift_left,
  shift_right,
  compare
};

constexpr std::string_view video_words = ".u32.s32";

/// Takes the types and modifiers, and emits the operation on two parts. vset's result is unsigned.
class video_lowering {
public:
  video_lowering(instruction_lowering &op, video_operation what) : op_(op), what_(what) {
    const bool compares = what == video_operation::compare;
    const bool shifts = what == video_operation::shift_left || what == video_operation::shift_right;
    result_is_signed = !compares && op.type.is_signed();
    is_signed[0] = (compares ? op.type : op.take_type(video_words)).is_signed();
    is_signed[1] = op.take_type(shifts ? ".u32" : video_words).is_signed();
    if (op.operands.size() == 4 && !op.operands[3].component.empty()) {
      op.fail("its last operand takes no selector");
    }
    saturates = !compares && op.take(".sat");
    if (compares) {
      variant_ = op.require_one_of({".eq", ".ne", ".lt", ".le", ".gt", ".ge"});
    } else if (shifts) {
      variant_ = op.require_one_of({".wrap", ".clamp"});
    }
  }

  /// `width` is that of the result.
  value apply(value a, value b, unsigned width) const {
    const value exact = compute(a, b);
    return saturates ? op_.ir.clamp(exact, width, result_is_signed) : exact;
  }

  bool result_is_signed;
  std::array<bool, 2> is_signed = {};
  bool saturates;

private:
  value compute(value a, value b) const {
    using enum llvm::CmpInst::Predicate;
    builder &ir = op_.ir;
    switch (what_) {
    case video_operation::add:
      return ir.CreateAdd(a, b);
    case video_operation::subtract:
      return ir.CreateSub(a, b);
    case video_operation::average: {
      const value sum = ir.CreateAdd(a, b);
      return ir.CreateAShr(ir.CreateAdd(sum, ir.resize(ir.CreateIsNotNeg(sum), 64)), 1);
    }
    case video_operation::abs_difference:
      return ir.CreateBinaryIntrinsic(id::abs, ir.CreateSub(a, b), ir.getFalse());
    case video_operation::min:
    case video_operation::max:
      return ir.CreateBinaryIntrinsic(what_ == video_operation::min ? id::smin : id::smax, a, b);
    case video_operation::compare: {
      constexpr std::array predicates = {ICMP_EQ, ICMP_NE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
      return ir.resize(ir.CreateICmp(predicates[variant_], a, b), 64);
    }
    default:
      const value count = variant_ == 0 ? ir.CreateAnd(b, 31)
                                        : ir.CreateBinaryIntrinsic(id::umin, b, ir.getInt64(32));
      // The manual gives the intermediate result 34 bits.
      return what_ == video_operation::shift_right
                 ? ir.CreateAShr(a, count)
                 : ir.resize(ir.resize(ir.CreateShl(a, count), 34), 64, true);
    }
  }

  instruction_lowering &op_;
  video_operation what_;
  size_t variant_ = 0;
};

/// Removes a selector such as `.b3210` from an operand. Returns its digits, the last first.
std::vector<unsigned> take_selector(instruction_lowering &op, size_t index, unsigned width,
                                    unsigned limit) {
  const std::string_view text = std::exchange(op.operands[index].component, {});
  std::vector<unsigned> digits;
  for (const char digit : llvm::reverse(text.substr(std::min<size_t>(text.size(), 2)))) {
    digits.push_back(digit - '0');
  }
  if (!text.empty() && (text[1] != (width == 8 ? 'b' : 'h') || digits.empty() ||
                        std::ranges::max(digits) >= limit)) {
    op.fail("{} is not one of its selectors", text);
  }
  return digits;
}

value replace_part(builder &ir, value word, size_t index, unsigned width, value part) {
  const uint32_t mask = ((1U << width) - 1) << index * width;
  return ir.CreateOr(ir.CreateAnd(word, ~mask),
                     ir.CreateAnd(ir.CreateShl(ir.resize(part, 32), index * width), mask));
}

template <video_operation What, unsigned Lanes> void on_lanes(instruction_lowering &op) {
  builder &ir = op.ir;
  constexpr unsigned width = 32 / Lanes;
  const video_lowering video(op, What);
  const bool accumulates = !video.saturates && op.take(".add");
  const std::vector<unsigned> written = take_selector(op, 0, width, Lanes);
  const std::array chosen = {take_selector(op, 1, width, 2 * Lanes),
                             take_selector(op, 2, width, 2 * Lanes)};
  if (std::ranges::adjacent_find(written, std::greater_equal()) != written.end() ||
      llvm::any_of(chosen,
                   [](const auto &each) { return !each.empty() && each.size() != Lanes; })) {
    op.fail("its mask must name parts in falling order, and a selector {} of them", Lanes);
  }

  if (llvm::any_of(op.operands, [](const ptx::operand &each) {
        return each.is_constant() || each.value != 0;
      })) {
    op.fail("it takes only registers");
  }

  const value both = ir.concat({op.in(1), op.in(2)});
  value result = op.in(3);
  for (unsigned lane = 0; lane < Lanes; ++lane) {
    if (!written.empty() && !llvm::is_contained(written, lane)) {
      continue;
    }
    const auto source = [&](size_t side) {
      const size_t index = chosen[side].empty() ? side * Lanes + lane : chosen[side][lane];
      return ir.resize(ir.part(both, index, width), 64, video.is_signed[side]);
    };
    const value part = video.apply(source(0), source(1), width);
    result = accumulates ? ir.CreateAdd(result, ir.resize(part, 32))
                         : replace_part(ir, result, lane, width, part);
  }
  op.out(result);
}

/// The byte or half that a scalar instruction's operand selects, or else the whole word.
std::pair<unsigned, unsigned> take_part(instruction_lowering &op, size_t index) {
  const unsigned width = op.operands[index].component.starts_with(".b") ? 8 : 16;
  const std::vector<unsigned> digits = take_selector(op, index, width, 32 / width);
  if (digits.size() > 1) {
    op.fail("a selector must name one part");
  }
  return digits.empty() ? std::pair(0U, 32U) : std::pair(digits[0], width);
}

template <video_operation What> void on_scalars(instruction_lowering &op) {
  builder &ir = op.ir;
  const video_lowering video(op, What);
  const auto source = [&](size_t side) {
    const auto [index, width] = take_part(op, 1 + side);
    return ir.resize(ir.part(op.in(1 + side), index, width), 64, video.is_signed[side]);
  };
  const auto [index, width] = take_part(op, 0);
  value result = video.apply(source(0), source(1), width);
  const std::optional<size_t> second =
      width == 32 ? op.take_one_of({".add", ".min", ".max"}) : std::nullopt;
  op.require_operands(second || width != 32 ? 4 : 3);
  if (second) {
    const value c = ir.resize(op.in(3), 64, video.result_is_signed);
    result = second == 0 ? ir.CreateAdd(result, c)
                         : ir.CreateBinaryIntrinsic(second == 1 ? id::smin : id::smax, result, c);
  }
  op.out(width == 32 ? ir.resize(result, 32) : replace_part(ir, op.in(3), index, width, result));
}

const table<rule> video_rules = {
    {"vadd", video_words, 3, 4, on_scalars<video_operation::add>},
    {"vsub", video_words, 3, 4, on_scalars<video_operation::subtract>},
    {"vabsdiff", video_words, 3, 4, on_scalars<video_operation::abs_difference>},
    {"vmin", video_words, 3, 4, on_scalars<video_operation::min>},
    {"vmax", video_words, 3, 4, on_scalars<video_operation::max>},
    {"vshl", video_words, 3, 4, on_scalars<video_operation::shift_left>},
    {"vshr", video_words, 3, 4, on_scalars<video_operation::shift_right>},
    {"vset", video_words, 3, 4, on_scalars<video_operation::compare>},
    {"vadd2", video_words, 4, 4, on_lanes<video_operation::add, 2>},
    {"vsub2", video_words, 4, 4, on_lanes<video_operation::subtract, 2>},
    {"vavrg2", video_words, 4, 4, on_lanes<video_operation::average, 2>},
    {"vabsdiff2", video_words, 4, 4, on_lanes<video_operation::abs_difference, 2>},
    {"vmin2", video_words, 4, 4, on_lanes<video_operation::min, 2>},
    {"vmax2", video_words, 4, 4, on_lanes<video_operation::max, 2>},
    {"vset2", video_words, 4, 4, on_lanes<video_operation::compare, 2>},
    {"vadd4", video_words, 4, 4, on_lanes<video_operation::add, 4>},
    {"vsub4", video_words, 4, 4, on_lanes<video_operation::subtract, 4>},
    {"vavrg4", video_words, 4, 4, on_lanes<video_operation::average, 4>},
    {"vabsdiff4", video_words, 4, 4, on_lanes<video_operation::abs_difference, 4>},
    {"vmin4", video_words, 4, 4, on_lanes<video_operation::min, 4>},
    {"vmax4", video_words, 4, 4, on_lanes<video_operation::max, 4>},
    {"vset4", video_words, 4, 4, on_lanes<video_operation::compare, 4>},
};

const table<requirement> video_requirements = {
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vset2", 30, 30},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4|vset4", 30, 30},
};

} // namespace
} // namespace ptxrt::cpu::lower
