#include "cpu/check/report.hpp"

#include "cpu/exec/faults.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::check {

std::string describe_shared(const launch &work, uint64_t offset) {
  const shared_layout &layout = work.code().shared;
  const uint32_t dynamic = work.common_state().dynamic_shared_size;
  const shared_layout::variable *nearest = nullptr;
  for (const shared_layout::variable &each : layout.statics) {
    if (nearest == nullptr || offset + shared_layout::redzone / 2 >= each.offset) {
      nearest = &each;
    }
  }
  const auto from = [&](uint32_t start) { return static_cast<int32_t>(offset - start); };
  if (nearest == nullptr ||
      (dynamic != 0 && from(layout.dynamic_offset - shared_layout::redzone / 2) >= 0) ||
      from(layout.dynamic_offset) == 0) {
    return fmt::format("at offset {} of {} bytes of dynamic shared memory",
                       from(layout.dynamic_offset), dynamic);
  }
  return fmt::format("at offset {} of the {}-byte shared variable '{}'", from(nearest->offset),
                     nearest->size, demangled_name(nearest->name));
}

std::string describe_stack(const fiber &thread, uint32_t line) {
  return describe_stack(thread.owner->launch().code(),
                        describe_thread(thread.block->block_idx, thread.thread_idx),
                        thread.call_stack(line));
}

} // namespace ptxrt::cpu::check
