// Inlines a kernel and its callees into one function, and stands in for the fibers' services.
#include "cpu/lower/calls.hpp"
#include "cpu/lower/loops/guess.hpp"
#include "cpu/lower/loops/loops.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ptxrt::cpu::lower::loops {
namespace {

/// Longer kernels are left to the fibers, as the passes that follow are not linear.
constexpr size_t most_instructions = 8000;

// Of `services::barrier_sync`.
constexpr unsigned barrier_id = 1;
constexpr unsigned barrier_threads = 2;
constexpr unsigned barrier_predicate = 3;

bool has_stand_in(const llvm::CallInst &call) {
  return calls(call, services::translate, translate_global, services::barrier_sync, services::yield,
               services::bad_access, services::fail, services::exit_thread);
}

bool inline_everything(llvm::CallInst &first) {
  size_t size = 0;
  for (std::vector<llvm::CallBase *> waiting = {&first}; !waiting.empty();) {
    llvm::CallBase *call = waiting.back();
    waiting.pop_back();
    const llvm::Function *callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) {
      continue;
    }
    size += callee->getInstructionCount();
    llvm::InlineFunctionInfo inlined;
    if (size > most_instructions ||
        !llvm::InlineFunction(*call, inlined, false, nullptr, false).isSuccess()) {
      return false;
    }
    llvm::append_range(waiting, inlined.InlinedCallSites);
  }
  return true;
}

class body_builder {
public:
  body_builder(llvm::Module &unit, const loop_shape &shape)
      : unit_(unit), shape_(shape), ir_(unit.getContext()) {}

  llvm::Function *build(jit &engine, llvm::Function &kernel) {
    llvm::Type *pointer = ir_.getPtrTy();
    auto *body = llvm::Function::Create(
        llvm::FunctionType::get(ir_.getInt32Ty(), {pointer, pointer, pointer, ir_.getInt32Ty()},
                                false),
        llvm::Function::ExternalLinkage, "loops.body", unit_);
    body->setDoesNotThrow();
    state_ = body->getArg(state_argument);
    number_ = body->getArg(thread_argument);
    const llvm::ConstantRange numbers({32, 0}, {32, shape_.common.block_dim.volume()});
    body->addParamAttr(thread_argument,
                       llvm::Attribute::get(ir_.getContext(), llvm::Attribute::Range, numbers));

    ir_.SetInsertPoint(llvm::BasicBlock::Create(ir_.getContext(), "", body));
    make_block_state();
    make_thread_state();
    llvm::CallInst *start =
        ir_.CreateCall(&kernel, {thread_, llvm::ConstantPointerNull::get(ir_.getPtrTy())});
    ir_.CreateRet(ir_.getInt32(0));
    if (!inline_everything(*start)) {
      return nullptr;
    }
    // So that an address can be traced to its source. The calls keep the states in memory.
    engine.optimize(*body, "sroa");

    const std::vector<llvm::CallInst *> all = calls_in(*body);
    counts_votes_ = llvm::any_of(all, [](const llvm::CallInst *call) {
      return calls(*call, services::barrier_sync) && !call->use_empty();
    });
    for (llvm::CallInst *call : all) {
      if (has_stand_in(*call)) {
        stand_in_for(*call);
      }
    }
    return body;
  }

private:
  template <class Struct, class Field> void set(value object, Field Struct::*member, value to) {
    ir_.CreateStore(to, ir_.field(object, member));
  }

  value allocate(size_t bytes) {
    llvm::AllocaInst *memory = ir_.CreateAlloca(llvm::ArrayType::get(ir_.getInt8Ty(), bytes));
    memory->setAlignment(llvm::Align(frame_alignment));
    return memory;
  }

  void set_axes(value to, value x, value y, value z) {
    set(to, &dim3::x, x);
    set(to, &dim3::y, y);
    set(to, &dim3::z, z);
  }

  /// A copy, with constants for what the shape fixes.
  void make_block_state() {
    const block_state &common = shape_.common;
    block_ = allocate(sizeof(block_state));
    ir_.CreateMemCpy(block_, {}, state_, {}, sizeof(block_state));
    set_axes(ir_.field(block_, &block_state::block_dim), ir_.getInt32(common.block_dim.x),
             ir_.getInt32(common.block_dim.y), ir_.getInt32(common.block_dim.z));
    set(block_, &block_state::local_limit, ir_.getInt32(common.local_limit));
    set(block_, &block_state::parameter_size, ir_.getInt32(common.parameter_size));
    if (!shape_.has_dynamic_shared) {
      set(block_, &block_state::shared_size, ir_.getInt32(common.shared_size));
    }
    llvm::Constant *addresses = llvm::ConstantDataArray::get(
        ir_.getContext(),
        llvm::ArrayRef(shape_.shared_addresses.data(), shape_.shared_addresses.size()));
    set(block_, &block_state::shared_addresses,
        new llvm::GlobalVariable(unit_, addresses->getType(), true,
                                 llvm::GlobalValue::PrivateLinkage, addresses));

    // As pointers, which `sroa` would otherwise copy as integers.
    set(block_, &block_state::parameters, ir_.get(state_, &block_state::parameters));
    set(block_, &block_state::shared, ir_.get(state_, &block_state::shared));
    set(block_, &block_state::regions, ir_.get(state_, &block_state::regions));
  }

  void make_thread_state() {
    const dim3 extent = shape_.common.block_dim;
    thread_ = allocate(sizeof(thread_state));
    ir_.CreateMemSet(thread_, ir_.getInt8(0), sizeof(thread_state), {});
    set(thread_, &thread_state::block, block_);
    const value row = ir_.CreateUDiv(number_, ir_.getInt32(extent.x));
    set_axes(ir_.field(thread_, &thread_state::thread_idx),
             ir_.CreateURem(number_, ir_.getInt32(extent.x)),
             ir_.CreateURem(row, ir_.getInt32(extent.y)),
             ir_.CreateUDiv(row, ir_.getInt32(extent.y)));
    set(thread_, &thread_state::lane, ir_.CreateAnd(number_, 31));
    set(thread_, &thread_state::warp, ir_.CreateLShr(number_, 5));
    set(thread_, &thread_state::local,
        ir_.CreatePtrAdd(
            ir_.get(state_, &loop_state::local),
            ir_.CreateMul(ir_.resize(number_, 64), ir_.getInt64(local_stride(shape_.common)))));
    // Nothing reads the lines, and no call can be deeper than the unit has functions.
    set(thread_, &thread_state::call_lines, allocate(unit_.size() * sizeof(uint32_t)));
    refuel();
  }

  /// Never with less than 4, so that LLVM drops the yield of a loop that has a barrier in it.
  void refuel() {
    const value mixed = ir_.CreateMul(ir_.CreateXor(ir_.get(state_, &loop_state::random), number_),
                                      ir_.getInt32(0x9E3779B1));
    set(thread_, &thread_state::fuel, ir_.CreateOr(ir_.CreateLShr(mixed, 20), 4));
  }

  llvm::CallInst *suspend(const char *marker) {
    llvm::CallInst *call = ir_.CreateCall(unit_.getOrInsertFunction(marker, ir_.getVoidTy()));
    call->setDoesNotThrow();
    refuel();
    return call;
  }

  value wait_at_barrier(value predicate) {
    if (counts_votes_) {
      const value share = ir_.CreateOr(ir_.resize(predicate, 64), uint64_t{1} << 32);
      set(state_, &loop_state::arrived,
          ir_.CreateAdd(ir_.get(state_, &loop_state::arrived), share));
    }
    suspend(barrier_marker);
    return ir_.get(state_, &loop_state::released);
  }

  void report_access(value address, value what) {
    ir_.call(loop_services::bad_access, state_, number_, ir_.get(thread_, &thread_state::local_top),
             address, what)
        ->addFnAttr(llvm::Attribute::Cold);
  }

  value check_exactly(llvm::CallInst &call, llvm::Instruction &place) {
    ir_.SetInsertPoint(&place);
    const value address = call.getArgOperand(1);
    const access what = access_of(call);
    const auto [is_bad, host] =
        check_bounds(ir_, window_at(ir_, thread_, address, what), address, what.size);
    ir_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_bad, &place, true));
    report_access(address, call.getArgOperand(2));
    return host;
  }

  value translate(llvm::CallInst &call) {
    const std::optional<checked_access> guess =
        check_by_guess(ir_, state_, shape_.common, call.getArgOperand(1), access_of(call));
    if (!guess) {
      return check_exactly(call, call);
    }
    llvm::BasicBlock *tried = call.getParent();
    llvm::Instruction *missed = llvm::SplitBlockAndInsertIfThen(
        guess->is_bad, &call, false,
        llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
    const value exact = check_exactly(call, *missed);
    ir_.SetInsertPoint(&call);
    llvm::PHINode *host = ir_.CreatePHI(ir_.getPtrTy(), 2);
    host->addIncoming(guess->host, tried);
    host->addIncoming(exact, missed->getParent());
    return host;
  }

  void stand_in_for(llvm::CallInst &call) {
    ir_.SetInsertPoint(&call);
    if (calls(call, services::translate, translate_global)) {
      call.replaceAllUsesWith(translate(call));
    } else if (calls(call, services::barrier_sync)) {
      call.replaceAllUsesWith(wait_at_barrier(call.getArgOperand(barrier_predicate)));
    } else if (calls(call, services::yield)) {
      suspend(yield_marker)->addFnAttr(llvm::Attribute::Cold);
    } else if (calls(call, services::bad_access)) {
      report_access(call.getArgOperand(1), call.getArgOperand(2));
    } else if (calls(call, services::fail)) {
      ir_.call(loop_services::fail, state_, number_, ir_.get(thread_, &thread_state::call_depth),
               call.getArgOperand(1), call.getArgOperand(2))
          ->addFnAttr(llvm::Attribute::Cold);
    } else {
      // Only services::exit_thread is left.
      call.getNextNode()->eraseFromParent();
      ir_.CreateRet(ir_.getInt32(0));
    }
    call.eraseFromParent();
  }

  llvm::Module &unit_;
  const loop_shape &shape_;
  builder ir_;
  value state_ = nullptr;
  value number_ = nullptr;
  value block_ = nullptr;
  value thread_ = nullptr;
  bool counts_votes_ = false;
};

} // namespace

bool suit_loops(llvm::ArrayRef<llvm::Function *> functions) {
  value first_id = nullptr;
  const auto suits = [&](const llvm::CallInst *call) {
    if (calls(*call, services::barrier_sync)) {
      const value id = call->getArgOperand(barrier_id);
      const auto *threads = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(barrier_threads));
      first_id = first_id == nullptr ? id : first_id;
      return llvm::isa<llvm::ConstantInt>(id) && id == first_id && threads != nullptr &&
             threads->isZero();
    }
    // What is not given the thread, such as arithmetic, cannot suspend or end it.
    return call->getCalledFunction() != nullptr ||
           !llvm::is_contained(call->args(), call->getFunction()->getArg(0)) || has_stand_in(*call);
  };
  return llvm::all_of(functions,
                      [&](llvm::Function *each) { return llvm::all_of(calls_in(*each), suits); });
}

llvm::Function *make_thread_body(jit &engine, llvm::Function &kernel, const loop_shape &shape) {
  return body_builder(*kernel.getParent(), shape).build(engine, kernel);
}

} // namespace ptxrt::cpu::lower::loops
