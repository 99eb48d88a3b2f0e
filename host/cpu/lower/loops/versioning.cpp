// Loop versioning. Usually all threads of a block resume at the same barrier, so the thread loop
// gets a copy for each such point, with no dispatch and only the code that the point reaches.
#include "cpu/lower/loops/loops.hpp"

#include <cstring>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptxrt::cpu::lower::loops {
namespace {

// The versions only add speed, so a long kernel gets fewer or none.
constexpr unsigned max_instructions_with_versions = 3000;
constexpr resume_point max_versions = 32;

uint32_t common_point(const resume_point *points, uint32_t threads) {
  const bool are_equal = std::memcmp(points, points + 1, (threads - 1) * sizeof *points) == 0;
  return are_equal ? points[0] : exited_point;
}

llvm::Function *clone_for(llvm::SwitchInst &dispatch, llvm::ConstantInt *point) {
  llvm::ValueToValueMapTy copies;
  llvm::Function *copy = llvm::CloneFunction(dispatch.getFunction(), copies);
  llvm::cast<llvm::SwitchInst>(copies[&dispatch])->setCondition(point);
  llvm::removeUnreachableBlocks(*copy);
  return copy;
}

} // namespace

void version_by_resume_point(llvm::SwitchInst &dispatch, resume_point first_yield,
                             uint32_t threads) {
  llvm::Function &thread_loop = *dispatch.getFunction();
  builder ir(thread_loop.getContext());
  std::vector<llvm::Function *> copies;
  unsigned size = thread_loop.getInstructionCount();
  for (resume_point point = start_point;
       point < first_yield && point <= max_versions && size < max_instructions_with_versions;
       ++point) {
    copies.push_back(clone_for(dispatch, ir.getInt32(point)));
    size += copies.back()->getInstructionCount();
  }

  llvm::BasicBlock *general = &thread_loop.getEntryBlock();
  ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", &thread_loop, general));
  const value points = thread_loop.getArg(points_argument);
  llvm::SwitchInst *choice = ir.CreateSwitch(ir.call(common_point, points, threads), general);
  const std::vector<value> arguments(llvm::pointer_iterator(thread_loop.arg_begin()),
                                     llvm::pointer_iterator(thread_loop.arg_end()));
  for (llvm::Function *copy : copies) {
    ir.SetInsertPoint(ir.new_block());
    choice->addCase(ir.getInt32(start_point + choice->getNumCases()), ir.GetInsertBlock());
    llvm::CallInst *call = ir.CreateCall(copy, arguments);
    ir.CreateRet(call);
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined);
    copy->eraseFromParent();
  }
}

} // namespace ptxrt::cpu::lower::loops
