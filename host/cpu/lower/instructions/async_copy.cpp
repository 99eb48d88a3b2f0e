// cp.async, from global to shared memory. cp.async.mbarrier.arrive is in mbarrier.cpp.
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/bulk_copy.hpp"
#include "cpu/lower/instructions/table.hpp"

namespace ptxrt::cpu::lower {
namespace {

value generic_address(instruction_lowering &op, size_t index, uint32_t size, access_mode mode) {
  const value address = resolve_memory(op, op.operands[index], size, mode).address;
  return op.ir.CreateAdd(initialised_address(op, address),
                         op.ir.getInt64(generic_base(op, mode.where)));
}

/// The optional operand is a count of bytes, or a predicate that says to ignore the source.
value source_size(instruction_lowering &op, uint32_t size) {
  const variable *named = op.find_register(op.operands[3]);
  if (named != nullptr && named->declared.element == ptx::pred) {
    op.require_version(75);
    return op.ir.CreateSelect(op.in(3, ptx::pred), op.ir.getInt32(0), op.ir.getInt32(size));
  }
  return op.in_range(3, 0, size);
}

void start_copy(instruction_lowering &op) {
  const bool skips_l1 = op.require_one_of({".ca", ".cg"}) == 1;
  op.require_one_of({".shared", ".shared::cta"});
  op.require_one_of({".global"});
  op.take_one_of({".L2::64B", ".L2::128B", ".L2::256B"});
  const bool has_policy = op.take(".L2::cache_hint");
  const size_t count = std::clamp<size_t>(op.operands.size() - (has_policy ? 1 : 0), 3, 4);
  op.require_operands(count + (has_policy ? 1 : 0));
  if (has_policy) {
    op.in(count, ptx::u64);
  }
  const uint32_t size = op.constant(2, 4, 16);
  if (size != 16 && (skips_l1 || (size != 4 && size != 8))) {
    op.fail("it copies {}16 bytes", skips_l1 ? "" : "4, 8 or ");
  }
  const value to = generic_address(op, 0, size, {ptx::space::shared, access_kind::store});
  const value from = generic_address(op, 1, size, {ptx::space::global, access_kind::load});
  const value taken =
      count == 3 ? op.ir.getInt32(size) : initialised_address(op, source_size(op, size));
  op.call_service(services::start_copy, to, from, size, taken, op.line());
}

void async_copy(instruction_lowering &op) {
  if (op.take(".bulk")) {
    bulk_copy(op);
  } else if (op.take(".commit_group")) {
    op.require_operands(0);
    op.call_service(services::commit_copies);
  } else if (op.take(".wait_all")) {
    op.require_operands(0);
    op.call_service(services::commit_copies);
    op.call_service(services::await_copies, 0);
  } else if (op.take(".wait_group")) {
    op.require_operands(1);
    op.call_service(services::await_copies, op.constant(0, 0, INT32_MAX));
  } else {
    start_copy(op);
  }
}

const table<rule> async_copy_rules = {
    {"cp.async", "", 0, 6, async_copy},
};

const table<requirement> async_copy_requirements = {
    {"cp.async", 80, 70},
};

} // namespace
} // namespace ptxrt::cpu::lower
