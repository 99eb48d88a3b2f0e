// Entry points for streams.
#include "cpu/driver/entries/entry.hpp"

using namespace ptxrt::cpu;

namespace {

void call_host(context &owner, const std::function<void()> &function) {
  owner.runtime.flush();
  calling_thread::get().is_in_host_function = true;
  function();
  calling_thread::get().is_in_host_function = false;
}

} // namespace

cu::result cuStreamCreate(cu::stream *handle, unsigned flags) {
  return entry([&](context &current) {
    require(handle != nullptr && (flags & ~cu::stream_non_blocking) == 0);
    *handle = current.streams.create(flags);
  });
}

/// There is one priority, and a driver clamps any other to its range.
cu::result cuStreamCreateWithPriority(cu::stream *handle, unsigned flags, int /*priority*/) {
  return cuStreamCreate(handle, flags);
}

cu::result cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  return entry([&](context &) {
    set_optional(least, 0);
    set_optional(greatest, 0);
  });
}

cu::result cuStreamDestroy_v2(cu::stream handle) {
  return entry([&](context &current) { current.streams.destroy(handle); });
}

cu::result cuStreamGetFlags(cu::stream handle, unsigned *flags) {
  return entry([&](context &current) { out(flags) = current.streams.flags_of(handle); });
}

cu::result cuStreamGetPriority(cu::stream handle, int *priority) {
  return entry([&](context &current) {
    current.streams.flags_of(handle);
    out(priority) = 0;
  });
}

/// No stream is ever capturing, as there are no graphs.
cu::result cuStreamIsCapturing(cu::stream handle, cu::capture_status *status) {
  return entry([&](context &current) {
    current.streams.flags_of(handle);
    out(status) = {};
  });
}

cu::result cuThreadExchangeStreamCaptureMode(cu::capture_mode *mode) {
  return entry([&] {
    require(out(mode) <= cu::capture_mode::relaxed);
    std::swap(*mode, calling_thread::get().capture_mode);
  });
}

cu::result cuStreamGetCtx(cu::stream handle, cu::context *owner) {
  return entry([&] {
    for (const std::shared_ptr<context> &each : platform::get().contexts()) {
      if (each->streams.owns(handle)) {
        out(owner) = each->handle;
        return;
      }
    }
    require(reinterpret_cast<uintptr_t>(handle) <= cu::per_thread_stream,
            cu::result::invalid_handle);
    out(owner) = find_context(nullptr)->handle;
  });
}

cu::result cuStreamSynchronize(cu::stream handle) {
  return entry([&](context &current) { current.synchronize(current.streams.work_of(handle)); });
}

cu::result cuStreamQuery(cu::stream handle) {
  return entry([&](context &current) { current.query(current.streams.work_of(handle)); });
}

cu::result cuLaunchHostFunc(cu::stream handle, cu::host_function function, void *argument) {
  return entry([&](context &current) {
    require(function != nullptr);
    current.submit(handle, [&current, function, argument] {
      call_host(current, [&] { function(argument); });
    });
  });
}

/// Unlike a host function, a callback runs after a failure too.
cu::result cuStreamAddCallback(cu::stream handle, cu::stream_callback callback, void *argument,
                               unsigned flags) {
  return entry([&](context &current) {
    require(callback != nullptr && flags == 0);
    const auto task = [&current, handle, callback, argument] {
      const cu::result status = early_entry([&] { current.check(); });
      call_host(current, [&] { callback(handle, status, argument); });
    };
    current.streams.submit(handle, task, {});
  });
}
