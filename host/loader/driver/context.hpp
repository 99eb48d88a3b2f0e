#pragma once

#include "loader/driver/device.hpp"

#include <atomic>
#include <functional>

namespace ptxrt::loader {

/// Owns a driver object. Releasing it may fail after a kernel has, and nothing can be done then.
template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

/// A driver context. The loader's objects need theirs to be current for every call but their
/// destructors.
class context {
public:
  /// Creates one, which is not left current.
  explicit context(device target);
  /// Borrows the calling thread's current one.
  explicit context(const std::shared_ptr<const driver> &api);
  ~context();
  context(const context &) = delete;
  context &operator=(const context &) = delete;

  const device &target() const { return target_; }
  const driver &api() const { return target_.api(); }
  cu::context handle() const { return handle_; }
  bool is_borrowed() const { return is_borrowed_; }

  /// Says that its owner has destroyed it. Its handles may be another context's by now, so none is
  /// used again.
  void mark_destroyed() { is_destroyed_ = true; }
  bool is_destroyed() const { return is_destroyed_; }

  /// Makes it current until the result dies, and then restores the thread's own.
  [[nodiscard]] owned<cu::context> enter() const;

  /// Makes a driver call in it, from any thread.
  cu::result call(const std::function<cu::result()> &action) const;

  template <class Handle, class Release> owned<Handle> own(Handle handle, Release release) const {
    return {handle, [this, release](Handle made) { call([&] { return release(made); }); }};
  }

private:
  cu::result push() const;
  void pop() const;

  cu::context handle_ = nullptr;
  device target_;
  bool is_borrowed_;
  std::atomic<bool> is_destroyed_ = false;
};

/// `flags` are the driver's.
owned<cu::stream> make_stream(const context &owner, unsigned flags);

/// Throws if the calling thread has none.
cu::context current_context(const driver &api);

} // namespace ptxrt::loader
