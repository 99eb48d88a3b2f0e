#include "cpu/driver/transfer.hpp"

#include "cpu/driver/platform.hpp"

#include <algorithm>
#include <cstring>

namespace ptxrt::cpu::transfer {
namespace {

using enum operand::memory_type;

constexpr size_t max_staged = size_t{64} << 10;

operand within(const allocation &item, uint64_t offset, size_t size) {
  require(size <= item.size - offset);
  return {item.is_managed()   ? managed
          : item.is_on_host() ? page_locked
                              : device,
          item.host + offset,
          item.storage,
          {item.shadow, item.shadow ? item.shadow.get() + offset : nullptr}};
}

operand staged(const operand &source, size_t size) {
  const auto bytes = std::make_shared<std::vector<std::byte>>(source.bytes, source.bytes + size);
  return {.where = page_locked, .bytes = bytes->data(), .storage = bytes, .pitch = source.pitch};
}

/// A copy of uninitialised memory is uninitialised too.
void update_shadow(const operand &to, size_t row, size_t size, const operand &from = {}) {
  if (to.shadow && from.shadow) {
    std::memmove(to.shadow.get() + row * to.pitch, from.shadow.get() + row * from.pitch, size);
  } else if (to.shadow) {
    std::memset(to.shadow.get() + row * to.pitch, 0xFF, size);
  }
}

void fill_row(std::byte *row, uint32_t word, size_t word_size, size_t count) {
  if (word_size == 1) {
    std::memset(row, static_cast<int>(word), count);
  } else if (word_size == 2) {
    std::fill_n(reinterpret_cast<uint16_t *>(row), count, word);
  } else {
    std::fill_n(reinterpret_cast<uint32_t *>(row), count, word);
  }
}

bool always_waits(const context &current, async_stream stream) {
  return !stream && (current.flags & cu::context_syncs_memory) != 0;
}

} // namespace

size_t shape::span(size_t pitch) const {
  if (width == 0 || height <= 1) {
    return width * height;
  }
  require(pitch >= width && height - 1 <= (SIZE_MAX - width) / pitch);
  return (height - 1) * pitch + width;
}

operand on_device(const context &owner, cu::address address, size_t size) {
  if (size == 0) {
    return {device};
  }
  const auto found = owner.memory.find_on_device(address);
  require(found.has_value());
  return within(*found, address - found->start, size);
}

operand on_host(const void *host, size_t size) {
  auto *bytes = static_cast<std::byte *>(const_cast<void *>(host));
  require(size == 0 || (host != nullptr && reinterpret_cast<uintptr_t>(host) < global_window));
  const auto found = platform::get().find_on_host(host);
  return found ? within(*found, bytes - found->host, size) : operand{pageable, bytes};
}

operand anywhere(cu::address address, size_t size) {
  const auto found = platform::get().find_on_device(address);
  return found ? within(*found, address - found->start, size)
               : on_host(reinterpret_cast<void *>(address), size);
}

void copy(context &current, const operand &to, operand from, shape rows, async_stream stream) {
  // Unlike a launch, a copy may go to another context's stream.
  const std::shared_ptr<context> maker = platform::get().owner_of(stream.value_or(nullptr));
  context &owner = maker != nullptr ? *maker : current;
  owner.check();
  owner.streams.wait_for_room(stream.value_or(nullptr));
  // The host may read managed memory as soon as a plain call returns.
  const auto is_device = [&](const operand &side) {
    return side.where == device || (side.where == managed && stream);
  };
  if (const size_t size = rows.span(from.pitch);
      stream && is_device(to) && from.where == pageable && size <= max_staged) {
    from = staged(from, size);
  }
  const completion end = owner.submit(stream.value_or(nullptr), [to, from, rows] {
    for (size_t row = 0; row < rows.height && rows.width != 0; ++row) {
      std::memmove(to.bytes + row * to.pitch, from.bytes + row * from.pitch, rows.width);
      update_shadow(to, row, rows.width, from);
    }
  });
  const int on_device = (is_device(to) ? 1 : 0) + (is_device(from) ? 1 : 0);
  if (to.where == pageable || from.where == pageable || on_device < (stream ? 1 : 2) ||
      always_waits(owner, stream)) {
    owner.synchronize({end});
  }
}

void fill(context &current, cu::address to, size_t pitch, uint32_t word, size_t word_size,
          size_t width, size_t height, async_stream stream) {
  require(to % word_size == 0 && (height <= 1 || pitch % word_size == 0) &&
          width <= SIZE_MAX / word_size);
  const shape rows = {width * word_size, height};
  operand target = on_device(current, to, rows.span(pitch));
  target.pitch = pitch;
  current.streams.wait_for_room(stream.value_or(nullptr));
  const completion end = current.submit(stream.value_or(nullptr), [=] {
    for (size_t row = 0; row < height && width != 0; ++row) {
      fill_row(target.bytes + row * pitch, word, word_size, width);
      update_shadow(target, row, rows.width);
    }
  });
  if ((!stream && target.where != device) || always_waits(current, stream)) {
    current.synchronize({end});
  }
}

} // namespace ptxrt::cpu::transfer
