// elect.sync picks the lowest lane of those that take part.
#include "cpu/exec/services.hpp"
#include "cpu/lower/step.hpp"

namespace ptxrt::cpu::lower {
namespace {

void elect(step &s) {
  builder &ir = s.ir;
  s.require_one_of({".sync"});
  const ptx::operand &results = s.operands[0];
  if (results.form != ptx::operand::kind::pair || is_sink(results.items[1])) {
    s.fail("its results must be a register or _, and a predicate");
  }
  const value present = ir.call(services::warp_collective, s.function.thread,
                                services::collective::ballot, s.in(1, ptx::u32), 1, s.line());
  const value leader =
      ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, ir.resize(present, 32), ir.getFalse());
  s.out_pair(leader, ptx::b32,
             ir.CreateICmpEQ(leader, ir.fixed(ir.get(s.function.thread, &thread_state::lane))));
}

} // namespace

std::span<const rule> election_rules() {
  static constexpr auto rules = std::to_array<rule>({{"elect", "", 2, 2, elect}});
  return rules;
}

} // namespace ptxrt::cpu::lower
