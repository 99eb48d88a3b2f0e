#include "cpu/lower/passes/bounds_check.hpp"

#include "cpu/abi/services.hpp"
#include "cpu/abi/translation.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ptxrt::cpu::lower {
namespace {

/// The range for a global or a generic address, as `what.mode.where` says.
memory_range range_at(builder &ir, value thread, value address, access what) {
  const value block = ir.load_invariant(thread, &thread_state::block);
  memory_range memory = allocation_range(ir, block, address, what.mode.kind);
  if (what.mode.where == ptx::space::global) {
    return memory;
  }
  // No allocation lies in a window, so an access that a window forbids fails as a global one.
  const value local_top = ir.load(thread, &thread_state::local_top);
  const auto allow = [&](ptx::space where, uint64_t base) {
    const memory_range other = window_range(ir, thread, block, local_top, where);
    const value is_inside = ir.CreateICmpEQ(ir.CreateLShr(address, 32), ir.getInt64(base >> 32));
    memory = {ir.CreateSelect(is_inside, ir.getInt64(base + space_origin), memory.start),
              ir.CreateSelect(is_inside, ir.resize(other.size, 64), memory.size),
              ir.CreateSelect(is_inside, other.host, memory.host)};
  };
  allow(ptx::space::shared, shared_window);
  if (!what.mode.is_update()) {
    allow(ptx::space::local, local_window);
  }
  if (what.mode.kind == access_kind::load) {
    allow(ptx::space::param, parameter_window);
  }
  return memory;
}

} // namespace

memory_range window_range(builder &ir, value thread, value block, value local_top,
                          ptx::space where) {
  const value origin = ir.getInt64(space_origin);
  switch (where) {
  case ptx::space::shared:
    return {origin, ir.load_invariant(block, &block_state::shared_size),
            ir.load_invariant(block, &block_state::shared)};
  case ptx::space::local:
    return {origin, local_top, ir.load_invariant(thread, &thread_state::local)};
  default:
    return {origin, ir.load_invariant(block, &block_state::parameter_size),
            ir.load_invariant(block, &block_state::parameters)};
  }
}

memory_range allocation_range(builder &ir, value block, value address, access_kind kind) {
  const value index = ir.CreateAnd(ir.CreateLShr(address, region_shift), region_mask);
  const value entry = ir.CreatePtrAdd(ir.load_invariant(block, &block_state::regions),
                                      ir.CreateMul(index, ir.getInt64(sizeof(region))));
  return {
      ir.load_invariant(entry, &region::start),
      ir.load_invariant(entry, kind == access_kind::load ? &region::readable : &region::writable),
      ir.load_invariant(entry, &region::host)};
}

checked_access check_bounds(builder &ir, const memory_range &memory, value address, uint32_t size) {
  const value offset = ir.CreateSub(address, memory.start);
  const value limit = ir.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat,
                                               ir.resize(memory.size, 64), ir.getInt64(size - 1));
  return {ir.CreateOr(ir.CreateICmpUGE(offset, limit),
                      ir.CreateIsNotNull(ir.CreateAnd(address, size - 1))),
          ir.CreatePtrAdd(memory.host, offset)};
}

std::byte *translate_global(thread_state *thread, uint64_t address, uint64_t what) {
  const region &memory = thread->block->regions[region_index(address)];
  if (!fits(memory, address, std::bit_cast<access>(what))) {
    services::bad_access(thread, address, what);
  }
  return memory.host + (address - memory.start);
}

access access_of(const llvm::CallInst &translation) {
  return std::bit_cast<access>(
      llvm::cast<llvm::ConstantInt>(translation.getArgOperand(2))->getZExtValue());
}

value expand_translation(builder &ir, value thread, const llvm::CallInst &translation) {
  const value address = translation.getArgOperand(1);
  const access what = access_of(translation);
  const auto [is_bad, host] =
      check_bounds(ir, range_at(ir, thread, address, what), address, what.size);
  ir.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_bad, ir.GetInsertPoint(), true));
  return host;
}

void inline_global_checks(llvm::Function &function) {
  // Go backward, as splitting a block takes time in proportion to what follows the split.
  const std::vector<llvm::CallInst *> all = calls_in(function);
  for (llvm::CallInst *call : llvm::reverse(all)) {
    if (calls(*call, translate_global)) {
      builder ir(call);
      const value thread = call->getArgOperand(0);
      const value host = expand_translation(ir, thread, *call);
      ir.call_cold(services::bad_access, thread, call->getArgOperand(1), call->getArgOperand(2));
      call->replaceAllUsesWith(host);
      call->eraseFromParent();
    }
  }
}

} // namespace ptxrt::cpu::lower
