// Entry points for streams and events.
#include "cpu/driver/entry.hpp"

using namespace ptxrt::cpu;

namespace {

milestone last_record(context &owner, const event &which) {
  const std::scoped_lock lock(owner.mutex);
  return which.recorded;
}

/// An event may be waited for, and asked about, whichever context is current.
std::pair<std::shared_ptr<context>, milestone> last_record_anywhere(cu::event handle) {
  for (const std::shared_ptr<context> &each : platform::get().contexts()) {
    if (const std::shared_ptr<event> found = each->events.find(handle)) {
      return {each, last_record(*each, *found)};
    }
  }
  throw failure{cu::result::invalid_handle};
}

void call_host(context &owner, const std::function<void()> &function) {
  owner.runtime.flush();
  calling_thread::get().is_in_host_function = true;
  function();
  calling_thread::get().is_in_host_function = false;
}

milestone timed_record(context &current, cu::event handle) {
  const std::shared_ptr<event> found = current.events.at(handle);
  milestone recorded = last_record(current, *found);
  require(recorded.valid() && (found->flags & cu::event_without_timing) == 0,
          cu::result::invalid_handle);
  return recorded;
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

/// No stream is, as there are no graphs.
cu::result cuStreamIsCapturing(cu::stream handle, cu::capture_status *status) {
  return entry([&](context &current) {
    current.streams.flags_of(handle);
    out(status) = {};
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

cu::result cuStreamWaitEvent(cu::stream handle, cu::event awaited, unsigned flags) {
  return entry([&](context &current) {
    require(flags == 0);
    current.submit(handle, [] {}, last_record_anywhere(awaited).second);
  });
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

cu::result cuEventCreate(cu::event *handle, unsigned flags) {
  return entry([&](context &current) {
    constexpr unsigned supported = cu::event_blocking_sync | cu::event_without_timing;
    require(handle != nullptr && (flags & ~(supported | cu::event_interprocess)) == 0);
    require((flags & cu::event_interprocess) == 0 || (flags & cu::event_without_timing) != 0);
    require((flags & ~supported) == 0, cu::result::not_supported);
    *handle = current.events.add(std::make_shared<event>(event{flags}));
  });
}

cu::result cuEventDestroy_v2(cu::event handle) {
  return entry([&](context &current) { current.events.remove(handle); });
}

/// Its only flag is for the capture of a graph.
cu::result cuEventRecordWithFlags(cu::event handle, cu::stream stream, unsigned flags) {
  return entry([&](context &current) {
    require(flags == 0);
    const std::shared_ptr<event> found = current.events.at(handle);
    const std::scoped_lock lock(current.mutex);
    found->recorded = current.submit(stream, [] {});
  });
}

cu::result cuEventRecord(cu::event handle, cu::stream stream) {
  return cuEventRecordWithFlags(handle, stream, 0);
}

cu::result cuEventQuery(cu::event handle) {
  return entry([&] {
    const auto [owner, recorded] = last_record_anywhere(handle);
    owner->query({recorded});
  });
}

cu::result cuEventSynchronize(cu::event handle) {
  return entry([&] {
    const auto [owner, recorded] = last_record_anywhere(handle);
    owner->synchronize({recorded});
  });
}

cu::result cuEventElapsedTime_v2(float *milliseconds, cu::event start, cu::event stop) {
  return entry([&](context &current) {
    const milestone first = timed_record(current, start);
    const milestone last = timed_record(current, stop);
    current.query({first, last});
    out(milliseconds) = static_cast<float>(static_cast<int64_t>(last.get() - first.get())) / 1e6F;
  });
}

cu::result cuEventElapsedTime(float *milliseconds, cu::event start, cu::event stop) {
  return cuEventElapsedTime_v2(milliseconds, start, stop);
}
