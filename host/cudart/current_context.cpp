#include "cudart/current_context.hpp"

#include <algorithm>
#include <unistd.h>

namespace ptxrt::cudart {
namespace {

struct context_table {
  std::mutex mutex;
  std::map<cu::context, std::shared_ptr<context_state>> open;
  /// A reset keeps the handle, and other threads still have it current.
  std::map<cu::context, int> primary_ordinals;
};

/// Never destroyed, because other threads may keep running while the program exits.
context_table &contexts() {
  static auto *const table = new context_table;
  return *table;
}

/// Counts the contexts that have closed, so that a thread can tell when its `last` may dangle.
std::atomic<uint64_t> closed_count = 0;
std::atomic<int> default_device = 0;
/// The process that has opened contexts. The child of a fork has neither their threads nor a
/// driver.
std::atomic<pid_t> owning_process = 0;
std::atomic<bool> has_finished = false;

/// It has no destructor, so exit handlers can still use it.
struct thread_choice {
  context_state *last = nullptr;
  uint64_t closed_count = 0;
  int device = -1;
};
thread_local thread_choice chosen;

int thread_device() { return chosen.device >= 0 ? chosen.device : default_device.load(); }

/// This frees nothing, because a static destructor that runs later may still call CUDA.
void finish_at_exit() {
  if (owning_process == getpid()) {
    for (const std::shared_ptr<context_state> &each : open_contexts()) {
      each->finish_at_exit();
    }
    has_finished = true;
  }
}

// The next three need the table's lock.

context_state &add_context(int ordinal, cu::context handle, bool is_primary) {
  const auto opened = std::make_shared<context_state>(ordinal, handle, is_primary);
  contexts().open[handle] = opened;
  // After the driver has started, so that it runs before the driver's own handlers.
  if (owning_process.exchange(getpid()) == 0) {
    std::atexit(finish_at_exit);
  }
  return *opened;
}

context_state &open_primary(int ordinal) {
  for (const auto &[handle, each] : contexts().open) {
    if (each->is_primary() && each->ordinal() == ordinal) {
      return *each;
    }
  }
  cu::context handle = nullptr;
  driver::cuDevicePrimaryCtxRetain(&handle, device_handle(ordinal));
  contexts().primary_ordinals[handle] = ordinal;
  return add_context(ordinal, handle, true);
}

/// The device of the current context, and whether that is its primary one. Without a usable
/// context, these are what the thread will get.
std::pair<int, bool> identify(cu::context handle) {
  if (const auto known = contexts().primary_ordinals.find(handle);
      known != contexts().primary_ordinals.end()) {
    return {known->second, true};
  }
  int device = 0;
  if (handle == nullptr || driver::cuCtxGetDevice.result_of(&device) != cudaSuccess) {
    return {thread_device(), true};
  }
  require(device_ordinal(device) >= 0, cudaErrorIncompatibleDriverContext);
  unsigned flags = 0;
  int is_active = 0;
  cu::context primary = nullptr;
  driver::cuDevicePrimaryCtxGetState(device, &flags, &is_active);
  if (is_active != 0) {
    driver::cuDevicePrimaryCtxRetain(&primary, device);
    driver::cuDevicePrimaryCtxRelease_v2(device);
  }
  return {device_ordinal(device), handle == primary};
}

cu::context current_handle() {
  cu::context handle = nullptr;
  driver::cuCtxGetCurrent(&handle);
  return handle;
}

std::pair<int, bool> identify_current() {
  const cu::context handle = current_handle();
  if (context_state *const last = last_context();
      last != nullptr && last->handle() == handle && last->is_primary()) {
    return {last->ordinal(), true};
  }
  const std::scoped_lock lock(contexts().mutex);
  return identify(handle);
}

context_state &open_for(cu::context handle) {
  const std::scoped_lock lock(contexts().mutex);
  const auto [ordinal, is_primary] = identify(handle);
  if (is_primary) {
    return open_primary(ordinal);
  }
  if (const auto found = contexts().open.find(handle); found != contexts().open.end()) {
    if (found->second->is_alive()) {
      return *found->second;
    }
    // A new context has the handle of one that the program destroyed.
    found->second->finish();
    ++closed_count;
    contexts().open.erase(found);
  }
  return add_context(ordinal, handle, false);
}

context_state &make_current(context_state &state) {
  driver::cuCtxSetCurrent(state.handle());
  chosen = {&state, closed_count, state.ordinal()};
  // A reset may have destroyed managed variables, and host code will not ask for them again.
  for (image *const each : registry::get().with_managed_in_use()) {
    std::unique_lock lock(each->managed_mutex);
    if (each->managed_home == nullptr) {
      lock.unlock();
      state.load(*each);
    }
  }
  return state;
}

} // namespace

context_state *last_context() noexcept {
  if (chosen.last != nullptr && chosen.closed_count != closed_count) {
    chosen.last = nullptr;
  }
  return chosen.last;
}

context_state &current_context() {
  const cu::context handle = current_handle();
  context_state *const last = last_context();
  if (last != nullptr && last->handle() == handle && (last->is_primary() || last->is_alive())) {
    return *last;
  }
  return make_current(open_for(handle));
}

context_state &primary_context(int ordinal) {
  const std::scoped_lock lock(contexts().mutex);
  return open_primary(ordinal);
}

std::vector<std::shared_ptr<context_state>> open_contexts() {
  const std::scoped_lock lock(contexts().mutex);
  std::vector<std::shared_ptr<context_state>> all;
  all.reserve(contexts().open.size());
  for (const auto &[handle, each] : contexts().open) {
    all.push_back(each);
  }
  return all;
}

int current_device() { return identify_current().first; }

bool is_in_own_context() { return !identify_current().second; }

void set_current_device(int ordinal) { make_current(primary_context(ordinal)); }

void set_default_device(int ordinal) { default_device = ordinal; }

void reset_current_device() {
  const cu::context handle = current_handle();
  std::unique_lock lock(contexts().mutex);
  const std::pair<int, bool> current = identify(handle);
  const auto [ordinal, is_primary] = current;
  const auto found = std::ranges::find_if(contexts().open, [&](const auto &each) {
    return current.second ? each.second->is_primary() && each.second->ordinal() == current.first
                          : each.first == handle;
  });
  const bool was_open = found != contexts().open.end();
  if (was_open) {
    const std::shared_ptr<context_state> closing = found->second;
    ++closed_count;
    contexts().open.erase(found);
    // Kernels may wait for a thread that needs the lock.
    lock.unlock();
    closing->finish();
  }
  if (is_primary) {
    driver::cuDevicePrimaryCtxReset_v2(device_handle(ordinal));
    if (was_open) {
      driver::cuDevicePrimaryCtxRelease_v2(device_handle(ordinal));
    }
  }
}

void flush_other_contexts(const context_state &current) {
  for (const std::shared_ptr<context_state> &each : open_contexts()) {
    try {
      if (each.get() != &current && each->is_alive()) {
        each->flush();
      }
    } catch (const error &) {
      each->diagnose();
    }
  }
}

bool has_finished_at_exit() { return has_finished; }

void unregister(const image &source) {
  if (has_finished || (owning_process != 0 && owning_process != getpid())) {
    return;
  }
  for (const std::shared_ptr<context_state> &each : open_contexts()) {
    each->unload(source);
  }
  registry::get().remove(source);
}

} // namespace ptxrt::cudart
