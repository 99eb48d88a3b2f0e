#include "cpu/lower/instructions/table.hpp"

#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"

#include <llvm/ADT/StringExtras.h>
#include <map>

namespace ptxrt::cpu::lower {
namespace {

/// With the rules, these cover every opcode of PTX. So any other is an error, as it is to ptxas.
struct missing_feature {
  std::string_view pattern; ///< As in a `requirement`.
  std::string_view name;
  bool is_after_sm_80 = false;
};

constexpr auto missing_features = std::to_array<missing_feature>({
    {"tex|tld4|txq|istypep|suld|sust|sured|suq", "textures or surfaces"},
    {"wgmma", "matrix products by groups of warps", true},
    {"tcgen05", "tensor memory", true},
    {"mma .sp|.sp::ordered_metadata", "sparse matrix products"},
    {"mma|wmma .s4|.u4|.b1", "matrices of elements smaller than a byte"},
    {"mma .e4m3|.e5m2", "matrices of 8-bit floats"},
    {"clusterlaunchcontrol", "cancelling of clusters", true},
    {"tensormap|.tensor|.tensormap|.tensormap::generic", "tensor maps", true},
    {"multimem", "multicast memory"},
    {"vmad", "video multiplication"},
});

/// Types and modifiers that several families share. PTX 2.3 is the first with .address_size.
const table<requirement> common_requirements = {
    {".relu|.bf16|.bf16x2|.tf32", 80, 70},
    {".b128", 70, 83},
    {".b128 .sys", 70, 84},
    {".weak|.relaxed|.acquire|.release|.acq_rel", 70, 60},
    {".cluster|.shared::cluster", 90, 78},
    {"ld|st|atom|red|cvta|isspacep|mbarrier|cp.async.mbarrier .shared::cta", 0, 78},
    {".param::entry|.param::func", 0, 83},
    {".L2::64B|.L2::128B", 75, 74},
    {".L2::256B|.L2::cache_hint|.L2::evict_last|.L2::evict_normal", 80, 74},
};

bool matches(llvm::StringRef pattern, const std::string &spelling) {
  const std::string closed = spelling + '.';
  return llvm::all_of(llvm::split(pattern, ' '), [&](llvm::StringRef condition) {
    return llvm::any_of(llvm::split(condition, '|'), [&](llvm::StringRef word) {
      const size_t place = closed.find(word.str() + '.');
      return word.starts_with('.') ? place != std::string::npos : place == 0;
    });
  });
}

/// Refuses an instruction that is newer than its module's .target or .version, or that belongs to
/// a missing feature.
void check_availability(const instruction_lowering &op) {
  const std::string spelling = op.spelling();
  if (op.module.available_spellings.contains(spelling)) {
    return;
  }
  for (const auto &[pattern, name, is_after_sm_80] : missing_features) {
    if (matches(pattern, spelling)) {
      throw ptx::unsupported(op.line(),
                             "the CPU device does not support the instruction '{}': it has no {}{}",
                             spelling, name, is_after_sm_80 ? ptx::older_target_advice : "");
    }
  }
  // The message should name the newest thing that the instruction needs.
  requirement newest = {};
  for (const requirement &each : table<requirement>::all()) {
    if (matches(each.pattern, spelling)) {
      newest.architecture = std::max(newest.architecture, each.architecture);
      newest.version = std::max(newest.version, each.version);
    }
  }
  op.require_architecture(newest.architecture);
  op.require_version(newest.version);
  op.module.available_spellings.insert(spelling);
}

const rule &find_rule(instruction_lowering &op, const ptx::instruction &source) {
  // Never destroyed, because a kernel's first launch may come from an exit handler.
  static const auto &rules = *[] {
    auto *const by_opcode = new std::multimap<std::string_view, rule>;
    for (const rule &row : table<rule>::all()) {
      by_opcode->emplace(row.opcode, row);
    }
    return by_opcode;
  }();
  std::string name(source.opcode);
  if (!source.modifiers.empty() && rules.contains(name + std::string(source.modifiers.front()))) {
    name += source.modifiers.front();
    op.take(source.modifiers.front());
  }
  for (const auto &[opcode, row] : llvm::make_range(rules.equal_range(name))) {
    if (op.match_type(row.types)) {
      return row;
    }
  }
  throw ptx::error(op.line(), "the CPU device does not support the instruction '{}'",
                   op.spelling());
}

} // namespace

void lower_instruction(function_lowering &function, const ptx::instruction &source) {
  instruction_lowering op(function, source);
  function.line = source.line;
  check_availability(op);
  const rule &row = find_rule(op, source);
  op.operands = source.parse_operands();
  function.matrices.meet(op, source);
  for (ptx::operand &each : op.operands) {
    if (each.form == ptx::operand::kind::element) {
      resolve_element(op, each, source.opcode != "mov" && source.opcode != "cvta");
    }
  }
  op.require_operands(std::clamp<size_t>(op.operands.size(), row.min_operands, row.max_operands));

  instrument_annotation(op);
  builder &ir = function.ir;
  const value guard =
      source.guard ? initialised_condition(op, op.read(*source.guard, ptx::pred)) : nullptr;
  if (function.flow) {
    function.flow->add_instruction(source, op.operands, ir.GetInsertBlock());
  }
  if (guard != nullptr) {
    ir.if_then(guard, [&] { row.lower(op); });
  } else {
    row.lower(op);
    if (ir.GetInsertBlock()->getTerminator() != nullptr) {
      ir.SetInsertPoint(ir.new_block());
    }
  }
  op.require_all_modifiers_taken();
}

} // namespace ptxrt::cpu::lower
