#include "cudart/registry.hpp"

namespace ptxrt::cudart {

registry &registry::get() {
  // Never destroyed, because images are removed by exit handlers.
  static auto *const only = new registry;
  return *only;
}

image &registry::add_image(const void *wrapper) {
  const std::scoped_lock lock(mutex_);
  image &added = images_.emplace_back();
  added.wrapper = wrapper;
  return added;
}

void registry::add_symbol(const void *host_address, const symbol &item) {
  const std::scoped_lock lock(mutex_);
  symbols_[host_address].push_back(item);
}

void registry::add_managed(image &owner, const managed_variable &variable) {
  const std::scoped_lock lock(mutex_, owner.managed_mutex);
  owner.managed.push_back(variable);
  *variable.pointer = nullptr;
}

void registry::remove(const image &owner) {
  const std::scoped_lock lock(mutex_);
  for (auto each = symbols_.begin(); each != symbols_.end();) {
    std::erase_if(each->second, [&](const symbol &item) { return item.owner == &owner; });
    each = each->second.empty() ? symbols_.erase(each) : std::next(each);
  }
  images_.remove_if([&](const image &each) { return &each == &owner; });
}

std::optional<symbol> registry::find(const void *host_address, symbol_kind kind) const {
  const std::scoped_lock lock(mutex_);
  const auto found = symbols_.find(host_address);
  if (found == symbols_.end() || found->second.front().kind != kind) {
    return std::nullopt;
  }
  return found->second.front();
}

std::optional<symbol> registry::find_managed(const void *address) {
  for (image *const owner : with_managed_in_use()) {
    const std::scoped_lock lock(owner->managed_mutex);
    for (const managed_variable &variable : owner->managed) {
      if (*variable.pointer == address) {
        return symbol{owner, variable.name, symbol_kind::variable};
      }
    }
  }
  return std::nullopt;
}

std::vector<image *> registry::with_managed_in_use() {
  const std::scoped_lock lock(mutex_);
  std::vector<image *> found;
  for (image &each : images_) {
    const std::scoped_lock managed_lock(each.managed_mutex);
    if (!each.managed.empty() && *each.managed.front().pointer != nullptr) {
      found.push_back(&each);
    }
  }
  return found;
}

} // namespace ptxrt::cudart
