#include "loader/driver/context.hpp"

#include "loader/driver/memory.hpp"

#include <unistd.h>

namespace ptxrt::loader {

context::context(device target, cu::context borrowed)
    : handle_(borrowed), target_(std::move(target)), is_borrowed_(borrowed != nullptr) {
  if (is_borrowed_) {
    const auto current = enter();
    sentinel_ = mapping(sysconf(_SC_PAGESIZE));
    sentinel_pin_ = pin(*this, sentinel_, "ptxrt");
    return;
  }
  // By default a sync spins, and would take a core from the drain thread that its kernel waits for.
  api().check(api().cuCtxCreate_v2(&handle_, cu::context_blocking_sync, target_.handle()),
              "open {}", target_.name());
  pop();
}

context::~context() {
  if (!is_borrowed_) {
    api().cuCtxDestroy_v2(handle_);
  }
}

bool context::is_alive() {
  if (is_borrowed_) {
    cu::context holder = nullptr;
    const cu::result status =
        api().cuPointerGetAttribute(static_cast<void *>(&holder), cu::pointer_attribute::context,
                                    reinterpret_cast<cu::address>(sentinel_.data()));
    // Any other error comes from a kernel, in a context that still exists.
    if (status == cu::result::invalid_value || status == cu::result::deinitialized) {
      is_destroyed_ = true;
    }
  }
  return !is_destroyed_;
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
