// `device` and `stream` of the C++ API.
#include "api/device_state.hpp"
#include "strings.hpp"

#include <dlfcn.h>

namespace ptxrt {
namespace {

std::filesystem::path find_library_folder() noexcept {
  Dl_info library = {};
  dladdr(reinterpret_cast<void *>(find_library_folder), &library);
  std::error_code unreadable;
  return std::filesystem::canonical(library.dli_fname, unreadable).parent_path();
}

/// Found as the library loads, because the program may change its directory later.
const std::filesystem::path library_folder = find_library_folder();

/// `origin` starts the error for a bad name.
std::shared_ptr<detail::device_state> open_device(std::string_view name, std::string_view origin,
                                                  const options &settings) {
  detail::check_not_in_sink();
  loader::check_options(settings);
  const loader::device_choice target =
      loader::choose_device(name, library_folder / "ptxrt/cpu", origin);
  auto state = detail::device_state::open(target, settings);
  if (!target.notice.empty()) {
    state->running.notify(target.notice);
  }
  return state;
}

} // namespace

using detail::access;

device::device(const options &settings)
    : state_(open_device(environment_variable("PTXRT_DEVICE", "auto"), "PTXRT_DEVICE", settings)) {}

device::device(std::string_view name, const options &settings)
    : state_(open_device(name, "cannot open a device", settings)) {}

device device::from_current_context(const options &settings) {
  detail::check_not_in_sink();
  return device(detail::device_state::open(loader::choose_current_context(), settings));
}

std::string device::name() const { return access::state(*this)->context.target().name(); }

uint32_t device::architecture() const {
  return access::state(*this)->context.target().architecture();
}

CUctx_st *device::native_handle() const {
  return reinterpret_cast<CUctx_st *>(access::state(*this)->context.handle());
}

void device::synchronize() const {
  access::state(*this)->check_caller();
  state_->running.synchronize();
}

heap_stats device::heap_stats() const {
  return access::state(*this)->use([&] { return state_->running.measure_heap(); });
}

stream::stream(const device &owner) {
  const std::shared_ptr<detail::device_state> &state = access::state(owner);
  state_ = detail::make_shared_or_leak<detail::stream_state>(
      state, state->use([&] { return loader::make_stream(state->context, 0); }));
}

void stream::synchronize() const {
  detail::device_state &device = *access::state(*this)->device;
  device.check_caller();
  device.running.synchronize(state_->value.get());
}

CUstream_st *stream::native_handle() const {
  return reinterpret_cast<CUstream_st *>(access::state(*this)->value.get());
}

} // namespace ptxrt
