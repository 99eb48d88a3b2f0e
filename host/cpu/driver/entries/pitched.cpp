// Entry points for memory in two dimensions.
#include "cpu/driver/entries/device_attributes.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/transfer.hpp"

using namespace ptxrt::cpu;
using namespace ptxrt::cpu::transfer;

namespace {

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

} // namespace

cu::result cuMemAllocPitch_v2(cu::address *address, size_t *pitch, size_t width, size_t height,
                              unsigned element_size) {
  return entry([&](context &current) {
    require(address != nullptr && pitch != nullptr && width != 0 && width <= max_pitch &&
            height != 0 && (element_size == 4 || element_size == 8 || element_size == 16));
    const size_t padded = ptxrt::ptx::align_up(width, row_alignment);
    require(padded <= max_pitch);
    require(height <= limits::memory / padded, cu::result::out_of_memory);
    *address = current.memory.allocate(padded * height, address_space::origin::user);
    *pitch = padded;
  });
}

cu::result cuMemcpy2D_v2(const cu::copy_2d *request) { return copy_rows(request, std::nullopt); }

cu::result cuMemcpy2DUnaligned_v2(const cu::copy_2d *request) {
  return copy_rows(request, std::nullopt);
}

cu::result cuMemcpy2DAsync_v2(const cu::copy_2d *request, cu::stream stream) {
  return copy_rows(request, stream);
}

cu::result cuMemsetD2D8_v2(cu::address to, size_t pitch, unsigned char value, size_t width,
                           size_t height) {
  return fill(to, pitch, value, sizeof value, width, height, std::nullopt);
}

cu::result cuMemsetD2D16_v2(cu::address to, size_t pitch, unsigned short value, size_t width,
                            size_t height) {
  return fill(to, pitch, value, sizeof value, width, height, std::nullopt);
}

cu::result cuMemsetD2D32_v2(cu::address to, size_t pitch, unsigned value, size_t width,
                            size_t height) {
  return fill(to, pitch, value, sizeof value, width, height, std::nullopt);
}

cu::result cuMemsetD2D8Async(cu::address to, size_t pitch, unsigned char value, size_t width,
                             size_t height, cu::stream stream) {
  return fill(to, pitch, value, sizeof value, width, height, stream);
}

cu::result cuMemsetD2D16Async(cu::address to, size_t pitch, unsigned short value, size_t width,
                              size_t height, cu::stream stream) {
  return fill(to, pitch, value, sizeof value, width, height, stream);
}

cu::result cuMemsetD2D32Async(cu::address to, size_t pitch, unsigned value, size_t width,
                              size_t height, cu::stream stream) {
  return fill(to, pitch, value, sizeof value, width, height, stream);
}
