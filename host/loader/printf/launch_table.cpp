#include "loader/printf/launch_table.hpp"

#include "loader/program/names.hpp"
#include "ptx/text.hpp"

#include <atomic>
#include <fmt/core.h>

namespace ptxrt::loader {

std::string launch_table::announcing_kernels(const program &code, uint64_t base) {
  const std::scoped_lock lock(mutex_);
  std::vector<ptx::text_edit> edits;
  for (const ptx::function *each : code.outline().kernels()) {
    if (!each->body || !code.use_by({each}).ring) {
      continue;
    }
    const auto [known, is_new] = ids_.try_emplace(short_name(each->name), names_.size());
    if (is_new) {
      names_.push_back(&known->first);
    }
    edits.push_back({each->body->front().text.substr(0, 0),
                     fmt::format("{{ .reg .b64 %entry, %place; mov.u64 %entry, %gridid; "
                                 "and.b64 %place, %entry, {}; mad.lo.u64 %place, %place, 8, {}; "
                                 "shl.b64 %entry, %entry, 32; or.b64 %entry, %entry, {}; "
                                 "st.volatile.global.u64 [%place], %entry; }} ",
                                 entries - 1, base, known->second)});
  }
  return ptx::edited(code.outline().source(), std::move(edits));
}

const std::string *launch_table::kernel_of(uint32_t grid_id) const {
  const uint64_t entry =
      std::atomic_ref(reinterpret_cast<uint64_t *>(memory_.data())[grid_id % entries])
          .load(std::memory_order_relaxed);
  const auto id = static_cast<uint32_t>(entry);
  const std::scoped_lock lock(mutex_);
  return entry >> 32 == grid_id && id < names_.size() ? names_[id] : nullptr;
}

uint64_t launch_table::number_of(uint32_t grid_id) {
  const std::scoped_lock lock(mutex_);
  if (!numbers_.contains(grid_id)) {
    if (numbers_.size() == entries) {
      numbers_.erase(numbers_.begin());
    }
    numbers_[grid_id] = next_number_++;
  }
  return numbers_[grid_id];
}

void launch_table::skip_to(uint64_t count) {
  const std::scoped_lock lock(mutex_);
  next_number_ = std::max(next_number_, count);
}

} // namespace ptxrt::loader
