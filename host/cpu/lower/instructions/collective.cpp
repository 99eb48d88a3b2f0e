// Barriers and warp collectives.
#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

using services::collective;

value initialised_operand(instruction_lowering &op, value operand) {
  return require_initialised(op, operand, instrumentation::use::collective);
}

/// The mask is always the last operand.
value take_mask(instruction_lowering &op) {
  op.require_one_of({".sync"});
  return initialised_operand(op, op.in(op.operands.size() - 1, ptx::u32));
}

value active_lanes(instruction_lowering &op) {
  // Lanes that have skipped a volatile access must first wait for those that make it.
  op.function.mark_effect(memory_effect::plain_store);
  return op.call_service(services::active_mask, op.line(), op.offset());
}

/// Before sm_70, shfl and vote may have only `count` operands, and then involve the active lanes.
value take_optional_mask(instruction_lowering &op, size_t count) {
  const bool may_omit = op.module.outline.architecture < 70 || op.module.outline.version < 64;
  if (may_omit && op.operands.size() == count) {
    return active_lanes(op);
  }
  op.require_operands(count + 1);
  return take_mask(op);
}

value call_collective(instruction_lowering &op, collective operation, value mask,
                      value contribution) {
  builder &ir = op.ir;
  const value thread = op.function.thread;
  const value operand = ir.resize(contribution, 64);
  const bool checks = op.module.mode.check && operation != collective::sync;
  if (checks) {
    ir.store(thread, &thread_state::operand_shadow, get_shadow(ir, operand));
  }
  const value result =
      ir.call(services::warp_collective, thread, operation, mask, operand, op.line());
  return checks ? with_shadow(ir, result, ir.load(thread, &thread_state::result_shadow)) : result;
}

void out_with_predicate(instruction_lowering &op, value both, ptx::type as) {
  op.out_pair(op.ir.resize(both, 32), as, op.ir.CreateIsNotNull(op.ir.part(both, 1, 32)));
}

void shuffle(instruction_lowering &op) {
  builder &ir = op.ir;
  const value mask = take_optional_mask(op, 4);
  if (is_sink(op.operands[0])) {
    op.fail("its result cannot be discarded");
  }
  constexpr std::array modes = {collective::shuffle_up, collective::shuffle_down,
                                collective::shuffle_butterfly, collective::shuffle_index};
  const value control = ir.CreateOr(ir.CreateAnd(op.in(2), 31), ir.CreateShl(op.in(3), 8));
  const value packed = ir.concat({op.in(1), control});
  out_with_predicate(op,
                     call_collective(op,
                                     modes[op.require_one_of({".up", ".down", ".bfly", ".idx"})],
                                     mask, packed),
                     ptx::b32);
}

void vote(instruction_lowering &op) {
  const value mask = take_optional_mask(op, 2);
  constexpr std::array modes = {collective::ballot, collective::vote_all, collective::vote_any,
                                collective::vote_uniform};
  const size_t mode = op.type == ptx::pred ? 1 + op.require_one_of({".all", ".any", ".uni"})
                                           : op.require_one_of({".ballot"});
  op.out(op.ir.resize(call_collective(op, modes[mode], mask, op.in(1, ptx::pred)), op.type.width));
}

void elect(instruction_lowering &op) {
  builder &ir = op.ir;
  const value mask = take_mask(op);
  const ptx::operand &results = op.operands[0];
  if (results.form != ptx::operand::kind::pair || is_sink(results.items[1])) {
    op.fail("its results must be a register or _, and a predicate");
  }
  const value leader = ir.resize(call_collective(op, collective::elect, mask, ir.getInt32(0)), 32);
  op.out_pair(leader, ptx::b32,
              ir.CreateICmpEQ(leader, ir.load_invariant(op.function.thread, &thread_state::lane)));
}

void match(instruction_lowering &op) {
  const value mask = take_mask(op);
  if (op.require_one_of({".any", ".all"}) == 0) {
    op.out(op.ir.resize(call_collective(op, collective::match_any, mask, op.in(1)), 32), ptx::u32);
  } else {
    out_with_predicate(op, call_collective(op, collective::match_all, mask, op.in(1)), ptx::u32);
  }
}

void reduce(instruction_lowering &op) {
  using enum collective;
  const value mask = take_mask(op);
  const bool is_signed = op.type.is_signed();
  const collective operation =
      op.type.is_integer()
          ? std::array{sum, is_signed ? min_signed : min_unsigned,
                       is_signed ? max_signed
                                 : max_unsigned}[op.require_one_of({".add", ".min", ".max"})]
          : std::array{bit_and, bit_or, bit_xor}[op.require_one_of({".and", ".or", ".xor"})];
  op.out(op.ir.resize(call_collective(op, operation, mask, op.in(1, ptx::u32)), 32), ptx::u32);
}

// A barrier's number and count are checked here if they are constants, and otherwise when it runs.

value barrier_number(instruction_lowering &op, size_t index) {
  if (op.operands[index].is_constant() && op.operands[index].value >= limits::barriers) {
    op.fail("there are {} barriers", limits::barriers);
  }
  return initialised_operand(op, op.in(index, ptx::u32));
}

/// Reads the optional count at `index`, before `trailing` operands. Zero means the whole block.
value thread_count(instruction_lowering &op, size_t index, size_t trailing) {
  if (index + trailing >= op.operands.size()) {
    return op.ir.getInt32(0);
  }
  if (op.operands[index].is_constant() && op.operands[index].value % 32 != 0) {
    op.fail("its count of threads must be a multiple of 32");
  }
  return initialised_operand(op, op.in(index, ptx::u32));
}

/// `bar` is always aligned, and `barrier` may be.
template <bool MayAlign> bool take_alignment(instruction_lowering &op) {
  op.take(".cta");
  return !MayAlign || op.take(".aligned");
}

template <bool MayAlign> void barrier(instruction_lowering &op) {
  if (!MayAlign && op.take(".warp")) {
    const value mask = take_mask(op);
    op.require_operands(1);
    call_collective(op, collective::sync, mask, op.ir.getInt32(0));
    return;
  }
  const bool is_aligned = take_alignment<MayAlign>(op);
  if (op.require_one_of({".sync", ".arrive"}) == 0) {
    op.function.mark_effect(memory_effect::barrier);
    op.call_service(services::barrier_sync, barrier_number(op, 0), thread_count(op, 1, 0), 0,
                    op.line(), is_aligned);
  } else {
    op.require_operands(2);
    if (op.operands[1].is_constant() && op.operands[1].value == 0) {
      op.fail("its count of threads cannot be zero");
    }
    op.call_service(services::barrier_arrive, barrier_number(op, 0), thread_count(op, 1, 0),
                    op.line(), is_aligned);
  }
}

template <bool MayAlign> void reducing_barrier(instruction_lowering &op) {
  builder &ir = op.ir;
  const bool is_aligned = take_alignment<MayAlign>(op);
  op.require_one_of({".red"});
  const value both = ir.call(
      services::barrier_sync, op.function.thread, barrier_number(op, 1), thread_count(op, 2, 1),
      ir.resize(initialised_operand(op, op.in(op.operands.size() - 1, ptx::pred)), 32), op.line(),
      is_aligned);
  const value votes = ir.resize(both, 32);
  if (op.type == ptx::u32) {
    op.require_one_of({".popc"});
    op.out(votes);
  } else {
    op.out(op.require_one_of({".and", ".or"}) == 0 ? ir.CreateICmpEQ(votes, ir.part(both, 1, 32))
                                                   : ir.CreateIsNotNull(votes));
  }
}

const table<rule> collective_rules = {
    {"bar", "", 1, 2, barrier<false>},
    {"barrier", "", 1, 2, barrier<true>},
    {"bar", ".u32.pred", 3, 4, reducing_barrier<false>},
    {"barrier", ".u32.pred", 3, 4, reducing_barrier<true>},
    {"activemask", ".b32", 1, 1, [](auto &op) { op.out(active_lanes(op)); }},
    {"shfl", ".b32", 4, 5, shuffle},
    {"vote", ".pred.b32", 2, 3, vote},
    {"elect", "", 2, 2, elect},
    {"match", ".b32.b64", 3, 3, match},
    {"redux", ".b32.u32.s32", 3, 3, reduce},
};

const table<requirement> collective_requirements = {
    {"shfl|vote .sync", 30, 60}, {"bar.warp|barrier", 30, 60},
    {"bar|barrier .cta", 0, 78}, {"match", 70, 60},
    {"activemask", 30, 62},      {"redux", 80, 70},
    {"elect", 90, 80},           {"shfl", 30, 30},
};

} // namespace
} // namespace ptxrt::cpu::lower
