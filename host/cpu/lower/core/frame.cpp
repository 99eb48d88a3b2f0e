// The part of `function_lowering` that lays out a function's parameters and variables.
#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/function.hpp"
#include "cpu/ptx/declarations.hpp"

namespace ptxrt::cpu::lower {
namespace {

void check_size(const ptx::declaration &item) {
  if (item.count == 0 || item.size() > limits::local) {
    throw ptx::error(item.line, "'{}' must have from 1 to {} bytes", item.name, limits::local);
  }
}

} // namespace

uint64_t padded_size(const ptx::declaration &item) {
  return ptx::align_up(item.size(), std::min(item.alignment, frame_alignment));
}

frame_layout::frame_layout(const std::vector<ptx::declaration> &results,
                           const std::vector<ptx::declaration> &parameters) {
  const auto place = [&](const std::vector<ptx::declaration> &items, std::vector<uint64_t> &sizes) {
    for (const ptx::declaration &item : items) {
      if (!ptx::is_variadic(parameters) || &item != &parameters.back()) {
        check_size(item);
      }
      sizes.push_back(item.size());
      offsets.push_back(size);
      size += ptx::align_up(item.size(), frame_alignment);
    }
    signature = llvm::hash_combine(signature, llvm::hash_combine_range(sizes));
  };
  place(results, result_sizes);
  place(parameters, parameter_sizes);
}

/// Lays out the local variables of every nested block, and records whose address is taken.
void function_lowering::scan(const ptx::block &body) {
  for (const auto &statement : body.statements) {
    if (const auto *inner = std::get_if<ptx::block>(&statement)) {
      scan(*inner);
    } else if (const auto *item = std::get_if<ptx::declaration>(&statement);
               item != nullptr && item->where == ptx::space::local) {
      check_size(ptx::with_whole_set(*item));
      local_offsets_[item] = locals_.place(ptx::with_whole_set(*item));
      local_alignment_ = std::max(local_alignment_, item->alignment);
    } else if (const auto *instruction = std::get_if<ptx::instruction>(&statement)) {
      info.grows_frame |= instruction->opcode == "alloca";
      if ((module.mode.check || module.mode.finds_nan) && !module.is_validating) {
        for (const ptx::token &word : instruction->operand_tokens) {
          ++mentions[word.text];
        }
      }
      if (instruction->opcode == "mov" || instruction->opcode == "cvta") {
        for (const ptx::token &word : instruction->operand_tokens) {
          addresses_taken_.insert(word.text);
        }
      }
    }
  }
}

void function_lowering::enter_local_frame() {
  // Taking the address of a function's parameter moves it to local memory.
  for (const auto *list : {&source.results, &source.parameters}) {
    for (const ptx::declaration &item : *list) {
      if (!source.is_kernel && item.where == ptx::space::param &&
          addresses_taken_.contains(item.name)) {
        local_offsets_[&item] = locals_.place(item);
        local_alignment_ = std::max(local_alignment_, item.alignment);
      }
    }
  }
  if (locals_.size() > limits::local || local_alignment_ > space_origin) {
    throw ptx::error(source.line,
                     "'{}' has more than {} bytes of local memory, or aligns it to more than {}",
                     source.name, limits::local, space_origin);
  }

  // A frame ends with its last variable, so that an access just past it is caught. That includes
  // the variable's padding, into which LLVM may widen a load.
  uint64_t size = 0;
  for (const auto &[item, offset] : local_offsets_) {
    size = std::max(size, offset + padded_size(ptx::with_whole_set(*item)));
  }
  const uint32_t overhead = source.is_kernel ? 0 : call_overhead;
  info.local_frame = size + overhead + (source.is_kernel || size == 0 ? 0 : local_alignment_ - 1);
  caller_top_ =
      source.is_kernel ? value{ir.getInt32(0)} : ir.load(thread, &thread_state::local_top);
  const uint32_t slack = size == 0 ? 0 : local_alignment_ - 1;
  local_base_ = ir.CreateAnd(ir.CreateAdd(caller_top_, ir.getInt32(overhead + slack)), ~slack);
  frame_top_ = ir.CreateAdd(local_base_, ir.getInt32(size));
  if (!source.is_kernel) {
    fail_if(ir.CreateICmpUGT(frame_top_, ir.load_invariant(block, &block_state::local_limit)),
            services::fault::stack_overflow, source.line);
  }
  ir.store(thread, &thread_state::local_top, frame_top_);
  ir.CreateMemSet(ir.CreatePtrAdd(ir.load_invariant(thread, &thread_state::local), local_base_),
                  ir.getInt8(poison), size, {});
}

value function_lowering::local_address(const ptx::declaration &item) {
  return ir.CreateAdd(ir.resize(local_base_, 64),
                      ir.getInt64(space_origin + local_offsets_.at(&item)));
}

void function_lowering::declare_kernel_parameters() {
  ptx::layout layout;
  const value packed = ir.load_invariant(block, &block_state::parameters);
  for (const ptx::declaration &item : source.parameters) {
    check_size(item);
    const uint64_t offset = layout.place(item);
    symbols.add(item.line, item.name,
                variable{.declared = item,
                         .storage = ir.offset(packed, offset),
                         .address = ir.getInt64(space_origin + offset),
                         .address_space = ptx::space::param,
                         .use = parameter_use::kernel_input});
  }
}

void function_lowering::declare_function_parameters(value frame) {
  const frame_layout layout(source.results, source.parameters);
  const uint64_t *offset = layout.offsets.data();
  for (const auto *list : {&source.results, &source.parameters}) {
    for (const ptx::declaration &item : *list) {
      variable result = {.declared = item,
                         .storage = ir.offset(frame, *offset++),
                         .use = list == &source.results ? parameter_use::result
                                                        : parameter_use::input};
      if (local_offsets_.contains(&item)) {
        result.address = local_address(item);
        result.address_space = ptx::space::local;
        const value local = ir.load_invariant(thread, &thread_state::local);
        const value copy = ir.offset(ir.CreatePtrAdd(local, local_base_), local_offsets_.at(&item));
        ir.CreateMemCpy(copy, {}, result.storage, {}, item.size());
        if (list == &source.results) {
          copies_at_exit_.emplace_back(result.storage, copy, item.size());
        }
        result.storage = copy;
      }
      symbols.add(item.line, item.name, result);
    }
  }
}

void function_lowering::declare(const ptx::declaration &item) {
  variable result = {.declared = item, .address_space = item.where};
  ptx::check_inner_variable(item);
  if (ptx::is_static(item)) {
    result.address =
        ir.getInt64(module.where.addresses.at(function_variable_name(module.outline, item)));
    module.take_addresses_in(item);
  } else if (item.where == ptx::space::param) {
    check_size(item);
  } else if (item.where == ptx::space::local) {
    // Compute the address in the prologue, as a jump may skip the declaration.
    const builder::InsertPointGuard restore(ir);
    if (auto *base = llvm::dyn_cast<llvm::Instruction>(local_base_)) {
      ir.SetInsertPoint(base->getNextNode());
    }
    result.address = local_address(item);
  } else if (item.where == ptx::space::shared) {
    std::vector<ptx::declaration> &all = module.result.shared_variables;
    const auto [known, is_new] =
        module.inner_shared_indices.try_emplace(item.name.data(), all.size());
    if (is_new) {
      all.push_back(ptx::with_whole_set(item));
    }
    result.shared_index = known->second;
  }
  symbols.add(item.line, item.name, result);
}

} // namespace ptxrt::cpu::lower
