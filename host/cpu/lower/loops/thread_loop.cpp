// Wraps a thread body in a loop over the block's threads, and splits it at its suspend points:
//
//   preheader   the values that are the same for every thread
//   header      switch (points[thread]): to the body's start, or to where the thread was suspended
//   body        at a suspend point: spill what is live, set points[thread], and go to the latch
//   latch       ++thread
//
// One run of this loop is the engine's round. Barriers may lie anywhere, and threads may wait at
// different ones.
#include "cpu/lower/loops/loops.hpp"
#include "cpu/lower/loops/spills.hpp"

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

/// LLVM may have merged the markers of several lines.
uint32_t line_of(const llvm::CallInst &marker) {
  const auto *line = llvm::dyn_cast<llvm::ConstantInt>(marker.getArgOperand(0));
  return line == nullptr ? 0 : line->getZExtValue();
}

class thread_loop_builder {
public:
  thread_loop_builder(llvm::Function &body, uint32_t threads)
      : body_(body), threads_(threads), ir_(body.getContext()) {}

  loop_code build(llvm::BasicBlock *preheader) {
    const std::vector<llvm::CallInst *> barriers = calls_of(body_, barrier_marker);
    std::vector<llvm::CallInst *> yields = calls_of(body_, converge_marker);
    // Even if LLVM has removed all those calls, the yields were emitted to use the warps' state.
    converges_ = body_.getParent()->getFunction(converge_marker) != nullptr;
    llvm::append_range(yields, calls_of(body_, yield_marker));
    can_suspend_ = !barriers.empty() || !yields.empty();
    std::vector<suspend_point> suspends;
    std::vector<uint32_t> lines(start_point + 1);
    for (llvm::CallInst *marker : llvm::concat<llvm::CallInst *const>(barriers, yields)) {
      llvm::BasicBlock *stop = marker->getParent()->splitBasicBlock(marker);
      llvm::BasicBlock *resume = stop->splitBasicBlock(marker->getNextNode());
      lines.push_back(line_of(*marker));
      marker->eraseFromParent();
      suspends.push_back({stop, resume});
    }
    const spilled_values live(body_, suspends);
    const std::vector<llvm::BasicBlock *> blocks(llvm::pointer_iterator(body_.begin()),
                                                 llvm::pointer_iterator(body_.end()));

    make_loop(*preheader);
    for (llvm::BasicBlock *block : blocks) {
      redirect_exit(*block);
    }
    for (size_t index = 0; index < suspends.size(); ++index) {
      const resume_point point = start_point + 1 + index;
      dispatch_->addCase(ir_.getInt32(point), suspends[index].resume);
      suspend_at(*suspends[index].stop, point,
                 index < barriers.size() ? any_at_barrier : any_yielded);
    }
    const size_t saved_bytes = live.spill_and_reload(thread_, threads_);
    const resume_point first_yield = start_point + 1 + barriers.size();
    if (!barriers.empty()) {
      version_by_resume_point(*dispatch_, first_yield, threads_);
    }
    return {.saved_bytes = saved_bytes,
            .first_yield = first_yield,
            .converges = converges_,
            .lines = std::move(lines)};
  }

private:
  void make_loop(llvm::BasicBlock &preheader) {
    llvm::BasicBlock *start = preheader.getSingleSuccessor();
    ir_.SetInsertPoint(&preheader);
    llvm::BasicBlock *header = ir_.new_block();
    llvm::BasicBlock *done = ir_.new_block();
    latch_ = ir_.new_block();
    preheader.getTerminator()->setSuccessor(0, header);

    ir_.SetInsertPoint(preheader.getTerminator());
    const value state = body_.getArg(state_argument);
    value first = ir_.getInt64(0);
    value end = ir_.getInt64(threads_);
    if (converges_) {
      first = ir_.load(state, &loop_state::first_thread);
      end = ir_.load(state, &loop_state::end_thread);
    }

    ir_.SetInsertPoint(header);
    thread_ = ir_.CreatePHI(ir_.getInt64Ty(), 2);
    status_ = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    llvm::Argument *min_point = body_.getArg(thread_argument);
    min_point->replaceAllUsesWith(ir_.CreateTrunc(thread_, ir_.getInt32Ty(), "", true, true));
    min_point->removeAttr(llvm::Attribute::Range);
    body_.addParamAttr(saved_argument, llvm::Attribute::NoAlias);
    body_.addParamAttr(points_argument, llvm::Attribute::NoAlias);
    point_ = ir_.CreateInBoundsGEP(ir_.getInt16Ty(), body_.getArg(points_argument), thread_);
    value point = ir_.getInt32(start_point);
    if (can_suspend_) {
      point = ir_.resize(ir_.CreateLoad(ir_.getInt16Ty(), point_), 32);
      point =
          ir_.CreateSelect(ir_.CreateICmpUGE(point, min_point), point, ir_.getInt32(exited_point));
    }
    if (converges_) {
      const value chosen = ir_.load(warp_of(ir_, thread_), &warp_state::ready);
      const value own = ir_.CreateLShr(chosen, ir_.CreateAnd(ir_.resize(thread_, 32), 31));
      point = ir_.CreateSelect(ir_.resize(own, 1), point, ir_.getInt32(exited_point));
    }
    dispatch_ = ir_.CreateSwitch(point, latch_);
    dispatch_->addCase(ir_.getInt32(start_point), start);

    ir_.SetInsertPoint(latch_);
    new_status_ = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    new_status_->addIncoming(status_, header);
    const value following = ir_.CreateAdd(thread_, ir_.getInt64(1), "", true, true);
    ir_.CreateCondBr(ir_.CreateICmpULT(following, end), header, done);
    thread_->addIncoming(first, &preheader);
    thread_->addIncoming(following, latch_);
    status_->addIncoming(ir_.getInt32(0), &preheader);
    status_->addIncoming(new_status_, latch_);
    ir_.SetInsertPoint(done);
    ir_.CreateRet(new_status_);
  }

  void suspend_at(llvm::BasicBlock &block, resume_point point, uint32_t status) {
    block.getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(&block);
    if (can_suspend_) {
      ir_.CreateStore(ir_.getInt16(point), point_);
    }
    new_status_->addIncoming(ir_.CreateOr(status_, status), &block);
    ir_.CreateBr(latch_);
  }

  /// A body returns when its thread exits, and is unreachable after it has reported a failure.
  void redirect_exit(llvm::BasicBlock &block) {
    llvm::Instruction *last = block.getTerminator();
    if (llvm::isa<llvm::ReturnInst>(last)) {
      suspend_at(block, exited_point, 0);
    } else if (llvm::isa<llvm::UnreachableInst>(last)) {
      last->eraseFromParent();
      ir_.SetInsertPoint(&block);
      ir_.CreateRet(ir_.getInt32(any_failed));
    }
  }

  llvm::Function &body_;
  uint32_t threads_;
  builder ir_;
  bool can_suspend_ = false;
  bool converges_ = false;
  llvm::PHINode *thread_ = nullptr;
  llvm::PHINode *status_ = nullptr;
  llvm::PHINode *new_status_ = nullptr;
  value point_ = nullptr;
  llvm::SwitchInst *dispatch_ = nullptr;
  llvm::BasicBlock *latch_ = nullptr;
};

} // namespace

std::optional<loop_code> make_thread_loop(llvm::Function &body, const block_state &shape) {
  if (llvm::any_of(llvm::instructions(body), llvm::IsaPred<llvm::AllocaInst>)) {
    return std::nullopt;
  }
  return thread_loop_builder(body, shape.block_dim.volume())
      .build(hoist_uniform_values(body, shape.parameter_size));
}

} // namespace ptxrt::cpu::lower::loops
