// mbarrier. An arrival is an atomic that releases, and a successful wait is a load that acquires.
#include "cpu/lower/instructions/mbarrier.hpp"

#include "cpu/abi/mbarrier.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/core/memory_access.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr uint32_t mbarrier_size = sizeof(uint64_t);

value bit(builder &ir, value word, unsigned position) { return ir.part(word, position, 1); }

value require_valid(instruction_lowering &op, value word) {
  op.function.fail_if(
      initialised_condition(op, op.ir.CreateNot(bit(op.ir, word, mbarrier::valid_bit))),
      services::fault::mbarrier, op.line());
  return word;
}

/// The state space of an mbarrier's address: shared, or else generic.
ptx::space take_shared(instruction_lowering &op) {
  return op.take_one_of({".shared", ".shared::cta"}) ? ptx::space::shared : ptx::space::generic;
}

/// What one instruction does to an mbarrier. Each value has 32 bits, and null stands for zero.
struct mbarrier_change {
  value arrivals = nullptr; ///< Negative to expect more in this phase.
  value drops = nullptr;
  value bytes = nullptr;
  bool may_complete = true;
  memory_order order = memory_order::release;
};

/// Returns the state before the change. Misuse ends the kernel.
value change_mbarrier(instruction_lowering &op, const ptx::operand &address, ptx::space where,
                      const mbarrier_change &change) {
  const auto or_zero = [&](value given) { return given != nullptr ? given : op.ir.getInt32(0); };
  value old = nullptr;
  access_memory(
      op, address, mbarrier_size,
      {where, access_kind::reduction, memory_scope::block, change.order}, [&](value memory) {
        old = op.ir.call(mbarrier::update, memory, or_zero(change.arrivals), or_zero(change.drops),
                         or_zero(change.bytes), change.may_complete);
        return nullptr;
      });
  return require_valid(op, old);
}

/// An order and a scope come together. Returns whether the order is .relaxed.
bool take_relaxed(instruction_lowering &op, std::string_view other) {
  const std::optional<size_t> order = op.take_one_of({".relaxed", other});
  if (order) {
    op.require_one_of({".cta", ".cluster"});
  }
  return order == 0;
}

/// For init and inval. Only they check for shared memory, so none is ever valid elsewhere.
void store(instruction_lowering &op, value word, memory_order order) {
  const ptx::space where = take_shared(op);
  if (where == ptx::space::generic) {
    const value address = initialised_address(op, address_in(op, op.operands[0], where));
    op.function.fail_if(op.ir.CreateNot(is_in_shared(op.ir, address)),
                        services::fault::mbarrier_space, op.line());
  }
  access_memory(op, op.operands[0], mbarrier_size,
                {where, access_kind::store, memory_scope::block, order}, [&](value memory) {
                  op.ir.CreateStore(word, memory);
                  return nullptr;
                });
}

void initialize(instruction_lowering &op) {
  store(op, require_valid(op, op.ir.call(mbarrier::initial, op.in(1, ptx::u32))),
        memory_order::weak);
}

/// The store is relaxed: libcu++ invalidates without a warp sync after other lanes' last wait.
void invalidate(instruction_lowering &op) { store(op, op.ir.getInt64(0), memory_order::relaxed); }

template <bool Drops> void arrive(instruction_lowering &op) {
  const std::optional<size_t> form = op.take_one_of({".noComplete", ".expect_tx"});
  if (form) {
    op.require_operands(3);
  } else if (op.operands.size() == 3) {
    op.require_architecture(90);
    op.require_version(78);
  }
  mbarrier_change change = {.arrivals = op.operands.size() == 3 && form != 1
                                            ? op.in_range(2, 1, mbarrier::max_count)
                                            : op.ir.getInt32(1),
                            .bytes = form == 1 ? op.in(2, ptx::u32) : nullptr,
                            .may_complete = form != 0};
  change.drops = Drops ? change.arrivals : nullptr;
  if (form == 0) {
    if (op.take(".release")) {
      op.require_one_of({".cta"});
    }
  } else if (take_relaxed(op, ".release")) {
    change.order = memory_order::relaxed;
  }
  if (!Drops && is_sink(op.operands[0])) {
    op.require_version(71);
  }
  const bool may_be_remote = is_sink(op.operands[0]) && form != 0 && op.take(".shared::cluster");
  op.write(op.operands[0],
           change_mbarrier(op, op.operands[1], may_be_remote ? ptx::space::shared : take_shared(op),
                           change),
           ptx::u64);
}

/// Completes the thread's copies at once. Without .noinc, the barrier first expects one more
/// arrival, which cancels this one.
void arrive_after_copies(instruction_lowering &op) {
  op.require_one_of({".mbarrier"});
  op.require_one_of({".arrive"});
  op.call_service(services::commit_copies);
  op.call_service(services::await_copies, 0);
  change_mbarrier(op, op.operands[0], take_shared(op),
                  {.arrivals = op.ir.getInt32(op.take(".noinc") ? 1 : 0)});
}

template <bool Completes> void count_bytes(instruction_lowering &op) {
  take_relaxed(op, ".relaxed");
  const value bytes = op.in(1, ptx::u32);
  change_mbarrier(
      op, op.operands[0], op.take(".shared::cluster") ? ptx::space::shared : take_shared(op),
      {.bytes = Completes ? op.ir.CreateNeg(bytes) : bytes, .order = memory_order::relaxed});
}

/// try_wait may give up at any time, and does so at once. The loop around it lets others run.
void wait(instruction_lowering &op) {
  builder &ir = op.ir;
  const value parity = op.take(".parity") ? bit(ir, op.in_range(2, 0, 1), 0)
                                          : bit(ir, op.in(2, ptx::u64), mbarrier::parity_bit);
  if (op.operands.size() == 4) {
    op.in(3, ptx::u32);
  }
  const bool is_relaxed = take_relaxed(op, ".acquire");
  const ptx::space where = take_shared(op);
  const auto load = [&](memory_order order) {
    llvm::LoadInst *word = nullptr;
    access_memory(op, op.operands[1], mbarrier_size,
                  {where, access_kind::load, memory_scope::block, order}, [&](value memory) {
                    word = ir.CreateLoad(ir.getInt64Ty(), memory);
                    word->setAtomic(llvm::AtomicOrdering::Acquire);
                    return nullptr;
                  });
    return word;
  };
  const value word = require_valid(op, load(memory_order::relaxed));
  const value is_over = ir.CreateXor(bit(ir, word, mbarrier::parity_bit), parity);
  if (!is_relaxed) {
    ir.if_then(initialised_condition(op, is_over), [&] { load(memory_order::acquire); });
  }
  op.out(is_over, ptx::pred);
}

void pending_count(instruction_lowering &op) {
  op.out(op.ir.resize(op.ir.CreateAnd(op.in(1, ptx::u64), mbarrier::max_count), 32), ptx::u32);
}

const table<rule> mbarrier_rules = {
    {"mbarrier.init", ".b64", 2, 2, initialize},
    {"mbarrier.inval", ".b64", 1, 1, invalidate},
    {"mbarrier.arrive", ".b64", 2, 3, arrive<false>},
    {"mbarrier.arrive_drop", ".b64", 2, 3, arrive<true>},
    {"mbarrier.expect_tx", ".b64", 2, 2, count_bytes<false>},
    {"mbarrier.complete_tx", ".b64", 2, 2, count_bytes<true>},
    {"mbarrier.test_wait", ".b64", 3, 3, wait},
    {"mbarrier.try_wait", ".b64", 3, 4, wait},
    {"mbarrier.pending_count", ".b64", 2, 2, pending_count},
    {"cp.async", ".b64", 1, 1, arrive_after_copies},
};

const table<requirement> mbarrier_requirements = {
    {"mbarrier", 80, 70},
    {"mbarrier .parity", 80, 71},
    {"mbarrier .try_wait", 90, 78},
    {"mbarrier .release|.acquire", 80, 80},
    {"mbarrier .expect_tx|.complete_tx|.cluster|.shared::cluster", 90, 80},
    {"mbarrier .arrive|.arrive_drop|.test_wait|.try_wait .relaxed", 90, 86},
};

} // namespace

void complete_bytes(instruction_lowering &op, const ptx::operand &address, ptx::space where,
                    value bytes) {
  change_mbarrier(op, address, where, {.bytes = op.ir.CreateNeg(bytes)});
}

} // namespace ptxrt::cpu::lower
