#include "api/device_state.hpp"

#include "loader/rewrite/bind.hpp"

namespace ptxrt::detail {

void device_state::check_caller() {
  check_not_in_sink();
  if (process != getpid()) {
    throw loader::error("cannot use a device in the child of a fork");
  }
  is_alive();
}

void device_state::anchor() {
  const auto current = context.enter();
  anchor_ = mapping(sysconf(_SC_PAGESIZE));
  anchoring_ = loader::pin(context, anchor_, "ptxrt");
}

bool device_state::is_alive() {
  cu::context holder = nullptr;
  const cu::result status = anchoring_
                                ? context.api().cuPointerGetAttribute(
                                      static_cast<void *>(&holder), cu::pointer_attribute::context,
                                      reinterpret_cast<cu::address>(anchor_.data()))
                                : cu::result::success;
  // Any other error is that of a kernel, in a context that still exists.
  if (status == cu::result::invalid_value || status == cu::result::deinitialized) {
    context.mark_destroyed();
  }
  return !context.is_destroyed();
}

loader::program device_state::prepare(loader::program code) {
  if (running.settings().binds_system_calls) {
    return loader::bind_system_calls(std::move(code),
                                     [&](std::string_view notice) { running.notify(notice); });
  }
  return code;
}

std::shared_ptr<const loader::driver> programs_driver() {
  static const auto *const api =
      new std::shared_ptr(std::make_shared<const loader::driver>(loader::gpu_driver_library));
  return *api;
}

} // namespace ptxrt::detail
