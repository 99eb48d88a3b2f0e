// Declares the entry points, and the wrappers that their bodies run in.
#pragma once

#include "cpu/driver/calling_thread.hpp"
#include "cpu/driver/platform.hpp"

namespace cu = ptxrt::cu;

// Declared from the lists, so that a definition with other types does not compile.
#define PTXRT_DECLARE(symbol, ...)                                                                 \
  extern "C" __attribute__((visibility("default"))) cu::result symbol(__VA_ARGS__);
#define PTXRT_DECLARE_CLIENT(symbol, version, ...) PTXRT_DECLARE(symbol, __VA_ARGS__)
PTXRT_DRIVER_FUNCTIONS(PTXRT_DECLARE)
PTXRT_CLIENT_FUNCTIONS(PTXRT_DECLARE_CLIENT)
#undef PTXRT_DECLARE_CLIENT
#undef PTXRT_DECLARE

namespace ptxrt::cpu {

/// Runs the body of an entry point that works before cuInit, and turns what it throws into a
/// result.
template <class Body> cu::result early_entry(Body body) noexcept {
  try {
    body();
    return cu::result::success;
  } catch (const failure &failed) {
    calling_thread::get().record_failure(failed);
    return failed.status;
  } catch (const std::bad_alloc &) {
    return cu::result::out_of_memory;
  } catch (...) {
    return cu::result::unknown;
  }
}

/// The context of this handle, or for null the calling thread's.
inline std::shared_ptr<context> find_context(cu::context handle) {
  const cu::context current = calling_thread::get().current();
  handle = handle == nullptr ? current : handle;
  std::shared_ptr<context> found = platform::get().find(handle);
  require(found != nullptr, handle != nullptr && handle == current
                                ? cu::result::context_is_destroyed
                                : cu::result::invalid_context);
  return found;
}

/// Runs the body of any other entry point. A body that takes a context gets the current one, and
/// does not run if a kernel has failed there.
template <class Body> cu::result entry(Body body) noexcept {
  return early_entry([&] {
    platform::get().check_started();
    require(!calling_thread::get().is_in_host_function, cu::result::not_permitted);
    if constexpr (std::is_invocable_v<Body, context &>) {
      const std::shared_ptr<context> current = find_context(nullptr);
      current->check();
      body(*current);
    } else {
      body();
    }
  });
}

inline std::shared_ptr<context> context_of(cu::stream handle) {
  std::shared_ptr<context> owner = platform::get().owner_of(handle);
  return owner != nullptr ? owner : find_context(nullptr);
}

/// Runs the body with the stream's context, which need not be current.
template <class Body> cu::result stream_entry(cu::stream handle, Body body) {
  return entry([&] {
    const std::shared_ptr<context> owner = context_of(handle);
    owner->check();
    body(*owner);
  });
}

/// Runs the body of an entry point that names a device, and needs no context.
template <class Body> cu::result device_entry(int device, Body body) {
  return entry([&] {
    platform::get().check_device(device);
    body();
  });
}

/// What an output parameter points at.
template <class T> T &out(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Sets an output parameter that may be null.
template <class T> void set_optional(T *pointer, std::type_identity_t<T> value) {
  if (pointer != nullptr) {
    *pointer = value;
  }
}

} // namespace ptxrt::cpu
