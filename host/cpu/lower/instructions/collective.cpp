// Barriers and warp collectives.
#include "cpu/abi/limits.hpp"
#include "cpu/abi/modes.hpp"
#include "cpu/abi/services.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/passes/convergence.hpp"

namespace ptxrt::cpu::lower {
namespace {

using services::collective;

value steer_by(step &s, value operand) {
  return require_written(s, operand, watch::use::collective);
}

/// The mask is always the last operand.
value join(step &s, collective operation, value contribution) {
  builder &ir = s.ir;
  const value thread = s.function.thread;
  const value mask = steer_by(s, s.in(s.operands.size() - 1, ptx::u32));
  const value operand = ir.resize(contribution, 64);
  const bool checks = modes::get().check && operation != collective::sync;
  if (checks) {
    ir.set(thread, &thread_state::unwritten_operand, unwritten_bits(ir, operand));
  }
  const value result =
      ir.call(services::warp_collective, thread, operation, mask, operand, s.line());
  return checks ? with_unwritten_bits(ir, result, ir.get(thread, &thread_state::unwritten_result))
                : result;
}

void out_with_predicate(step &s, value both, ptx::type as) {
  s.out_pair(s.ir.resize(both, 32), as, s.ir.CreateIsNotNull(s.ir.part(both, 1, 32)));
}

void shuffle(step &s) {
  builder &ir = s.ir;
  s.require_one_of({".sync"});
  if (is_sink(s.operands[0])) {
    s.fail("its result cannot be discarded");
  }
  constexpr std::array modes = {collective::shuffle_up, collective::shuffle_down,
                                collective::shuffle_butterfly, collective::shuffle_index};
  const value control = ir.CreateOr(ir.CreateAnd(s.in(2), 31), ir.CreateShl(s.in(3), 8));
  const value packed = ir.join({s.in(1), control});
  out_with_predicate(s, join(s, modes[s.require_one_of({".up", ".down", ".bfly", ".idx"})], packed),
                     ptx::b32);
}

void vote(step &s) {
  s.require_one_of({".sync"});
  constexpr std::array modes = {collective::ballot, collective::vote_all, collective::vote_any,
                                collective::vote_uniform};
  const size_t mode = s.type == ptx::pred ? 1 + s.require_one_of({".all", ".any", ".uni"})
                                          : s.require_one_of({".ballot"});
  s.out(s.ir.resize(join(s, modes[mode], s.in(1, ptx::pred)), s.type.width));
}

void elect(step &s) {
  builder &ir = s.ir;
  s.require_one_of({".sync"});
  const ptx::operand &results = s.operands[0];
  if (results.form != ptx::operand::kind::pair || is_sink(results.items[1])) {
    s.fail("its results must be a register or _, and a predicate");
  }
  const value leader = ir.resize(join(s, collective::elect, ir.getInt32(0)), 32);
  s.out_pair(leader, ptx::b32,
             ir.CreateICmpEQ(leader, ir.fixed(ir.get(s.function.thread, &thread_state::lane))));
}

void match(step &s) {
  s.require_one_of({".sync"});
  if (s.require_one_of({".any", ".all"}) == 0) {
    s.out(s.ir.resize(join(s, collective::match_any, s.in(1)), 32), ptx::u32);
  } else {
    out_with_predicate(s, join(s, collective::match_all, s.in(1)), ptx::u32);
  }
}

void reduce(step &s) {
  using enum collective;
  s.require_one_of({".sync"});
  const bool is_signed = s.type.is_signed();
  const collective operation =
      s.type.is_integer()
          ? std::array{sum, is_signed ? min_signed : min_unsigned,
                       is_signed ? max_signed
                                 : max_unsigned}[s.require_one_of({".add", ".min", ".max"})]
          : std::array{bit_and, bit_or, bit_xor}[s.require_one_of({".and", ".or", ".xor"})];
  s.out(s.ir.resize(join(s, operation, s.in(1, ptx::u32)), 32), ptx::u32);
}

void active_mask(step &s) {
  // So that lanes which have skipped a volatile access wait for those that make it.
  mark_effect(s.function, memory_effect::plain_store);
  s.out(s.ir.call(services::active_mask, s.function.thread, s.line()));
}

// A barrier's number and count are checked here if they are constants, and otherwise when it runs.

value barrier_number(step &s, size_t index) {
  if (s.operands[index].is_constant() && s.operands[index].value >= limits::barriers) {
    s.fail("there are {} barriers", limits::barriers);
  }
  return steer_by(s, s.in(index, ptx::u32));
}

/// Operand `index` if it is there and is not the last `trailing`, and otherwise the whole block.
value thread_count(step &s, size_t index, size_t trailing) {
  if (index + trailing >= s.operands.size()) {
    return s.ir.getInt32(0);
  }
  if (s.operands[index].is_constant() && s.operands[index].value % 32 != 0) {
    s.fail("its count of threads must be a multiple of 32");
  }
  return steer_by(s, s.in(index, ptx::u32));
}

/// `bar` is always aligned, and `barrier` may be.
template <bool MayAlign> bool take_alignment(step &s) {
  s.take(".cta");
  return !MayAlign || s.take(".aligned");
}

template <bool MayAlign> void barrier(step &s) {
  if (!MayAlign && s.take(".warp")) {
    s.require_one_of({".sync"});
    s.require_operands(1);
    join(s, collective::sync, s.ir.getInt32(0));
    return;
  }
  const bool is_aligned = take_alignment<MayAlign>(s);
  if (s.require_one_of({".sync", ".arrive"}) == 0) {
    mark_effect(s.function, memory_effect::barrier);
    s.ir.call(services::barrier_sync, s.function.thread, barrier_number(s, 0),
              thread_count(s, 1, 0), 0, s.line(), is_aligned);
  } else {
    s.require_operands(2);
    if (s.operands[1].is_constant() && s.operands[1].value == 0) {
      s.fail("its count of threads cannot be zero");
    }
    s.ir.call(services::barrier_arrive, s.function.thread, barrier_number(s, 0),
              thread_count(s, 1, 0), s.line(), is_aligned);
  }
}

template <bool MayAlign> void reducing_barrier(step &s) {
  builder &ir = s.ir;
  const bool is_aligned = take_alignment<MayAlign>(s);
  s.require_one_of({".red"});
  const value both = ir.call(
      services::barrier_sync, s.function.thread, barrier_number(s, 1), thread_count(s, 2, 1),
      ir.resize(steer_by(s, s.in(s.operands.size() - 1, ptx::pred)), 32), s.line(), is_aligned);
  const value votes = ir.resize(both, 32);
  if (s.type == ptx::u32) {
    s.require_one_of({".popc"});
    s.out(votes);
  } else {
    s.out(s.require_one_of({".and", ".or"}) == 0 ? ir.CreateICmpEQ(votes, ir.part(both, 1, 32))
                                                 : ir.CreateIsNotNull(votes));
  }
}

} // namespace

std::span<const rule> collective_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"bar", "", 1, 2, barrier<false>},
      {"barrier", "", 1, 2, barrier<true>},
      {"bar", ".u32.pred", 3, 4, reducing_barrier<false>},
      {"barrier", ".u32.pred", 3, 4, reducing_barrier<true>},
      {"activemask", ".b32", 1, 1, active_mask},
      {"shfl", ".b32", 5, 5, shuffle},
      {"vote", ".pred.b32", 3, 3, vote},
      {"elect", "", 2, 2, elect},
      {"match", ".b32.b64", 3, 3, match},
      {"redux", ".b32.u32.s32", 3, 3, reduce},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
