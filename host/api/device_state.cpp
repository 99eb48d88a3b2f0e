#include "api/device_state.hpp"

namespace ptxrt::detail {
namespace {

thread_local bool inside_sink = false;

/// The same sink, but `is_in_sink` is true while it runs.
sink tracked(sink inner) {
  if (!inner) {
    return inner;
  }
  return [inner = std::move(inner)](std::string_view text) {
    inside_sink = true;
    const std::unique_ptr<bool, void (*)(bool *)> reset(&inside_sink,
                                                        [](bool *flag) { *flag = false; });
    inner(text);
  };
}

struct device_list {
  std::mutex mutex;
  std::vector<std::weak_ptr<device_state>> all;
};

/// Never destroyed, because other threads may keep running while the program exits.
device_list &open_devices() {
  static auto *const devices = new device_list;
  return *devices;
}

/// The open devices whose output this thread can deliver.
std::vector<std::shared_ptr<device_state>> devices_at_exit() {
  std::vector<std::shared_ptr<device_state>> devices;
  if (!is_in_sink()) {
    const std::scoped_lock lock(open_devices().mutex);
    for (const std::weak_ptr<device_state> &weak : open_devices().all) {
      if (auto state = weak.lock(); state && state->process == getpid()) {
        devices.push_back(std::move(state));
      }
    }
  }
  return devices;
}

/// This frees nothing, because a static destructor that runs later may still launch a kernel.
void deliver_at_exit() {
  for (const std::shared_ptr<device_state> &state : devices_at_exit()) {
    state->finish();
  }
}

/// Delivers the output of such a kernel. The driver has shut down by now.
[[gnu::destructor]] void deliver_last() {
  for (const std::shared_ptr<device_state> &state : devices_at_exit()) {
    state->running.abandon();
  }
}

} // namespace

bool is_in_sink() { return inside_sink; }

void check_not_in_sink() {
  if (inside_sink) {
    throw loader::error("a sink must not call ptxrt");
  }
}

std::shared_ptr<device_state> device_state::open(const loader::device_choice &target,
                                                 options settings,
                                                 const loader::front_end &caller) {
  settings.output = tracked(std::move(settings.output));
  settings.diagnostics = tracked(std::move(settings.diagnostics));
  auto state = make_shared_or_leak<device_state>(target, std::move(settings), caller);
  const std::scoped_lock lock(open_devices().mutex);
  std::erase_if(open_devices().all, [](const auto &weak) { return weak.expired(); });
  open_devices().all.emplace_back(state);
  // Registered again for each device, so that it runs before the handlers of that device's driver.
  std::atexit(deliver_at_exit);
  return state;
}

void device_state::check_caller() {
  check_not_in_sink();
  if (process != getpid()) {
    throw loader::error("cannot use a device in the child of a fork");
  }
  context.is_alive();
}

} // namespace ptxrt::detail
