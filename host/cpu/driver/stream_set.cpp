#include "cpu/driver/stream_set.hpp"

#include "cpu/driver/calling_thread.hpp"

namespace ptxrt::cpu {

stream_set::stream &stream_set::find(cu::stream handle) {
  auto number = reinterpret_cast<uintptr_t>(handle);
  if (handle == nullptr) {
    number =
        calling_thread::get().has_own_default_stream ? cu::per_thread_stream : cu::legacy_stream;
  }
  if (number == cu::legacy_stream) {
    return legacy_;
  }
  if (number == cu::per_thread_stream) {
    stream *&own = by_thread_[std::this_thread::get_id()];
    own = own == nullptr ? &others_.emplace_back() : own;
    return *own;
  }
  const auto found = by_handle_.find(handle);
  require(found != by_handle_.end(), cu::result::invalid_handle);
  return *found->second;
}

completions stream_set::work_without(unsigned flags) const {
  completions work = {legacy_.queue.last()};
  for (const stream &each : others_) {
    if ((each.flags & flags) == 0) {
      work.push_back(each.queue.last());
    }
  }
  return work;
}

cu::stream stream_set::create(unsigned flags) {
  const std::scoped_lock lock(mutex_);
  stream &created = others_.emplace_back();
  created.flags = flags;
  return by_handle_.emplace(new_handle<cu::stream>(), &created).first->first;
}

void stream_set::destroy(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  const auto node = by_handle_.extract(handle);
  require(!node.empty(), cu::result::invalid_handle);
  node.mapped()->is_destroyed = true;
  others_.remove_if(
      [](const stream &each) { return each.is_destroyed && is_complete(each.queue.last()); });
}

bool stream_set::owns(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  return by_handle_.contains(handle);
}

unsigned stream_set::flags_of(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  return find(handle).flags;
}

uint64_t stream_set::id_of(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  return find(handle).id;
}

stream_set::hint_map stream_set::hints_of(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  return find(handle).hints;
}

void stream_set::change_hints(cu::stream handle, const std::function<void(hint_map &)> &change) {
  const std::scoped_lock lock(mutex_);
  change(find(handle).hints);
}

void stream_set::wait_for_room(cu::stream handle) {
  std::unique_lock lock(mutex_);
  const completion room = find(handle).queue.room();
  lock.unlock();
  if (room.valid()) {
    room.wait();
  }
}

completion stream_set::submit(cu::stream handle, std::function<void()> work,
                              const completion &after) {
  const std::scoped_lock lock(mutex_);
  require(!is_closed_, cu::result::context_is_destroyed);
  stream &target = find(handle);
  completions earlier;
  if (&target == &legacy_) {
    earlier = work_without(cu::stream_non_blocking);
  } else if ((target.flags & cu::stream_non_blocking) == 0) {
    earlier = {legacy_.queue.last()};
  }
  earlier.push_back(after);
  return target.queue.push(std::move(earlier), std::move(work));
}

completions stream_set::work_of(cu::stream handle) {
  const std::scoped_lock lock(mutex_);
  const stream &target = find(handle);
  return &target == &legacy_ ? work_without(cu::stream_non_blocking)
                             : completions{target.queue.last()};
}

completions stream_set::all_work() {
  const std::scoped_lock lock(mutex_);
  return work_without(0);
}

void stream_set::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
}

} // namespace ptxrt::cpu
