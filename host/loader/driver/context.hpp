// A driver context, and owning handles for the objects in it. The loader's objects need their
// context to be current for every call but their destructors.
#pragma once

#include "loader/driver/device.hpp"
#include "mapping.hpp"

#include <atomic>
#include <functional>

namespace ptxrt::loader {

/// Owns a driver object. Errors in releasing it, which follow any failed kernel, are ignored.
template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

class context {
public:
  /// Borrows `borrowed`, or if that is null, creates a context, which is not left current.
  explicit context(device target, cu::context borrowed = nullptr);
  context(const context &) = delete;
  context &operator=(const context &) = delete;

  const device &target() const { return target_; }
  const driver &api() const { return target_.api(); }
  cu::context handle() const { return handle_; }
  bool is_borrowed() const { return !ownership_; }

  /// False once the owner of a borrowed context has destroyed it. Its handles may belong to another
  /// context by then, so after this has returned false, none is used again.
  bool is_alive();
  /// The sticky error of a kernel that has failed, if there is one. It does not wait for kernels.
  cu::result status() const;

  /// Makes it current until the result is destroyed, and then restores the thread's own.
  [[nodiscard]] owned<cu::context> enter() const;

  /// Makes a driver call with this context current, from any thread.
  cu::result call(const std::function<cu::result()> &action) const;

  template <class Handle, class Release> owned<Handle> own(Handle handle, Release release) const {
    return {handle, [this, release](Handle made) { call([&] { return release(made); }); }};
  }

private:
  cu::result push() const;
  void pop() const;

  device target_;
  cu::context handle_;
  std::atomic<bool> is_destroyed_ = false;
  owned<cu::context> ownership_;  ///< Null if the context is borrowed.
  owned<cu::stream> idle_stream_; ///< It never has work, so a query of it returns at once.
  /// A page that is registered with a borrowed context, and that the driver forgets along with it.
  /// Querying an address is always safe, whereas using a stale handle is not.
  mapping sentinel_;
  owned<void *> sentinel_pin_;
};

/// `flags` are the driver's.
owned<cu::stream> make_stream(const context &owner, unsigned flags);

// A driver reserves the stack for every thread that can be resident, so 8 KiB take 2.2 GB of an
// H100.

/// Sets each thread's stack size. If the device has no room, the error advises lowering `setting`.
void set_stack_size(const context &owner, size_t bytes, std::string_view setting);

/// Raises the stack for a module whose stack use is dynamic, as far as the device has room. Returns
/// a notice if it had too little, and otherwise "". An ordinary program's `main` gets more.
std::string raise_stack_for_recursion(const context &owner, bool is_for_main);

} // namespace ptxrt::loader
