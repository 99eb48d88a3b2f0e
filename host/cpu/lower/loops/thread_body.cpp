// Inlines a kernel and its callees into one function, which sets up its thread's state itself.
#include "cpu/lower/loops/loops.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace ptxrt::cpu::lower::loops {
namespace {

/// Longer kernels are left to the fibers, as the passes that follow are not linear.
constexpr size_t max_inlined_instructions = 8000;

bool inline_everything(llvm::CallInst &first) {
  size_t size = 0;
  for (std::vector<llvm::CallBase *> worklist = {&first}; !worklist.empty();) {
    llvm::CallBase *call = worklist.back();
    worklist.pop_back();
    const llvm::Function *callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) {
      continue;
    }
    size += callee->getInstructionCount();
    llvm::InlineFunctionInfo inlined;
    if (size > max_inlined_instructions ||
        !llvm::InlineFunction(*call, inlined, false, nullptr, false).isSuccess()) {
      return false;
    }
    llvm::append_range(worklist, inlined.InlinedCallSites);
  }
  return true;
}

class body_builder {
public:
  body_builder(llvm::Module &unit, const loop_shape &shape)
      : unit_(unit), shape_(shape), ir_(unit.getContext()) {}

  thread_body build(llvm::Function &kernel) {
    llvm::Type *pointer = ir_.getPtrTy();
    auto *body = llvm::Function::Create(
        llvm::FunctionType::get(ir_.getInt32Ty(), {pointer, pointer, pointer, ir_.getInt32Ty()},
                                false),
        llvm::Function::ExternalLinkage, "loops.body", unit_);
    body->setDoesNotThrow();
    state_ = body->getArg(state_argument);
    thread_id_ = body->getArg(thread_argument);
    const llvm::ConstantRange numbers({32, 0}, {32, shape_.common.block_dim.volume()});
    body->addParamAttr(thread_argument,
                       llvm::Attribute::get(ir_.getContext(), llvm::Attribute::Range, numbers));

    ir_.SetInsertPoint(llvm::BasicBlock::Create(ir_.getContext(), "", body));
    make_block_state();
    make_thread_state();
    llvm::CallInst *start =
        ir_.CreateCall(&kernel, {thread_, llvm::ConstantPointerNull::get(ir_.getPtrTy())});
    ir_.CreateRet(ir_.getInt32(0));
    return {inline_everything(*start) ? body : nullptr, thread_};
  }

private:
  value allocate(size_t bytes) {
    llvm::AllocaInst *memory = ir_.CreateAlloca(llvm::ArrayType::get(ir_.getInt8Ty(), bytes));
    memory->setAlignment(llvm::Align(frame_alignment));
    return memory;
  }

  void set_axes(value to, value x, value y, value z) {
    ir_.store(to, &dim3::x, x);
    ir_.store(to, &dim3::y, y);
    ir_.store(to, &dim3::z, z);
  }

  /// Makes a copy of the block's state, with constants for what the shape fixes.
  void make_block_state() {
    const block_state &common = shape_.common;
    block_ = allocate(sizeof(block_state));
    ir_.CreateMemCpy(block_, {}, state_, {}, sizeof(block_state));
    set_axes(ir_.field(block_, &block_state::block_dim), ir_.getInt32(common.block_dim.x),
             ir_.getInt32(common.block_dim.y), ir_.getInt32(common.block_dim.z));
    ir_.store(block_, &block_state::local_limit, ir_.getInt32(common.local_limit));
    ir_.store(block_, &block_state::parameter_size, ir_.getInt32(common.parameter_size));
    if (!shape_.has_dynamic_shared) {
      ir_.store(block_, &block_state::shared_size, ir_.getInt32(common.shared_size));
    }
    llvm::Constant *addresses = llvm::ConstantDataArray::get(
        ir_.getContext(),
        llvm::ArrayRef(shape_.shared_addresses.data(), shape_.shared_addresses.size()));
    ir_.store(block_, &block_state::shared_addresses,
              new llvm::GlobalVariable(unit_, addresses->getType(), true,
                                       llvm::GlobalValue::PrivateLinkage, addresses));

    // Copy these as pointers. `sroa` would otherwise copy them as integers.
    ir_.store(block_, &block_state::parameters, ir_.load(state_, &block_state::parameters));
    ir_.store(block_, &block_state::shared, ir_.load(state_, &block_state::shared));
    ir_.store(block_, &block_state::regions, ir_.load(state_, &block_state::regions));
  }

  void make_thread_state() {
    const dim3 extent = shape_.common.block_dim;
    thread_ = allocate(sizeof(thread_state));
    ir_.CreateMemSet(thread_, ir_.getInt8(0), sizeof(thread_state), {});
    ir_.store(thread_, &thread_state::block, block_);
    const value row = ir_.CreateUDiv(thread_id_, ir_.getInt32(extent.x));
    set_axes(ir_.field(thread_, &thread_state::thread_idx),
             ir_.CreateURem(thread_id_, ir_.getInt32(extent.x)),
             ir_.CreateURem(row, ir_.getInt32(extent.y)),
             ir_.CreateUDiv(row, ir_.getInt32(extent.y)));
    ir_.store(thread_, &thread_state::lane, ir_.CreateAnd(thread_id_, 31));
    ir_.store(thread_, &thread_state::warp, ir_.CreateLShr(thread_id_, 5));
    ir_.store(thread_, &thread_state::local,
              ir_.CreatePtrAdd(ir_.load(state_, &loop_state::local),
                               ir_.CreateMul(ir_.resize(thread_id_, 64),
                                             ir_.getInt64(local_stride(shape_.common)))));
    // Nothing reads the lines, and no call can be deeper than the unit has functions.
    ir_.store(thread_, &thread_state::call_lines, allocate(unit_.size() * sizeof(uint32_t)));
    start_time_slice(ir_, thread_);
  }

  llvm::Module &unit_;
  const loop_shape &shape_;
  builder ir_;
  value state_ = nullptr;
  value thread_id_ = nullptr;
  value block_ = nullptr;
  value thread_ = nullptr;
};

} // namespace

thread_body make_thread_body(llvm::Function &kernel, const loop_shape &shape) {
  return body_builder(*kernel.getParent(), shape).build(kernel);
}

} // namespace ptxrt::cpu::lower::loops
