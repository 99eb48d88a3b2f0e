#include "api/device_state.hpp"

namespace ptxrt::detail {
namespace {

loader::device_span checked_subspan(const device_memory &memory, size_t offset, size_t size,
                                    std::string_view action) {
  const loader::driver &api = access::state(memory)->context.api();
  if (offset > memory.size() || size > memory.size() - offset) {
    throw loader::error("cannot {} {} bytes at byte {} of {} bytes of device memory", action, size,
                        offset, memory.size());
  }
  return {&api, memory.address() + offset, size};
}

} // namespace

device_memory::device_memory(const device &owner, size_t count, size_t item_size,
                             std::string_view purpose) {
  if (count > SIZE_MAX / item_size) {
    throw loader::error("cannot allocate {} items of {} bytes for {}", count, item_size, purpose);
  }
  const std::shared_ptr<device_state> &state = access::state(owner);
  *this = state->use([&] {
    const auto held = make_shared_or_leak<on_device<loader::buffer>>(state, state->context,
                                                                     count * item_size, purpose);
    held->value.span().zero();
    return access::make_memory({held, state.get()}, held->value.span());
  });
}

void device_memory::write(std::span<const std::byte> bytes, size_t offset) const {
  const loader::device_span part = checked_subspan(*this, offset, bytes.size(), "write");
  state_->use([&] { part.write(bytes); });
}

void device_memory::read(std::span<std::byte> bytes, size_t offset) const {
  const loader::device_span part = checked_subspan(*this, offset, bytes.size(), "read");
  state_->use([&] { part.read(bytes); });
  state_->running.flush();
}

} // namespace ptxrt::detail
