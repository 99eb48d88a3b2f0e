#include "api/device_state.hpp"

namespace ptxrt {

using detail::access;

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
