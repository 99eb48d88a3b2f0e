// Entry points for events.
#include "cpu/driver/entries/entry.hpp"

using namespace ptxrt::cpu;

namespace {

completion last_record(context &owner, const event &which) {
  const std::scoped_lock lock(owner.mutex);
  return which.recorded;
}

std::shared_ptr<context> owner_of(cu::event handle) {
  for (const std::shared_ptr<context> &each : platform::get().contexts()) {
    if (each->events.find(handle) != nullptr) {
      return each;
    }
  }
  throw failure{cu::result::invalid_handle};
}

std::pair<std::shared_ptr<context>, completion> last_record_anywhere(cu::event handle) {
  const std::shared_ptr<context> owner = owner_of(handle);
  return {owner, last_record(*owner, *owner->events.at(handle))};
}

completion timed_record(context &owner, cu::event handle) {
  const std::shared_ptr<event> found = owner.events.at(handle);
  completion recorded = last_record(owner, *found);
  require(recorded.valid() && (found->flags & cu::event_without_timing) == 0,
          cu::result::invalid_handle);
  return recorded;
}

} // namespace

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
  return entry([&] {
    const std::shared_ptr<context> owner = owner_of(handle);
    owner->check();
    owner->events.remove(handle);
  });
}

cu::result cuEventDestroy(cu::event handle) { return cuEventDestroy_v2(handle); }

/// Its only flag is for the capture of a graph.
cu::result cuEventRecordWithFlags(cu::event handle, cu::stream stream, unsigned flags) {
  return stream_entry(stream, [&](context &owner) {
    require(flags == 0);
    const std::shared_ptr<event> found = owner.events.at(handle);
    const std::scoped_lock lock(owner.mutex);
    found->recorded = owner.submit(stream, [] {});
  });
}

cu::result cuEventRecord(cu::event handle, cu::stream stream) {
  return cuEventRecordWithFlags(handle, stream, 0);
}

cu::result cuStreamWaitEvent(cu::stream handle, cu::event awaited, unsigned flags) {
  return stream_entry(handle, [&](context &owner) {
    require(flags == 0);
    owner.submit(handle, [] {}, last_record_anywhere(awaited).second);
  });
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
  return entry([&] {
    const std::shared_ptr<context> owner = owner_of(start);
    owner->check();
    const completion first = timed_record(*owner, start);
    const completion last = timed_record(*owner, stop);
    owner->query({first, last});
    out(milliseconds) = static_cast<float>(static_cast<int64_t>(last.get() - first.get())) / 1e6F;
  });
}

cu::result cuEventElapsedTime(float *milliseconds, cu::event start, cu::event stop) {
  return cuEventElapsedTime_v2(milliseconds, start, stop);
}
