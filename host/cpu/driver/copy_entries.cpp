// Entry points that copy and fill memory. Each is a task in a stream, and the caller waits for it
// only where a GPU's driver would:
//
//                           plain call   ...Async
//   device to device        no           no
//   to pageable memory      yes          yes
//   from pageable memory    yes          only above `max_staged`; the source is read at once
//   host to host            yes          yes
//   other page-locked       yes          no
#include "cpu/driver/entry.hpp"

#include <algorithm>
#include <cstring>

using namespace ptxrt::cpu;

namespace {

constexpr size_t max_staged = size_t{64} << 10;

/// A stream for an ...Async call, and nothing for a plain one.
using async_stream = std::optional<cu::stream>;

/// One side of a copy, whose bounds have been checked.
struct operand {
  enum class place : uint8_t { device, page_locked, pageable };

  place where;
  std::byte *bytes;
  std::shared_ptr<void> storage; ///< In case it is freed before the copy's turn.
  std::byte *written = nullptr;  ///< Where `--check` keeps which bits have been written.
  std::shared_ptr<void> shadow;  ///< Holds `written`.

  /// A copy of what nothing wrote is still unwritten.
  void note_written(size_t size, const std::byte *source_written = nullptr) const {
    if (written != nullptr && source_written != nullptr) {
      std::memmove(written, source_written, size);
    } else if (written != nullptr) {
      std::memset(written, 0xFF, size);
    }
  }
};
using enum operand::place;

operand within(const address_space::allocation &item, uint64_t offset, size_t size) {
  require(size <= item.size - offset);
  return {item.is_on_host() ? page_locked : device, item.host + offset, item.storage,
          item.written(offset), item.shadow};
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

operand of_peer(cu::context handle, cu::address address, size_t size) {
  require(handle != nullptr, cu::result::invalid_context);
  const std::shared_ptr<context> owner = find_context(handle);
  owner->check();
  return on_device(*owner, address, size);
}

operand staged(const operand &source, size_t size) {
  const auto bytes = std::make_shared<std::vector<std::byte>>(source.bytes, source.bytes + size);
  return {page_locked, bytes->data(), bytes};
}

void copy(context &current, const operand &to, operand from, size_t size, async_stream stream) {
  if (stream && to.where == device && from.where == pageable && size <= max_staged) {
    from = staged(from, size);
  }
  const milestone end = current.submit(stream.value_or(nullptr), [to, from, size] {
    if (size != 0) {
      std::memmove(to.bytes, from.bytes, size);
      to.note_written(size, from.written);
    }
  });
  const int on_device = (to.where == device ? 1 : 0) + (from.where == device ? 1 : 0);
  if (to.where == pageable || from.where == pageable || on_device < (stream ? 1 : 2)) {
    current.synchronize({end});
  }
}

cu::result copy_any(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, anywhere(to, size), anywhere(from, size), size, stream);
  });
}

cu::result copy_in(cu::address to, const void *from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_host(from, size), size, stream);
  });
}

cu::result copy_out(void *to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_host(to, size), on_device(current, from, size), size, stream);
  });
}

cu::result copy_within(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_device(current, from, size), size, stream);
  });
}

template <class Word>
cu::result fill(cu::address to, Word word, size_t count, async_stream stream) {
  return entry([&](context &current) {
    require(to % sizeof word == 0 && count <= SIZE_MAX / sizeof word);
    const operand target = on_device(current, to, count * sizeof word);
    const milestone end = current.submit(stream.value_or(nullptr), [target, word, count] {
      std::fill_n(reinterpret_cast<Word *>(target.bytes), count, word);
      target.note_written(count * sizeof word);
    });
    if (!stream && target.where != device) {
      current.synchronize({end});
    }
  });
}

} // namespace

cu::result cuMemcpy(cu::address to, cu::address from, size_t size) {
  return copy_any(to, from, size, std::nullopt);
}

cu::result cuMemcpyAsync(cu::address to, cu::address from, size_t size, cu::stream stream) {
  return copy_any(to, from, size, stream);
}

cu::result cuMemcpyHtoD_v2(cu::address to, const void *from, size_t size) {
  return copy_in(to, from, size, std::nullopt);
}

cu::result cuMemcpyHtoDAsync_v2(cu::address to, const void *from, size_t size, cu::stream stream) {
  return copy_in(to, from, size, stream);
}

cu::result cuMemcpyDtoH_v2(void *to, cu::address from, size_t size) {
  return copy_out(to, from, size, std::nullopt);
}

cu::result cuMemcpyDtoHAsync_v2(void *to, cu::address from, size_t size, cu::stream stream) {
  return copy_out(to, from, size, stream);
}

cu::result cuMemcpyDtoD_v2(cu::address to, cu::address from, size_t size) {
  return copy_within(to, from, size, std::nullopt);
}

cu::result cuMemcpyDtoDAsync_v2(cu::address to, cu::address from, size_t size, cu::stream stream) {
  return copy_within(to, from, size, stream);
}

cu::result cuMemcpyPeerAsync(cu::address to, cu::context to_owner, cu::address from,
                             cu::context from_owner, size_t size, cu::stream stream) {
  return entry([&](context &current) {
    copy(current, of_peer(to_owner, to, size), of_peer(from_owner, from, size), size, stream);
  });
}

/// It is ordered with all work, earlier and later, of both owners and the current context.
cu::result cuMemcpyPeer(cu::address to, cu::context to_owner, cu::address from,
                        cu::context from_owner, size_t size) {
  return entry([&](context &current) {
    const operand target = of_peer(to_owner, to, size);
    const operand source = of_peer(from_owner, from, size);
    for (const cu::context each : {to_owner, from_owner, current.handle}) {
      find_context(each)->synchronize();
    }
    copy(current, target, source, size, std::nullopt);
    current.synchronize();
  });
}

cu::result cuMemsetD8_v2(cu::address to, unsigned char value, size_t count) {
  return fill(to, value, count, std::nullopt);
}

cu::result cuMemsetD16_v2(cu::address to, unsigned short value, size_t count) {
  return fill(to, value, count, std::nullopt);
}

cu::result cuMemsetD32_v2(cu::address to, unsigned value, size_t count) {
  return fill(to, value, count, std::nullopt);
}

cu::result cuMemsetD8Async(cu::address to, unsigned char value, size_t count, cu::stream stream) {
  return fill(to, value, count, stream);
}

cu::result cuMemsetD16Async(cu::address to, unsigned short value, size_t count, cu::stream stream) {
  return fill(to, value, count, stream);
}

cu::result cuMemsetD32Async(cu::address to, unsigned value, size_t count, cu::stream stream) {
  return fill(to, value, count, stream);
}
