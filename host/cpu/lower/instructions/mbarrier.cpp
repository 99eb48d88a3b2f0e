// mbarrier: an arrival is an atomic that releases, and a wait that succeeds is a load that
// acquires.
#include "cpu/lower/instructions/mbarrier.hpp"

#include "cpu/abi/mbarrier.hpp"
#include "cpu/abi/services.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"

namespace ptxrt::cpu::lower {
namespace {

constexpr uint32_t size = sizeof(uint64_t);

value bit(builder &ir, value word, unsigned position) { return ir.part(word, position, 1); }

value checked(step &s, value word) {
  s.function.fail_when(decide_by(s, s.ir.CreateNot(bit(s.ir, word, mbarrier::valid_bit))),
                       services::fault::mbarrier, s.line());
  return word;
}

/// An order and a scope come together. Returns whether the order is .relaxed.
bool take_relaxed(step &s, std::string_view other) {
  const std::optional<size_t> order = s.take_one_of({".relaxed", other});
  if (order) {
    s.require_one_of({".cta", ".cluster"});
  }
  return order == 0;
}

/// No valid mbarrier gets outside shared memory, so the other instructions need no such test.
void store(step &s, value word, memory_order order) {
  const ptx::space where = take_shared(s);
  if (where == ptx::space::generic) {
    const value address = address_by(s, address_in(s, s.operands[0], where));
    s.function.fail_when(s.ir.CreateNot(is_in_shared(s.ir, address)),
                         services::fault::mbarrier_space, s.line());
  }
  access_memory(s, s.operands[0], size, {where, access_kind::store, memory_scope::block, order},
                [&](value memory) {
                  s.ir.CreateStore(word, memory);
                  return nullptr;
                });
}

value count_operand(step &s, size_t index) {
  if (s.operands[index].is_constant()) {
    s.constant(index, 1, mbarrier::most);
  }
  return s.in(index, ptx::u32);
}

void initialize(step &s) {
  store(s, checked(s, s.ir.call(mbarrier::initial, s.in(1, ptx::u32))), memory_order::weak);
}

/// libcu++ does this while other lanes may have left their last wait without a warp sync.
void invalidate(step &s) { store(s, s.ir.getInt64(0), memory_order::relaxed); }

template <bool Drops> void arrive(step &s) {
  const std::optional<size_t> form = s.take_one_of({".noComplete", ".expect_tx"});
  if (form) {
    s.require_operands(3);
  } else if (s.operands.size() == 3) {
    s.require_architecture(90);
    s.require_version(78);
  }
  mbarrier_change change = {.arrivals = s.operands.size() == 3 && form != 1 ? count_operand(s, 2)
                                                                            : s.ir.getInt32(1),
                            .bytes = form == 1 ? s.in(2, ptx::u32) : nullptr,
                            .may_complete = form != 0};
  change.drops = Drops ? change.arrivals : nullptr;
  if (form == 0) {
    if (s.take(".release")) {
      s.require_one_of({".cta"});
    }
  } else if (take_relaxed(s, ".release")) {
    change.order = memory_order::relaxed;
  }
  if (!Drops && is_sink(s.operands[0])) {
    s.require_version(71);
  }
  const bool may_be_remote = is_sink(s.operands[0]) && form != 0 && s.take(".shared::cluster");
  s.write(s.operands[0],
          change_mbarrier(s, s.operands[1], may_be_remote ? ptx::space::shared : take_shared(s),
                          change),
          ptx::u64);
}

template <bool Completes> void count_bytes(step &s) {
  take_relaxed(s, ".relaxed");
  const value bytes = s.in(1, ptx::u32);
  change_mbarrier(
      s, s.operands[0], s.take(".shared::cluster") ? ptx::space::shared : take_shared(s),
      {.bytes = Completes ? s.ir.CreateNeg(bytes) : bytes, .order = memory_order::relaxed});
}

/// try_wait may give up at any time, and does so at once. The loop around it lets others run.
void wait(step &s) {
  builder &ir = s.ir;
  const bool by_parity = s.take(".parity");
  if (by_parity && s.operands[2].is_constant()) {
    s.constant(2, 0, 1);
  }
  const value parity =
      by_parity ? bit(ir, s.in(2, ptx::u32), 0) : bit(ir, s.in(2, ptx::u64), mbarrier::parity_bit);
  if (s.operands.size() == 4) {
    s.in(3, ptx::u32);
  }
  const bool is_relaxed = take_relaxed(s, ".acquire");
  const ptx::space where = take_shared(s);
  const auto load = [&](memory_order order) {
    llvm::LoadInst *word = nullptr;
    access_memory(s, s.operands[1], size, {where, access_kind::load, memory_scope::block, order},
                  [&](value memory) {
                    word = ir.CreateLoad(ir.getInt64Ty(), memory);
                    word->setAtomic(llvm::AtomicOrdering::Acquire);
                    return nullptr;
                  });
    return word;
  };
  const value word = checked(s, load(memory_order::relaxed));
  const value is_over = ir.CreateXor(bit(ir, word, mbarrier::parity_bit), parity);
  if (!is_relaxed) {
    ir.when(decide_by(s, is_over), [&] { load(memory_order::acquire); });
  }
  s.out(is_over, ptx::pred);
}

void pending_count(step &s) {
  s.out(s.ir.resize(s.ir.CreateAnd(s.in(1, ptx::u64), mbarrier::most), 32), ptx::u32);
}

} // namespace

ptx::space take_shared(step &s) {
  return s.take_one_of({".shared", ".shared::cta"}) ? ptx::space::shared : ptx::space::generic;
}

value change_mbarrier(step &s, const ptx::operand &address, ptx::space where,
                      const mbarrier_change &change) {
  const auto or_zero = [&](value given) { return given != nullptr ? given : s.ir.getInt32(0); };
  value old = nullptr;
  access_memory(
      s, address, size, {where, access_kind::reduction, memory_scope::block, change.order},
      [&](value memory) {
        old = s.ir.call(mbarrier::update, memory, or_zero(change.arrivals), or_zero(change.drops),
                        or_zero(change.bytes), change.may_complete);
        return nullptr;
      });
  return checked(s, old);
}

std::span<const rule> mbarrier_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"mbarrier.init", ".b64", 2, 2, initialize},
      {"mbarrier.inval", ".b64", 1, 1, invalidate},
      {"mbarrier.arrive", ".b64", 2, 3, arrive<false>},
      {"mbarrier.arrive_drop", ".b64", 2, 3, arrive<true>},
      {"mbarrier.expect_tx", ".b64", 2, 2, count_bytes<false>},
      {"mbarrier.complete_tx", ".b64", 2, 2, count_bytes<true>},
      {"mbarrier.test_wait", ".b64", 3, 3, wait},
      {"mbarrier.try_wait", ".b64", 3, 4, wait},
      {"mbarrier.pending_count", ".b64", 2, 2, pending_count},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
