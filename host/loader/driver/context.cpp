#include "loader/driver/context.hpp"

namespace ptxrt::loader {

cu::context current_context(const driver &api) {
  cu::context handle = nullptr;
  api.check(api.cuCtxGetCurrent(&handle), "find the current context");
  if (handle == nullptr) {
    throw error(PTXRT_ERROR_DRIVER, "this thread has no current CUDA context");
  }
  return handle;
}

context::context(device target) : target_(std::move(target)), is_borrowed_(false) {
  // By default a sync spins, and would take a core from the drain for which its kernel waits.
  api().check(api().cuCtxCreate_v2(&handle_, cu::context_blocking_sync, target_.handle()),
              "open {}", target_.name());
  pop();
}

context::context(const std::shared_ptr<const driver> &api)
    : handle_(current_context(*api)), target_(device::current(api)), is_borrowed_(true) {}

context::~context() {
  if (!is_borrowed_) {
    api().cuCtxDestroy_v2(handle_);
  }
}

cu::result context::push() const {
  return is_destroyed_ ? cu::result::context_is_destroyed : api().cuCtxPushCurrent_v2(handle_);
}

void context::pop() const {
  cu::context popped = nullptr;
  api().cuCtxPopCurrent_v2(&popped);
}

owned<cu::context> context::enter() const {
  api().check(push(), "use the context");
  return {handle_, [this](cu::context) { pop(); }};
}

cu::result context::call(const std::function<cu::result()> &action) const {
  cu::result status = push();
  if (status == cu::result::success) {
    // Otherwise even a query of our own stream would invalidate a graph that any thread captures.
    cu::capture_mode mode = cu::capture_mode::relaxed;
    api().cuThreadExchangeStreamCaptureMode(&mode);
    status = action();
    api().cuThreadExchangeStreamCaptureMode(&mode);
    pop();
  }
  return status;
}

owned<cu::stream> make_stream(const context &owner, unsigned flags) {
  const auto current = owner.enter();
  cu::stream handle = nullptr;
  owner.api().check(owner.api().cuStreamCreate(&handle, flags), "create a stream");
  return owner.own(handle, owner.api().cuStreamDestroy_v2);
}

} // namespace ptxrt::loader
