// The state behind the public handles. `device_state` wraps a `loader::runtime`, and guards it
// against what a host program may do: fork, exit with devices open, or call ptxrt from a sink.
#pragma once

#include "loader/runtime.hpp"

#include <ptxrt/host.hpp>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace ptxrt::detail {

/// Whether this thread is inside a user's sink, where kernels and flushes may be waiting for it.
bool is_in_sink();
void check_not_in_sink();

/// `make_shared` for an object whose destructor waits for kernels. The object is leaked where that
/// wait would never end: in the child of a fork, and in a sink, which may call `exit`.
template <class T, class... Args> std::shared_ptr<T> make_shared_or_leak(Args &&...args) {
  return {new T(std::forward<Args>(args)...), [process = getpid()](T *object) {
            if (process == getpid() && !is_in_sink()) {
              delete object;
              return;
            }
#ifdef __SANITIZE_ADDRESS__
            __lsan_ignore_object(object);
#endif
          }};
}

struct device_state {
  device_state(const loader::device_choice &target, options settings,
               const loader::front_end &caller)
      : running(target, std::move(settings), caller) {}
  ~device_state() { finish(); }

  /// If the device is still open when the program exits, its output is delivered then.
  static std::shared_ptr<device_state> open(const loader::device_choice &target, options settings,
                                            const loader::front_end &caller = {});

  /// Delivers the last output.
  void finish() {
    context.is_alive();
    running.finish();
  }

  /// Call this before each use. It throws where a use could hang.
  void check_caller();

  /// Runs `action` in the context. If a driver call fails because an earlier kernel did, this
  /// throws that kernel's failure.
  template <class Action> auto use(Action action) {
    check_caller();
    try {
      const auto current = context.enter();
      return action();
    } catch (const loader::error &problem) {
      if (problem.status() == PTXRT_ERROR_DRIVER) {
        running.check_failure();
      }
      throw;
    }
  }

  /// The child of a fork has neither the drain thread nor the driver.
  const pid_t process = getpid();
  loader::runtime running;
  loader::context &context = running.context();
};

/// A driver object that keeps its device open, because its destructor needs the context.
template <class Value> struct on_device {
  template <class... Args>
  explicit on_device(std::shared_ptr<device_state> owner, Args &&...args)
      : device(std::move(owner)), value(std::forward<Args>(args)...) {}
  ~on_device() { device->context.is_alive(); }

  std::shared_ptr<device_state> device;
  Value value;
};

struct stream_state : on_device<loader::owned<cu::stream>> {
  using on_device::on_device;
};

struct module_state : on_device<loader::module> {
  using on_device::on_device;
  ~module_state() {
    device->context.is_alive();
    device->running.finish(value.handle());
  }
};

struct kernel_state {
  std::shared_ptr<const module_state> owner;
  loader::kernel function;
};

/// The friend through which this library reaches the private state of the public classes.
struct access {
  /// Throws if the object has been moved from.
  template <class Object> static const auto &state(const Object &object) {
    if (!object.state_) {
      throw loader::error("cannot use an object that has been moved from");
    }
    return object.state_;
  }

  static kernel make_kernel(kernel_state state) {
    kernel made;
    made.state_ = std::make_shared<const kernel_state>(std::move(state));
    return made;
  }

  static device_memory make_memory(std::shared_ptr<device_state> owner,
                                   const loader::device_span &span) {
    device_memory made;
    made.state_ = std::move(owner);
    made.address_ = span.address;
    made.size_ = span.size;
    return made;
  }
};

} // namespace ptxrt::detail
