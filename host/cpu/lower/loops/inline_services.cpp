// Replaces a thread body's calls of the fiber engine's services by code for the loop engine.
#include "cpu/abi/limits.hpp"
#include "cpu/lower/loops/loops.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ptxrt::cpu::lower::loops {
namespace {

// The positions of the arguments of `services::barrier_sync`.
constexpr unsigned barrier_id = 1;
constexpr unsigned barrier_threads = 2;
constexpr unsigned barrier_predicate = 3;
constexpr unsigned barrier_line = 4;

bool is_inlinable_service(const llvm::CallInst &call) {
  return calls(call, services::translate, translate_global, services::barrier_sync, services::yield,
               services::converge, services::record_poll, services::bad_access, services::fail,
               services::exit_thread, services::cluster_arrive, services::cluster_wait);
}

bool is_call_of(const llvm::Instruction *neighbour, auto service) {
  const auto *call = llvm::dyn_cast_or_null<llvm::CallInst>(neighbour);
  return call != nullptr && calls(*call, service);
}

class service_inliner {
public:
  service_inliner(llvm::Function &body, value thread, const block_state &sample)
      : body_(body), sample_(sample), ir_(body.getContext()), state_(body.getArg(state_argument)),
        thread_id_(body.getArg(thread_argument)), thread_(thread) {}

  void run() {
    const std::vector<llvm::CallInst *> all = calls_in(body_);
    counts_votes_ = llvm::any_of(all, [](const llvm::CallInst *call) {
      return calls(*call, services::barrier_sync) && !call->use_empty();
    });
    converges_ = llvm::any_of(
        all, [](const llvm::CallInst *call) { return calls(*call, services::converge); });
    for (llvm::CallInst *call : all) {
      if (is_inlinable_service(*call)) {
        inline_service(*call);
      }
    }
  }

private:
  llvm::CallInst *suspend(const char *marker, value line) {
    llvm::CallInst *call = ir_.call_marker(marker, ir_.getVoidTy(), {line});
    call->setDoesNotThrow();
    start_time_slice(ir_, thread_);
    return call;
  }

  value wait_at_barrier(value predicate, value line) {
    if (counts_votes_) {
      const value contribution = ir_.CreateOr(ir_.resize(predicate, 64), uint64_t{1} << 32);
      ir_.store(state_, &loop_state::arrived,
                ir_.CreateAdd(ir_.load(state_, &loop_state::arrived), contribution));
    }
    suspend(barrier_marker, line);
    return ir_.load(state_, &loop_state::released);
  }

  void add_bits(value word, value bits) {
    ir_.CreateStore(ir_.CreateOr(ir_.CreateLoad(ir_.getInt32Ty(), word), bits), word);
  }

  value own_lane() { return ir_.CreateAnd(thread_id_, 31); }
  value own_bit() { return ir_.CreateShl(ir_.getInt32(1), own_lane()); }

  void yield(value line) {
    if (converges_) {
      add_bits(ir_.field(warp_of(ir_, thread_id_), &warp_state::yielded), own_bit());
    }
    suspend(yield_marker, line)->addFnAttr(llvm::Attribute::Cold);
  }

  void record_poll(value word, value size) {
    if (converges_) {
      ir_.call(loop_services::record_poll, warp_of(ir_, thread_id_), own_lane(), word, size);
    }
  }

  void converge(value point, value line) {
    const value warp = warp_of(ir_, thread_id_);
    const value depth = ir_.load(thread_, &thread_state::call_depth);
    add_bits(ir_.field(warp, &warp_state::waiting), own_bit());
    ir_.CreateStore(
        ir_.concat({point, ir_.CreateNot(depth)}),
        ir_.CreateGEP(ir_.getInt64Ty(), ir_.field(warp, &warp_state::positions), own_lane()));
    suspend(converge_marker, line);
    ir_.store(thread_, &thread_state::fuel, ir_.getInt32(fuel_after_convergence));
  }

  void report_access(value address, value what) {
    ir_.call_cold(loop_services::bad_access, state_, thread_id_,
                  ir_.load(thread_, &thread_state::local_top), address, what);
  }

  value check_exactly(llvm::CallInst &call, llvm::Instruction &place) {
    ir_.SetInsertPoint(&place);
    const value host = expand_translation(ir_, thread_, call);
    report_access(call.getArgOperand(1), call.getArgOperand(2));
    return host;
  }

  value translate(llvm::CallInst &call) {
    const std::optional<checked_access> speculative =
        check_speculatively(ir_, state_, sample_, call.getArgOperand(1), access_of(call));
    if (!speculative) {
      return check_exactly(call, call);
    }
    llvm::BasicBlock *fast_path = call.getParent();
    llvm::Instruction *slow_path = llvm::SplitBlockAndInsertIfThen(
        speculative->is_bad, &call, false,
        llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
    const value exact = check_exactly(call, *slow_path);
    ir_.SetInsertPoint(&call);
    llvm::PHINode *host = ir_.CreatePHI(ir_.getPtrTy(), 2);
    host->addIncoming(speculative->host, fast_path);
    host->addIncoming(exact, slow_path->getParent());
    return host;
  }

  void inline_service(llvm::CallInst &call) {
    ir_.SetInsertPoint(&call);
    if (calls(call, services::translate, translate_global)) {
      call.replaceAllUsesWith(translate(call));
    } else if (calls(call, services::barrier_sync)) {
      call.replaceAllUsesWith(
          wait_at_barrier(call.getArgOperand(barrier_predicate), call.getArgOperand(barrier_line)));
    } else if (calls(call, services::cluster_wait)) {
      suspend(barrier_marker, call.getArgOperand(1));
    } else if (calls(call, services::yield)) {
      yield(call.getArgOperand(1));
    } else if (calls(call, services::record_poll)) {
      record_poll(call.getArgOperand(1), call.getArgOperand(2));
    } else if (calls(call, services::converge)) {
      converge(call.getArgOperand(1), call.getArgOperand(2));
    } else if (calls(call, services::bad_access)) {
      report_access(call.getArgOperand(1), call.getArgOperand(2));
    } else if (calls(call, services::fail)) {
      ir_.call_cold(loop_services::fail, state_, thread_id_,
                    ir_.load(thread_, &thread_state::call_depth), call.getArgOperand(1),
                    call.getArgOperand(2));
    } else if (calls(call, services::exit_thread)) {
      call.getNextNode()->eraseFromParent();
      ir_.CreateRet(ir_.getInt32(0));
    }
    // Nothing replaces `cluster_arrive`, as its wait comes next.
    call.eraseFromParent();
  }

  llvm::Function &body_;
  const block_state &sample_;
  builder ir_;
  value state_;
  value thread_id_;
  value thread_;
  bool counts_votes_ = false;
  bool converges_ = false;
};

} // namespace

bool can_inline_services(llvm::ArrayRef<llvm::Function *> functions) {
  value first_id = nullptr;
  const auto is_only_barrier = [&](value id) {
    first_id = first_id == nullptr ? id : first_id;
    return llvm::isa<llvm::ConstantInt>(id) && id == first_id;
  };
  const auto is_supported = [&](const llvm::CallInst *call) {
    // With nothing between its two halves, the cluster's barrier is one more barrier of the block.
    if (calls(*call, services::cluster_arrive)) {
      return is_call_of(call->getNextNode(), services::cluster_wait);
    }
    if (calls(*call, services::cluster_wait)) {
      return is_call_of(call->getPrevNode(), services::cluster_arrive) &&
             is_only_barrier(builder(call->getContext()).getInt32(limits::barriers));
    }
    if (calls(*call, services::barrier_sync)) {
      const auto *threads = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(barrier_threads));
      return is_only_barrier(call->getArgOperand(barrier_id)) && threads != nullptr &&
             threads->isZero();
    }
    // A function that does not get the thread, such as arithmetic, cannot suspend or end it.
    return call->getCalledFunction() != nullptr ||
           !llvm::is_contained(call->args(), call->getFunction()->getArg(0)) ||
           is_inlinable_service(*call);
  };
  return llvm::all_of(
      functions, [&](llvm::Function *each) { return llvm::all_of(calls_in(*each), is_supported); });
}

void inline_services(llvm::Function &body, value thread, const block_state &sample) {
  service_inliner(body, thread, sample).run();
}

value warp_of(builder &ir, value thread_id) {
  const value state = ir.GetInsertBlock()->getParent()->getArg(state_argument);
  const value index = ir.resize(ir.CreateLShr(thread_id, 5), 64);
  return ir.CreatePtrAdd(ir.load(state, &loop_state::warps),
                         ir.CreateMul(index, ir.getInt64(loop_services::warp_stride)));
}

/// The fuel is at least 4, so that LLVM removes the yield from a loop that has a barrier in it.
void start_time_slice(builder &ir, value thread) {
  const llvm::Function &body = *ir.GetInsertBlock()->getParent();
  const value random = ir.load(body.getArg(state_argument), &loop_state::random);
  const value mixed =
      ir.CreateMul(ir.CreateXor(random, body.getArg(thread_argument)), ir.getInt32(0x9E3779B1));
  ir.store(thread, &thread_state::fuel, ir.CreateOr(ir.CreateLShr(mixed, 20), 4));
}

} // namespace ptxrt::cpu::lower::loops
