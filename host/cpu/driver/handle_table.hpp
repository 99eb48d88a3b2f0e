// Maps the handles that callers hold to the driver's objects.
#pragma once

#include "cpu/exec/failure.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace ptxrt::cpu {

/// No two handles in a process are ever equal, so one that is stale or foreign is always caught.
inline std::atomic<uintptr_t> next_handle = 0x1000;

template <class Handle> Handle new_handle() { return reinterpret_cast<Handle>(next_handle++); }

/// A context's objects of one kind. One that is removed lives on while a call or a task uses it.
template <class Handle, class Item> class handle_table {
public:
  Handle add(std::shared_ptr<Item> item) {
    const std::scoped_lock lock(mutex_);
    return items_.emplace(new_handle<Handle>(), std::move(item)).first->first;
  }

  /// The handle that the item has already, or else a new one.
  Handle add_once(std::shared_ptr<Item> item) {
    const std::scoped_lock lock(mutex_);
    for (const auto &[handle, known] : items_) {
      if (known == item) {
        return handle;
      }
    }
    return items_.emplace(new_handle<Handle>(), std::move(item)).first->first;
  }

  /// Null if the item is not in this table.
  Handle handle_of(const Item *item) const {
    const std::scoped_lock lock(mutex_);
    for (const auto &[handle, known] : items_) {
      if (known.get() == item) {
        return handle;
      }
    }
    return nullptr;
  }

  /// Null if the handle is not from this table.
  std::shared_ptr<Item> find(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = items_.find(handle);
    return found == items_.end() ? nullptr : found->second;
  }

  std::shared_ptr<Item> at(Handle handle) const {
    std::shared_ptr<Item> item = find(handle);
    require(item != nullptr, cu::result::invalid_handle);
    return item;
  }

  std::shared_ptr<Item> remove(Handle handle) {
    const std::scoped_lock lock(mutex_);
    auto node = items_.extract(handle);
    require(!node.empty(), cu::result::invalid_handle);
    return std::move(node.mapped());
  }

  template <class Predicate> void remove_if(Predicate matches) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(items_, [&](const auto &each) { return matches(*each.second); });
  }

private:
  mutable std::mutex mutex_;
  std::map<Handle, std::shared_ptr<Item>> items_;
};

} // namespace ptxrt::cpu
