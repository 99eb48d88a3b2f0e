#include "cpu/driver/platform.hpp"

#include "blocking_write.hpp"
#include "cpu/check/findings.hpp"
#include "cpu/driver/environment.hpp"
#include "cpu/exec/thread_groups.hpp"
#include "cpu/lower/compile.hpp"
#include "end_of_run.hpp"
#include "launcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <pthread.h>

namespace ptxrt::cpu {
namespace {

/// NVIDIA's runtime library loads this one and gives up before cuInit, and many programs do not
/// notice. `ptxrt exec` can tell from the executable.
[[gnu::constructor]] void report_executable() {
  if (std::error_code unreadable; launcher::is_present()) {
    launcher::send(launcher::event::driver_loaded,
                   std::filesystem::read_symlink("/proc/self/exe", unreadable).string());
  }
}

} // namespace

platform &platform::get() {
  static auto *const only = new platform;
  return *only;
}

void platform::start() {
  // Before the lock, which a thread of the parent may have held.
  require(!is_forked_, cu::result::not_initialized);
  const std::scoped_lock lock(mutex_);
  if (status_ == cu::result::not_initialized) {
    device_count_ = device_count_from_environment(max_devices);
    modes_ = modes_from_environment();
    lower::start_compiler();
    // As with NVIDIA's driver, older exit handlers and static destructors find it shut down.
    std::atexit([] {
      get().status_ = cu::result::deinitialized;
      if (!get().is_forked_) {
        lower::stop_compiler();
        get().end_run(false);
      }
    });
    // As with NVIDIA's driver, the child of a fork cannot start again.
    pthread_atfork(nullptr, nullptr, [] {
      get().is_forked_ = true;
      get().status_ = cu::result::not_initialized;
    });
    status_ = cu::result::success;
  }
  check_started();
}

bool platform::end_run(bool is_stopping) {
  if (const std::string threads = is_stopping ? census_taker::take_census() : "";
      !threads.empty()) {
    write_blocking(stderr, "ptxrt: this is where the threads stand:\n" + threads);
  }
  return check::finding_log::get().finish(modes_);
}

extern "C" [[gnu::visibility("default")]] end_of_run_function ptxrt_cpu_end_run;
bool ptxrt_cpu_end_run(bool is_stopping) { return platform::get().end_run(is_stopping); }

void platform::check_started() const {
  const cu::result status = status_;
  require(status == cu::result::success, status);
}

void platform::check_device(int device) const {
  require(device >= 0 && device < device_count_, cu::result::invalid_device);
}

void platform::add(cu::context handle, int device, unsigned flags) {
  open_or_closing_.push_back(
      std::make_shared<context>(handle, device, flags, modes_, devices_[device].bytes_in_use));
  open_[handle] = open_or_closing_.back();
}

bool platform::is_primary(cu::context handle) const {
  return std::ranges::find(devices_, handle, &device_state::primary) != devices_.end();
}

void platform::close(cu::context handle, std::unique_lock<std::mutex> &lock) {
  const auto node = open_.extract(handle);
  if (node.empty()) {
    return;
  }
  lock.unlock();
  node.mapped()->close();
  lock.lock();
  std::erase(open_or_closing_, node.mapped());
  lock.unlock();
}

cu::context platform::create(int device, unsigned flags) {
  check_device(device);
  const std::scoped_lock lock(mutex_);
  const auto handle = new_handle<cu::context>();
  add(handle, device, flags);
  return handle;
}

void platform::destroy(cu::context handle) {
  std::unique_lock lock(mutex_);
  require(open_.contains(handle) && !is_primary(handle), cu::result::invalid_context);
  close(handle, lock);
}

cu::context platform::retain_primary(int device) {
  check_device(device);
  const std::scoped_lock lock(mutex_);
  device_state &state = devices_[device];
  if (!open_.contains(state.primary)) {
    add(state.primary, device, state.primary_flags);
  }
  ++state.primary_users;
  return state.primary;
}

void platform::release_primary(int device) {
  check_device(device);
  std::unique_lock lock(mutex_);
  device_state &state = devices_[device];
  require(state.primary_users != 0, cu::result::invalid_context);
  if (--state.primary_users == 0) {
    close(state.primary, lock);
  }
}

void platform::reset_primary(int device) {
  check_device(device);
  std::unique_lock lock(mutex_);
  devices_[device].primary_flags = 0;
  close(devices_[device].primary, lock);
}

void platform::set_primary_flags(int device, unsigned flags) {
  check_device(device);
  const std::scoped_lock lock(mutex_);
  devices_[device].primary_flags = flags;
  if (const auto active = open_.find(devices_[device].primary); active != open_.end()) {
    active->second->flags = flags;
  }
}

void platform::set_flags(context &target, unsigned flags) {
  if (is_primary(target.handle)) {
    set_primary_flags(target.device, flags);
  } else {
    target.flags = flags;
  }
}

std::pair<unsigned, bool> platform::primary_state(int device) {
  check_device(device);
  const std::scoped_lock lock(mutex_);
  return {devices_[device].primary_flags, open_.contains(devices_[device].primary)};
}

std::shared_ptr<context> platform::find(cu::context handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(handle);
  return found == open_.end() ? nullptr : found->second;
}

std::shared_ptr<context> platform::owner_of(cu::stream handle) {
  if (reinterpret_cast<uintptr_t>(handle) <= cu::per_thread_stream) {
    return nullptr;
  }
  for (const std::shared_ptr<context> &each : contexts()) {
    if (each->streams.owns(handle)) {
      return each;
    }
  }
  throw failure{cu::result::invalid_handle};
}

bool platform::can_be_current(cu::context handle) {
  return find(handle) != nullptr || is_primary(handle);
}

std::vector<std::shared_ptr<context>> platform::contexts() {
  const std::scoped_lock lock(mutex_);
  return open_or_closing_;
}

template <class Find> std::optional<owned_allocation> platform::find_in_any(Find find) {
  const std::scoped_lock lock(mutex_);
  // No context owns a library's managed variables, so there a borrower must stand in.
  std::optional<owned_allocation> result;
  for (const auto &each : open_or_closing_) {
    if (const auto found = find(each->memory); found && (!result || !found->is_borrowed)) {
      result = {*found, each->handle, each->device};
    }
  }
  return result;
}

std::optional<owned_allocation> platform::find_on_device(cu::address address) {
  return find_in_any([&](const address_space &memory) { return memory.find_on_device(address); });
}

std::optional<owned_allocation> platform::find_on_host(const void *host, size_t size) {
  return find_in_any([&](const address_space &memory) { return memory.find_on_host(host, size); });
}

} // namespace ptxrt::cpu
