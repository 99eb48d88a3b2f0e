// Entry points that say what an address points at.
#include "cpu/driver/entries/entry.hpp"

using namespace ptxrt::cpu;

namespace {

/// A byte of an allocation, which a caller named by its device address or by its host address.
struct located_byte {
  owned_allocation allocation;
  uint64_t offset;
};

std::optional<located_byte> locate(cu::address address) {
  if (const auto found = platform::get().find_on_device(address)) {
    return located_byte{*found, address - found->start};
  }
  if (const auto found = platform::get().find_on_host(reinterpret_cast<void *>(address))) {
    return located_byte{*found, address - reinterpret_cast<uintptr_t>(found->host)};
  }
  return std::nullopt;
}

/// An attribute that the address lacks is an error, unless `allows_null`.
void write_attribute(void *to, cu::pointer_attribute which, cu::address address, bool allows_null) {
  const auto number = static_cast<unsigned>(which);
  require(to != nullptr && number != 0 && number <= cu::last_pointer_attribute);
  const std::optional<located_byte> found = locate(address);
  const auto [item, offset] = found.value_or(located_byte{});
  const auto write = [&](auto value, bool applies = true) {
    require((found && applies) || allows_null);
    *static_cast<decltype(value) *>(to) = found && applies ? value : decltype(value){};
  };
  switch (number) {
  case static_cast<unsigned>(cu::pointer_attribute::context):
    return write(item.owner);
  case static_cast<unsigned>(cu::pointer_attribute::buffer_id):
    return write(item.id);
  case cu::pointer_memory_type:
    return write(item.is_on_host() ? cu::host_memory_type : cu::device_memory_type);
  case cu::pointer_on_device:
    return write(item.start + offset,
                 found && (item.is_portable || item.owner == find_context(nullptr)->handle));
  case cu::pointer_on_host:
    return write(static_cast<void *>(item.host + offset), item.is_host_accessible());
  case cu::pointer_syncs_memory:
  case cu::pointer_is_managed:
    return write(item.is_managed() ? 1U : 0U);
  case cu::pointer_is_ipc_capable:
    return write(0U);
  case cu::pointer_is_mapped:
    return write(1U);
  case cu::pointer_pool:
    return write(found ? find_context(item.owner)->pooled.pool_of(item.start) : nullptr);
  case cu::pointer_device_ordinal:
    return write(item.device);
  case cu::pointer_range_start:
    return write(address - offset);
  case cu::pointer_range_size:
    return write(item.size);
  default:
    throw failure{cu::result::not_supported};
  }
}

} // namespace

cu::result cuPointerGetAttribute(void *value, cu::pointer_attribute which, cu::address address) {
  return entry([&] { write_attribute(value, which, address, false); });
}

cu::result cuPointerGetAttributes(unsigned count, cu::pointer_attribute *which, void **values,
                                  cu::address address) {
  return entry([&] {
    require(count != 0 && which != nullptr && values != nullptr);
    for (unsigned at = 0; at < count; ++at) {
      write_attribute(values[at], which[at], address, true);
    }
  });
}
