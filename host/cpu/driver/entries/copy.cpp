// Entry points that copy and fill memory, in up to three dimensions.
#include "cpu/driver/entries/device_attributes.hpp"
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

cu::result copy_unified(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, anywhere(to, size), anywhere(from, size), {size}, stream);
  });
}

cu::result copy_to_device(cu::address to, const void *from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_host(from, size), {size}, stream);
  });
}

cu::result copy_to_host(void *to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_host(to, size), on_device(current, from, size), {size}, stream);
  });
}

cu::result copy_on_device(cu::address to, cu::address from, size_t size, async_stream stream) {
  return entry([&](context &current) {
    copy(current, on_device(current, to, size), on_device(current, from, size), {size}, stream);
  });
}

operand rows_of(const context &current, const cu::copy_side &side, shape rows) {
  // One row at the very start needs no pitch.
  const bool needs_pitch = side.pitch != 0 || side.y != 0 || rows.height > 1;
  require(side.pitch <= max_pitch && side.y <= UINT32_MAX && side.x <= max_pitch &&
          (!needs_pitch || (rows.width <= side.pitch && side.x <= side.pitch - rows.width)));
  require(side.memory_type != cu::array_memory_type, cu::result::not_supported);
  const size_t offset = side.y * side.pitch + side.x;
  const size_t size = rows.span(side.pitch);
  const bool is_host = side.memory_type == cu::host_memory_type;
  const cu::address base = is_host ? reinterpret_cast<cu::address>(side.host) : side.device;
  require(size == 0 || (base != 0 && base <= UINT64_MAX - offset));
  require(is_host || side.memory_type == cu::device_memory_type ||
          side.memory_type == cu::unified_memory_type);
  operand found = is_host ? on_host(reinterpret_cast<void *>(base + offset), size)
                  : side.memory_type == cu::device_memory_type
                      ? on_device(current, base + offset, size)
                      : anywhere(base + offset, size);
  found.pitch = side.pitch;
  return found;
}

cu::result copy_rows(const cu::copy_2d *request, async_stream stream) {
  return entry([&](context &current) {
    const shape rows = {out(request).width, request->height};
    copy(current, rows_of(current, request->to, rows), rows_of(current, request->from, rows), rows,
         stream);
  });
}

/// One slice of a volume. `has_peers` says whether the side names its context.
operand slice_of(const context &current, const cu::volume_side &side, shape rows, size_t slice,
                 bool has_peers) {
  // One slice at the very start needs no height.
  const bool needs_height = side.z != 0 || slice != 0;
  require(side.level == 0 && side.y <= UINT32_MAX && side.z <= UINT32_MAX &&
          side.height <= UINT32_MAX &&
          (!needs_height || (rows.height <= side.height && side.y <= side.height - rows.height)));
  const cu::copy_side flat = {side.x,           side.y + (side.z + slice) * side.height,
                              side.memory_type, side.host,
                              side.device,      side.array,
                              side.pitch};
  const bool is_peer = has_peers && side.memory_type == cu::device_memory_type;
  return rows_of(is_peer ? *find_context(side.owner) : current, flat, rows);
}

void copy_slices(context &current, const cu::copy_3d &request, bool has_peers,
                 async_stream stream) {
  const shape rows = {request.width, request.height};
  if (rows.width == 0 || rows.height == 0 || request.depth == 0) {
    return;
  }
  require(request.depth <= INT32_MAX);
  const auto sides = [&](size_t slice) {
    return std::pair(slice_of(current, request.to, rows, slice, has_peers),
                     slice_of(current, request.from, rows, slice, has_peers));
  };
  // A request that runs out of bounds must copy nothing.
  sides(request.depth - 1);
  for (size_t slice = 0; slice < request.depth; ++slice) {
    const auto [to, from] = sides(slice);
    copy(current, to, from, rows, stream);
  }
}

template <class Word>
cu::result fill_rows(cu::address to, size_t pitch, Word word, size_t width, size_t height,
                     async_stream stream) {
  return entry([&](context &current) {
    fill(current, to, pitch, word, sizeof word, width, height, stream);
  });
}

} // namespace

cu::result cuMemcpy(cu::address to, cu::address from, size_t size) {
  return copy_unified(to, from, size, std::nullopt);
}

cu::result cuMemcpyAsync(cu::address to, cu::address from, size_t size, cu::stream stream) {
  return copy_unified(to, from, size, stream);
}

cu::result cuMemcpyHtoD_v2(cu::address to, const void *from, size_t size) {
  return copy_to_device(to, from, size, std::nullopt);
}

cu::result cuMemcpyHtoDAsync_v2(cu::address to, const void *from, size_t size, cu::stream stream) {
  return copy_to_device(to, from, size, stream);
}

cu::result cuMemcpyDtoH_v2(void *to, cu::address from, size_t size) {
  return copy_to_host(to, from, size, std::nullopt);
}

cu::result cuMemcpyDtoHAsync_v2(void *to, cu::address from, size_t size, cu::stream stream) {
  return copy_to_host(to, from, size, stream);
}

cu::result cuMemcpyDtoD_v2(cu::address to, cu::address from, size_t size) {
  return copy_on_device(to, from, size, std::nullopt);
}

cu::result cuMemcpyDtoDAsync_v2(cu::address to, cu::address from, size_t size, cu::stream stream) {
  return copy_on_device(to, from, size, stream);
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
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

cu::result cuMemsetD16_v2(cu::address to, unsigned short value, size_t count) {
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

cu::result cuMemsetD32_v2(cu::address to, unsigned value, size_t count) {
  return fill_rows(to, 0, value, count, 1, std::nullopt);
}

cu::result cuMemsetD8Async(cu::address to, unsigned char value, size_t count, cu::stream stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

cu::result cuMemsetD16Async(cu::address to, unsigned short value, size_t count, cu::stream stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

cu::result cuMemsetD32Async(cu::address to, unsigned value, size_t count, cu::stream stream) {
  return fill_rows(to, 0, value, count, 1, stream);
}

cu::result cuMemcpy2D_v2(const cu::copy_2d *request) { return copy_rows(request, std::nullopt); }

cu::result cuMemcpy2DUnaligned_v2(const cu::copy_2d *request) { return cuMemcpy2D_v2(request); }

cu::result cuMemcpy2DAsync_v2(const cu::copy_2d *request, cu::stream stream) {
  return copy_rows(request, stream);
}

cu::result cuMemcpy3D_v2(const cu::copy_3d *request) {
  return entry([&](context &current) { copy_slices(current, out(request), false, std::nullopt); });
}

cu::result cuMemcpy3DAsync_v2(const cu::copy_3d *request, cu::stream stream) {
  return entry([&](context &current) { copy_slices(current, out(request), false, stream); });
}

/// It is ordered as cuMemcpyPeer is.
cu::result cuMemcpy3DPeer(const cu::copy_3d *request) {
  return entry([&](context &current) {
    for (const cu::context each : {out(request).to.owner, request->from.owner, current.handle}) {
      find_context(each)->synchronize();
    }
    copy_slices(current, *request, true, std::nullopt);
    current.synchronize();
  });
}

cu::result cuMemcpy3DPeerAsync(const cu::copy_3d *request, cu::stream stream) {
  return entry([&](context &current) { copy_slices(current, out(request), true, stream); });
}

cu::result cuMemsetD2D8_v2(cu::address to, size_t pitch, unsigned char value, size_t width,
                           size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

cu::result cuMemsetD2D16_v2(cu::address to, size_t pitch, unsigned short value, size_t width,
                            size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

cu::result cuMemsetD2D32_v2(cu::address to, size_t pitch, unsigned value, size_t width,
                            size_t height) {
  return fill_rows(to, pitch, value, width, height, std::nullopt);
}

cu::result cuMemsetD2D8Async(cu::address to, size_t pitch, unsigned char value, size_t width,
                             size_t height, cu::stream stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}

cu::result cuMemsetD2D16Async(cu::address to, size_t pitch, unsigned short value, size_t width,
                              size_t height, cu::stream stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}

cu::result cuMemsetD2D32Async(cu::address to, size_t pitch, unsigned value, size_t width,
                              size_t height, cu::stream stream) {
  return fill_rows(to, pitch, value, width, height, stream);
}
