// Speculative bounds checks. Most global addresses are a parameter or a variable plus an offset.
// The bounds of that allocation are the same for every thread, and checking them is one comparison.
#include "cpu/lower/loops/loops.hpp"

#include <cstring>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace ptxrt::cpu::lower::loops {
namespace {

constexpr size_t max_values_to_search = 64;

/// If a value is loaded from a kernel parameter, the offset of that parameter.
std::optional<uint64_t> parameter_offset(const llvm::Value *candidate, const block_state &sample) {
  int64_t offset = 0;
  const auto source_of = [&](const llvm::Value *loaded) -> const llvm::Value * {
    const auto *load = llvm::dyn_cast_or_null<llvm::LoadInst>(loaded);
    return load == nullptr ? nullptr
                           : llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(),
                                                                    offset, load->getDataLayout());
  };
  const llvm::Value *parameters = source_of(candidate);
  const int64_t within = offset;
  const bool is_parameter = source_of(parameters) != nullptr &&
                            offset == offsetof(block_state, parameters) && within >= 0 &&
                            within + sizeof(uint64_t) <= sample.parameter_size;
  return is_parameter ? std::optional(within) : std::nullopt;
}

/// Searches the terms of an address for a pointer into an allocation, and rematerialises that at
/// `ir`. Null if there is none.
value find_base_pointer(builder &ir, value block, const block_state &sample, value address) {
  const auto is_pointer = [&](uint64_t bits) {
    const region &memory = sample.regions[region_index(bits)];
    return bits - memory.start < memory.readable;
  };
  llvm::SetVector<value> terms;
  terms.insert(address);
  for (size_t next = 0; next < std::min(terms.size(), max_values_to_search); ++next) {
    const value term = terms[next];
    if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(term)) {
      if (constant->getBitWidth() == 64 && is_pointer(constant->getZExtValue())) {
        return term;
      }
    } else if (const std::optional<uint64_t> offset = parameter_offset(term, sample)) {
      uint64_t bits = 0;
      std::memcpy(&bits, sample.parameters + *offset, sizeof bits);
      if (is_pointer(bits)) {
        return ir.CreateAlignedLoad(ir.getInt64Ty(),
                                    ir.offset(ir.load(block, &block_state::parameters), *offset),
                                    llvm::Align(1));
      }
    } else if (auto *definition = llvm::dyn_cast<llvm::Instruction>(term);
               definition != nullptr && (definition->getOpcode() == llvm::Instruction::Add ||
                                         llvm::isa<llvm::PHINode, llvm::SelectInst>(definition))) {
      terms.insert_range(definition->operand_values());
    }
  }
  return nullptr;
}

} // namespace

std::optional<checked_access> check_speculatively(builder &ir, value block,
                                                  const block_state &sample, value address,
                                                  access what) {
  const value base = find_base_pointer(ir, block, sample, address);
  if (base == nullptr) {
    return std::nullopt;
  }
  const memory_range memory = allocation_range(ir, block, base, what.mode.kind);
  const uint64_t shift = std::countr_zero(what.size);
  const value count = ir.CreateSelect(ir.CreateIsNull(ir.CreateAnd(memory.start, what.size - 1)),
                                      ir.CreateLShr(memory.size, shift), ir.getInt64(0));
  // The rotation turns a misaligned offset into a huge index. The freeze keeps `instcombine` from
  // taking the uniform count apart.
  const value offset = ir.CreateSub(address, memory.start);
  const value index = ir.CreateIntrinsic(llvm::Intrinsic::fshr, {ir.getInt64Ty()},
                                         {offset, offset, ir.getInt64(shift)});
  return checked_access{ir.CreateICmpUGE(index, ir.CreateFreeze(count)),
                        ir.CreatePtrAdd(memory.host, offset)};
}

} // namespace ptxrt::cpu::lower::loops
