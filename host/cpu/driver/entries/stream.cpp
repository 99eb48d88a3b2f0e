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

cu::stream_value default_hint(cu::stream_attribute which) {
  switch (static_cast<unsigned>(which)) {
  case cu::launch_sync_policy:
    return {{cu::automatic_sync_policy}};
  case cu::launch_access_policy:
  case cu::launch_priority:
  case cu::launch_sync_domain:
  case cu::launch_sync_domain_map:
    return {};
  default:
    throw failure{cu::result::invalid_value};
  }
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
  return stream_entry(handle, [&](context &owner) { owner.streams.destroy(handle); });
}

cu::result cuStreamDestroy(cu::stream handle) { return cuStreamDestroy_v2(handle); }

cu::result cuStreamGetFlags(cu::stream handle, unsigned *flags) {
  return stream_entry(handle, [&](context &owner) { out(flags) = owner.streams.flags_of(handle); });
}

cu::result cuStreamGetPriority(cu::stream handle, int *priority) {
  return stream_entry(handle, [&](context &) { out(priority) = 0; });
}

cu::result cuStreamGetAttribute(cu::stream handle, cu::stream_attribute which,
                                cu::stream_value *value) {
  return entry([&](context &current) {
    out(value) =
        current.streams.hints_of(handle).try_emplace(which, default_hint(which)).first->second;
  });
}

cu::result cuStreamSetAttribute(cu::stream handle, cu::stream_attribute which,
                                const cu::stream_value *value) {
  return entry([&](context &current) {
    const cu::stream_value usual = default_hint(which);
    const auto number = static_cast<unsigned>(which);
    const auto first_word = static_cast<unsigned>(out(value).words[0]);
    require(number != cu::launch_sync_policy ||
            (first_word != 0 && first_word <= cu::last_sync_policy));
    current.streams.change_hints(handle, [&](stream_set::hint_map &hints) {
      hints[which] = number == cu::launch_priority ? usual : *value;
    });
  });
}

cu::result cuStreamCopyAttributes(cu::stream to, cu::stream from) {
  return entry([&](context &current) {
    const stream_set::hint_map copied = current.streams.hints_of(from);
    current.streams.change_hints(to, [&](stream_set::hint_map &hints) { hints = copied; });
  });
}

/// No stream is ever capturing, as there are no graphs.
cu::result cuStreamIsCapturing(cu::stream handle, cu::capture_status *status) {
  return stream_entry(handle, [&](context &) { out(status) = {}; });
}

cu::result cuThreadExchangeStreamCaptureMode(cu::capture_mode *mode) {
  return entry([&] {
    require(out(mode) <= cu::capture_mode::relaxed);
    std::swap(*mode, calling_thread::get().capture_mode);
  });
}

cu::result cuStreamGetCtx(cu::stream handle, cu::context *owner) {
  return entry([&] { out(owner) = context_of(handle)->handle; });
}

cu::result cuStreamGetDevice(cu::stream handle, int *device) {
  return entry([&] { out(device) = context_of(handle)->device; });
}

cu::result cuStreamGetId(cu::stream handle, unsigned long long *id) {
  return entry([&] { out(id) = context_of(handle)->streams.id_of(handle); });
}

cu::result cuStreamSynchronize(cu::stream handle) {
  return stream_entry(handle,
                      [&](context &owner) { owner.synchronize(owner.streams.work_of(handle)); });
}

cu::result cuStreamQuery(cu::stream handle) {
  return stream_entry(handle, [&](context &owner) { owner.query(owner.streams.work_of(handle)); });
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
