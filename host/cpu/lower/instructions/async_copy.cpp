// cp.async, from global to shared memory.
#include "cpu/abi/services.hpp"
#include "cpu/lower/core/address.hpp"
#include "cpu/lower/core/instrumentation.hpp"
#include "cpu/lower/instructions/mbarrier.hpp"

namespace ptxrt::cpu::lower {
namespace {

value generic_address(step &s, size_t index, uint32_t size, access_mode mode) {
  const value address = resolve_memory(s, s.operands[index], size, mode).address;
  return s.ir.CreateAdd(address_by(s, address), s.ir.getInt64(generic_base(s, mode.where)));
}

/// The optional operand is a count of bytes, or a predicate that means none.
value source_size(step &s, uint32_t size) {
  const variable *named = s.find_register(s.operands[3]);
  if (named != nullptr && named->declared.element == ptx::pred) {
    s.require_version(75);
    return s.ir.CreateSelect(s.in(3, ptx::pred), s.ir.getInt32(0), s.ir.getInt32(size));
  }
  if (s.operands[3].is_constant()) {
    s.constant(3, 0, size);
  }
  return s.in(3, ptx::u32);
}

void start(step &s) {
  const bool skips_l1 = s.require_one_of({".ca", ".cg"}) == 1;
  s.require_one_of({".shared", ".shared::cta"});
  s.require_one_of({".global"});
  s.take_one_of({".L2::64B", ".L2::128B", ".L2::256B"});
  const bool has_policy = s.take(".L2::cache_hint");
  const size_t count = std::clamp<size_t>(s.operands.size() - (has_policy ? 1 : 0), 3, 4);
  s.require_operands(count + (has_policy ? 1 : 0));
  if (has_policy) {
    s.in(count, ptx::u64);
  }
  const uint32_t size = s.constant(2, 4, 16);
  if (size != 16 && (skips_l1 || (size != 4 && size != 8))) {
    s.fail("it copies {}16 bytes", skips_l1 ? "" : "4, 8 or ");
  }
  const value to = generic_address(s, 0, size, {ptx::space::shared, access_kind::store});
  const value from = generic_address(s, 1, size, {ptx::space::global, access_kind::load});
  const value taken = count == 3 ? s.ir.getInt32(size) : address_by(s, source_size(s, size));
  s.ir.call(services::start_copy, s.function.thread, to, from, size, taken, s.line());
}

void commit(step &s) { s.ir.call(services::commit_copies, s.function.thread); }

void wait_all(step &s) {
  commit(s);
  s.ir.call(services::await_copies, s.function.thread, 0);
}

/// The copies end now. Without .noinc the barrier first awaits one more arrival, which cancels out.
void arrive(step &s) {
  s.require_one_of({".mbarrier"});
  s.require_one_of({".arrive"});
  wait_all(s);
  change_mbarrier(s, s.operands[0], take_shared(s),
                  {.arrivals = s.ir.getInt32(s.take(".noinc") ? 1 : 0)});
}

void without_type(step &s) {
  if (s.take(".commit_group")) {
    s.require_operands(0);
    commit(s);
  } else if (s.take(".wait_all")) {
    s.require_operands(0);
    wait_all(s);
  } else if (s.take(".wait_group")) {
    s.require_operands(1);
    s.ir.call(services::await_copies, s.function.thread, s.constant(0, 0, INT32_MAX));
  } else {
    start(s);
  }
}

} // namespace

std::span<const rule> async_copy_rules() {
  static constexpr auto rules = std::to_array<rule>({
      {"cp.async", "", 0, 5, without_type},
      {"cp.async", ".b64", 1, 1, arrive},
  });
  return rules;
}

} // namespace ptxrt::cpu::lower
