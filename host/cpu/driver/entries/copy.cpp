// Entry points that copy and fill one run of memory.
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/transfer.hpp"

using namespace ptxrt::cpu;
using namespace ptxrt::cpu::transfer;

namespace {

operand of_peer(cu::context handle, cu::address address, size_t size) {
  require(handle != nullptr, cu::result::invalid_context);
  const std::shared_ptr<context> owner = find_context(handle);
  owner->check();
  return on_device(*owner, address, size);
}

cu::result copy_any(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, anywhere(to, size), anywhere(from, size), {size}, stream);
  });
}

cu::result copy_in(cu::address to, const void *from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_host(from, size), {size}, stream);
  });
}

cu::result copy_out(void *to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_host(to, size), on_device(current, from, size), {size}, stream);
  });
}

cu::result copy_within(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_device(current, from, size), {size}, stream);
  });
}

template <class Word>
cu::result fill(cu::address to, Word word, size_t count, async_stream stream) {
  return transfer::fill(to, 0, word, sizeof word, count, 1, stream);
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
    copy(current, of_peer(to_owner, to, size), of_peer(from_owner, from, size), {size}, stream);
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
    copy(current, target, source, {size}, std::nullopt);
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
