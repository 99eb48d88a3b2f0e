// Wraps a thread's body in a loop over the block's threads, and cuts it where a thread may stop:
//
//   before     what is the same for every thread
//   dispatch   switch (points[thread]): to the body's start, or to where it was cut
//   body       at a cut: save what is live, set points[thread], and go to `next`
//   next       ++thread
//
// Barriers may lie anywhere, and threads may wait at different ones.
#include "cpu/lower/loops/inline_services.hpp"
#include "cpu/lower/loops/loops.hpp"
#include "cpu/lower/loops/spills.hpp"
#include "cpu/lower/loops/uniform.hpp"
#include "cpu/lower/loops/versioning.hpp"

#include <llvm/IR/InstIterator.h>

namespace ptxrt::cpu::lower::loops {
namespace {

std::vector<llvm::CallInst *> calls_of(const llvm::Function &body, const char *marker) {
  std::vector<llvm::CallInst *> found;
  if (llvm::Function *callee = body.getParent()->getFunction(marker)) {
    for (llvm::User *user : callee->users()) {
      found.push_back(llvm::cast<llvm::CallInst>(user));
    }
  }
  return found;
}

class round_builder {
public:
  round_builder(llvm::Function &body, uint32_t threads)
      : body_(body), threads_(threads), ir_(body.getContext()) {}

  loop_code build(llvm::BasicBlock *before) {
    const std::vector<llvm::CallInst *> barriers = calls_of(body_, barrier_marker);
    std::vector<llvm::CallInst *> yields = calls_of(body_, converge_marker);
    // Even if LLVM has dropped all the calls, the yields were made to need the warps' state.
    converges_ = body_.getParent()->getFunction(converge_marker) != nullptr;
    llvm::append_range(yields, calls_of(body_, yield_marker));
    has_cuts_ = !barriers.empty() || !yields.empty();
    std::vector<cut> cuts;
    for (llvm::CallInst *marker : llvm::concat<llvm::CallInst *const>(barriers, yields)) {
      llvm::BasicBlock *stop = marker->getParent()->splitBasicBlock(marker);
      llvm::BasicBlock *resume = stop->splitBasicBlock(marker->getNextNode());
      marker->eraseFromParent();
      cuts.push_back({stop, resume});
    }
    const saved_values live(body_, cuts);
    const std::vector<llvm::BasicBlock *> blocks(llvm::pointer_iterator(body_.begin()),
                                                 llvm::pointer_iterator(body_.end()));

    make_loop(*before);
    for (llvm::BasicBlock *block : blocks) {
      redirect_ending(*block);
    }
    for (size_t index = 0; index < cuts.size(); ++index) {
      const resume_point point = start_point + 1 + index;
      dispatch_->addCase(ir_.getInt32(point), cuts[index].resume);
      stop_at(*cuts[index].stop, point, index < barriers.size() ? some_wait : some_yielded);
    }
    const size_t saved_bytes = live.save_and_restore(thread_, threads_);
    const resume_point first_yield = start_point + 1 + barriers.size();
    if (!barriers.empty()) {
      add_loops_in_step(*dispatch_, first_yield, threads_);
    }
    return {.saved_bytes = saved_bytes, .first_yield = first_yield, .converges = converges_};
  }

private:
  void make_loop(llvm::BasicBlock &before) {
    llvm::BasicBlock *start = before.getSingleSuccessor();
    ir_.SetInsertPoint(&before);
    llvm::BasicBlock *top = ir_.new_block();
    llvm::BasicBlock *done = ir_.new_block();
    next_ = ir_.new_block();
    before.getTerminator()->setSuccessor(0, top);

    ir_.SetInsertPoint(before.getTerminator());
    const value state = body_.getArg(state_argument);
    value first = ir_.getInt64(0);
    value end = ir_.getInt64(threads_);
    if (converges_) {
      first = ir_.get(state, &loop_state::first_thread);
      end = ir_.get(state, &loop_state::end_thread);
    }

    ir_.SetInsertPoint(top);
    thread_ = ir_.CreatePHI(ir_.getInt64Ty(), 2);
    outcome_ = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    llvm::Argument *least = body_.getArg(thread_argument);
    least->replaceAllUsesWith(ir_.CreateTrunc(thread_, ir_.getInt32Ty(), "", true, true));
    least->removeAttr(llvm::Attribute::Range);
    body_.addParamAttr(saved_argument, llvm::Attribute::NoAlias);
    body_.addParamAttr(points_argument, llvm::Attribute::NoAlias);
    point_ = ir_.CreateInBoundsGEP(ir_.getInt16Ty(), body_.getArg(points_argument), thread_);
    value point = ir_.getInt32(start_point);
    if (has_cuts_) {
      point = ir_.resize(ir_.CreateLoad(ir_.getInt16Ty(), point_), 32);
      point = ir_.CreateSelect(ir_.CreateICmpUGE(point, least), point, ir_.getInt32(exited_point));
    }
    if (converges_) {
      const value chosen = ir_.get(warp_of(ir_, thread_), &warp_state::ready);
      const value own = ir_.CreateLShr(chosen, ir_.CreateAnd(ir_.resize(thread_, 32), 31));
      point = ir_.CreateSelect(ir_.resize(own, 1), point, ir_.getInt32(exited_point));
    }
    dispatch_ = ir_.CreateSwitch(point, next_);
    dispatch_->addCase(ir_.getInt32(start_point), start);

    ir_.SetInsertPoint(next_);
    new_outcome_ = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    new_outcome_->addIncoming(outcome_, top);
    const value following = ir_.CreateAdd(thread_, ir_.getInt64(1), "", true, true);
    ir_.CreateCondBr(ir_.CreateICmpULT(following, end), top, done);
    thread_->addIncoming(first, &before);
    thread_->addIncoming(following, next_);
    outcome_->addIncoming(ir_.getInt32(0), &before);
    outcome_->addIncoming(new_outcome_, next_);
    ir_.SetInsertPoint(done);
    ir_.CreateRet(new_outcome_);
  }

  void stop_at(llvm::BasicBlock &block, resume_point point, uint32_t outcome) {
    block.getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(&block);
    if (has_cuts_) {
      ir_.CreateStore(ir_.getInt16(point), point_);
    }
    new_outcome_->addIncoming(ir_.CreateOr(outcome_, outcome), &block);
    ir_.CreateBr(next_);
  }

  /// A body returns when its thread exits. Once it has reported a failure it has nowhere to go.
  void redirect_ending(llvm::BasicBlock &block) {
    llvm::Instruction *last = block.getTerminator();
    if (llvm::isa<llvm::ReturnInst>(last)) {
      stop_at(block, exited_point, 0);
    } else if (llvm::isa<llvm::UnreachableInst>(last)) {
      last->eraseFromParent();
      ir_.SetInsertPoint(&block);
      ir_.CreateRet(ir_.getInt32(one_failed));
    }
  }

  llvm::Function &body_;
  uint32_t threads_;
  builder ir_;
  bool has_cuts_ = false;
  bool converges_ = false;
  llvm::PHINode *thread_ = nullptr;
  llvm::PHINode *outcome_ = nullptr;
  llvm::PHINode *new_outcome_ = nullptr;
  value point_ = nullptr;
  llvm::SwitchInst *dispatch_ = nullptr;
  llvm::BasicBlock *next_ = nullptr;
};

} // namespace

std::optional<loop_code> make_round(llvm::Function &body, const block_state &shape) {
  if (llvm::any_of(llvm::instructions(body), llvm::IsaPred<llvm::AllocaInst>)) {
    return std::nullopt;
  }
  unlock_shared_atomics(body);
  return round_builder(body, shape.block_dim.volume())
      .build(hoist_uniform_values(body, shape.parameter_size));
}

} // namespace ptxrt::cpu::lower::loops
