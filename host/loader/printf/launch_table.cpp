#include "loader/printf/launch_table.hpp"

#include <atomic>

namespace ptxrt::loader {

uint32_t launch_table::id_of(const std::string &kernel) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = ids_.try_emplace(kernel, names_.size());
  if (is_new) {
    names_.push_back(&known->first);
  }
  return known->second;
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
