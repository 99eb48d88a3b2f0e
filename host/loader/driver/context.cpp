#include "loader/driver/context.hpp"

#include "loader/driver/memory.hpp"

#include <algorithm>
#include <bit>
#include <unistd.h>

namespace ptxrt::loader {
namespace {

constexpr size_t recursion_stack_size = size_t{8} << 10;

size_t resident_threads(const device &target) {
  return size_t{target.attribute(cu::device_attribute::multiprocessors)} *
         target.attribute(cu::device_attribute::multiprocessor_threads);
}

/// Only one thread runs, but the stack is reserved for all. The CPU device merely counts that
/// memory, whereas a GPU's is lost to other processes, such as parallel tests.
size_t stack_for_main(const device &target) {
  constexpr size_t largest = size_t{256} << 10; // Twice that passes the limit on local memory.
  if (target.name().starts_with("ptxrt CPU")) {
    return largest;
  }
  return std::clamp(std::bit_floor(target.memory() / 8 / resident_threads(target)),
                    recursion_stack_size, largest);
}

/// Says why such a stack does not fit, as a clause.
std::string lack_of_room(const device &target, size_t bytes) {
  const size_t threads = resident_threads(target);
  return fmt::format("the device reserves that for each of its {} resident threads, and has no "
                     "room for those {} MiB",
                     threads, threads * bytes >> 20);
}

} // namespace

context::context(device target, cu::context borrowed)
    : target_(std::move(target)), handle_(borrowed) {
  if (borrowed == nullptr) {
    // By default a sync spins, and would take a core from the drain thread that kernels wait for.
    api().check(api().cuCtxCreate_v2(&handle_, cu::context_blocking_sync, target_.handle()),
                "open {}", target_.name());
    ownership_ = {handle_, api().cuCtxDestroy_v2};
    pop();
  }
  idle_stream_ = make_stream(*this, cu::stream_non_blocking);
  if (is_borrowed()) {
    const auto current = enter();
    sentinel_ = mapping(sysconf(_SC_PAGESIZE));
    sentinel_pin_ = pin(*this, sentinel_, "ptxrt");
  }
}

cu::result context::status() const {
  const cu::result status = call([&] { return api().cuStreamQuery(idle_stream_.get()); });
  return status == cu::result::not_ready ? cu::result::success : status;
}

bool context::is_alive() {
  if (is_borrowed()) {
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

void set_stack_size(const context &owner, size_t bytes, std::string_view setting) {
  const cu::result status = owner.api().cuCtxSetLimit(cu::limit::stack, bytes);
  if (status == cu::result::out_of_memory || status == cu::result::invalid_value) {
    throw error(PTXRT_ERROR_DRIVER,
                "cannot give each thread a stack of {} bytes: {}; lower it with {}", bytes,
                status == cu::result::out_of_memory
                    ? lack_of_room(owner.target(), bytes)
                    : "a thread has less than 512 KiB of local memory for it",
                setting);
  }
  owner.api().check(status, "give each thread a stack of {} bytes", bytes);
}

std::string raise_stack_for_recursion(const context &owner, bool is_for_main) {
  const driver &api = owner.api();
  size_t present = 0;
  api.check(api.cuCtxGetLimit(&present, cu::limit::stack), "read the stack's size");
  size_t bytes = is_for_main ? stack_for_main(owner.target()) : recursion_stack_size;
  for (; bytes > present; bytes /= 2) {
    const cu::result status = api.cuCtxSetLimit(cu::limit::stack, bytes);
    if (status != cu::result::out_of_memory) {
      api.check(status, "give each thread a stack of {} bytes", bytes);
      break;
    }
  }
  if (bytes >= recursion_stack_size) {
    return "";
  }
  return fmt::format("memory is short, so each thread has a stack of {} bytes and not {}: {}",
                     std::max(bytes, present), recursion_stack_size,
                     lack_of_room(owner.target(), recursion_stack_size));
}

} // namespace ptxrt::loader
