// The state of lowering a module and each of its functions, on which the instructions build.
#pragma once

#include "cpu/abi/placement.hpp"
#include "cpu/abi/services.hpp"
#include "cpu/lower/core/matrix_batch.hpp"
#include "cpu/lower/core/symbol_table.hpp"
#include "cpu/lower/passes/convergence.hpp"
#include "cpu/lower/passes/value_flow.hpp"

#include <deque>
#include <unordered_set>

namespace ptxrt::cpu::lower {

/// The bytes that a load may touch. LLVM reads three words with one `.v4` if they are aligned.
uint64_t padded_size(const ptx::declaration &item);

/// What the functions of one module share while they are lowered.
///
/// The rules run twice. When the module loads, they validate every function and fill in `result`,
/// and their IR is dropped. They run again for the functions that a launched kernel can reach.
struct module_lowering {
  const ptx::outline &outline;
  const placement &where;
  const modes &mode;
  module_info &result;
  bool may_rely_on_lockstep;
  bool is_uniform_simt; ///< Even plain accesses rely on lockstep.
  bool is_validating = true;
  std::vector<llvm::Function *> functions; ///< Null for one without a body.
  std::unordered_map<std::string_view, size_t> shared_indices;
  /// Of the shared variables that functions declare, by the place of their name in the source.
  std::unordered_map<const char *, size_t> inner_shared_indices;
  std::unordered_set<std::string> available_spellings;
  std::unordered_set<std::string> valid_shapes; ///< See instruction_shape.hpp.
  std::deque<matrix::batch> matrix_batches;     ///< Generated code points to them.

  /// False under `--seed`, which may break lockstep, as PTX does not promise it.
  bool keeps_lockstep() const;
  size_t index_of(const ptx::function &item) const { return &item - outline.functions.data(); }
  void record_scope(memory_scope scope) const;
  /// If `name` is a device function, records that indirect calls may reach it.
  void take_address_of(std::string_view name) const;
  void take_addresses_in(const ptx::declaration &initialized) const;
};

/// The offsets in a `device_function`'s frame.
struct frame_layout {
  frame_layout(const std::vector<ptx::declaration> &results,
               const std::vector<ptx::declaration> &parameters);

  std::vector<uint64_t> result_sizes;
  std::vector<uint64_t> parameter_sizes;
  std::vector<uint64_t> offsets; ///< Of the results, and then the parameters.
  uint64_t size = 0;
  uint64_t signature = 0;
};

/// Lowers one function: its frame, its declarations and its statements.
class function_lowering {
public:
  function_lowering(module_lowering &module, const ptx::function &source);

  /// Emits the IR of one instruction. The rules for that lie in instructions/.
  using instruction_callback = void (*)(function_lowering &, const ptx::instruction &);
  void lower(instruction_callback lower_instruction);

  /// Null if no register, parameter or variable in the function has this name.
  variable *find_variable(std::string_view name);
  /// An alloca in the entry block, filled with the poison byte.
  value allocate(llvm::Type *type, uint64_t count = 1);
  /// Emits a yield for when the thread has used up its time slice.
  void spend_fuel(uint32_t amount);
  /// Tells passes/convergence.hpp what the next instruction does, if the module keeps lockstep.
  void mark_effect(memory_effect effect, size_t callee = 0);
  /// Ends the kernel if `condition` holds.
  void fail_if(value condition, services::fault what, uint32_t at);
  value carry_flag();
  /// How much local memory is in use, with this function's frame.
  value local_top();
  /// The end of the function's fixed frame, where the memory of PTX's `alloca` begins.
  value frame_top() const { return frame_top_; }

  module_lowering &module;
  const ptx::function &source;
  compiled_function &info;
  builder ir;
  symbol_table symbols;
  matrix_batch matrices{*this};
  value thread = nullptr;
  value block = nullptr;
  llvm::BasicBlock *exit = nullptr;
  uint32_t line = 0; ///< Of the current instruction.
  /// The statements after the current one, in its block.
  std::span<const decltype(ptx::block::statements)::value_type> following;
  /// Under `--find-nan`: by the target of a later `selp`, the reports that wait for its result.
  std::unordered_map<std::string_view, std::vector<std::function<void(value)>>> waiting_nans;
  /// Under `--check` and `--find-nan`: how often the function's instructions name each register.
  std::unordered_map<std::string_view, uint32_t> mentions;
  std::optional<value_flow> flow; ///< Only for IR that is kept, and may rely on lockstep.

private:
  void scan(const ptx::block &body);
  void enter_local_frame();
  void declare_kernel_parameters();
  void declare_function_parameters(value frame);
  void declare(const ptx::declaration &item);
  value local_address(const ptx::declaration &item);
  void lower_block(const ptx::block &body, instruction_callback lower_instruction);
  void validate(const ptx::instruction &instruction, instruction_callback lower_instruction);
  /// Runs `step`, and records in `info` if it finds something that the device lacks.
  void defer_unsupported(llvm::function_ref<void()> step);

  ptx::layout locals_;
  uint32_t local_alignment_ = call_overhead;
  std::unordered_map<const ptx::declaration *, uint64_t> local_offsets_;
  ptx::name_set addresses_taken_;
  value caller_top_ = nullptr;
  value local_base_ = nullptr;
  value frame_top_ = nullptr;
  value carry_ = nullptr;
  std::vector<std::tuple<value, value, uint64_t>> copies_at_exit_;
};

} // namespace ptxrt::cpu::lower
