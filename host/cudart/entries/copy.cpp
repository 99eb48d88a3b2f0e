// Copies in one, two and three dimensions, between devices, and to and from variables.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

namespace {

/// The stream of an asynchronous copy. A blocking copy has none.
using copy_stream = std::optional<cudaStream_t>;

/// The type is unregistered for memory that the driver does not know.
cudaMemoryType type_at(const void *address) {
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  const cudaError_t result = driver::cuPointerGetAttribute.result_of(
      &type, driver::pointer_attribute::memory_type, address);
  require(result == cudaSuccess || result == cudaErrorInvalidValue, result);
  return type;
}

void check_kind(cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
}

/// The driver finds the direction itself, so that the memory may be any device's. It would also
/// take a host pointer that the program has mistaken for a device's.
void check_direction(const void *to, const void *from, cudaMemcpyKind kind) {
  require(to != nullptr && from != nullptr);
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) {
    require(type_at(to) != cudaMemoryTypeUnregistered);
  }
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice) {
    require(type_at(from) != cudaMemoryTypeUnregistered);
  }
}

/// A blocking copy is a sync. So is an asynchronous one to pageable memory.
template <class Blocking, class Async, class... Arguments>
void run_copy(context_state &current, copy_stream stream, const void *to, Blocking &blocking,
              Async &async, Arguments... arguments) {
  const cudaMemoryType target = type_at(to);
  if (stream && target != cudaMemoryTypeUnregistered) {
    async(arguments..., *stream);
    return;
  }
  if (stream) {
    current.wait_for(*stream, [&] { async(arguments..., *stream); });
  } else if (target != cudaMemoryTypeDevice) {
    current.wait_for(nullptr, [&] { blocking(arguments...); });
  } else {
    // It may return before earlier kernels end.
    order_host_output();
    blocking(arguments...);
    current.flush();
  }
  flush_other_contexts(current);
}

void copy_bytes(context_state &current, void *to, const void *from, size_t size,
                cudaMemcpyKind kind, copy_stream stream) {
  check_kind(kind);
  if (size != 0) {
    check_direction(to, from, kind);
    run_copy(current, stream, to, driver::cuMemcpy, driver::cuMemcpyAsync, to, from, size);
  }
}

cudaError_t copy_1d(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                    copy_stream stream) {
  return entry([&](context_state &current) { copy_bytes(current, to, from, size, kind, stream); });
}

cudaError_t copy_peer(void *to, int to_device, const void *from, int from_device, size_t size,
                      copy_stream stream) {
  return entry([&](context_state &current) {
    const ptxrt::cu::context target = primary_context(to_device).handle();
    const ptxrt::cu::context source = primary_context(from_device).handle();
    if (size != 0) {
      run_copy(current, stream, to, driver::cuMemcpyPeer, driver::cuMemcpyPeerAsync, to, target,
               from, source, size);
    }
  });
}

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

driver::copy_side side_of(const cudaPitchedPtr &memory, cudaPos start, cudaExtent extent) {
  // A single row needs no pitch, and a single slice no height.
  const bool is_one_slice = extent.depth == 1 && start.z == 0;
  const bool is_one_row = is_one_slice && extent.height == 1 && start.y == 0;
  require(is_one_row || extent.width <= memory.pitch, cudaErrorInvalidPitchValue);
  return {.x = start.x,
          .y = start.y,
          .z = start.z,
          .address = memory.ptr,
          .pitch = is_one_row ? start.x + extent.width : memory.pitch,
          .height = is_one_slice ? start.y + extent.height : memory.ysize};
}

template <class Parameters> driver::copy_3d request_of(const Parameters &copy) {
  require(copy.srcArray == nullptr && copy.dstArray == nullptr);
  return {side_of(copy.srcPtr, copy.srcPos, copy.extent),
          side_of(copy.dstPtr, copy.dstPos, copy.extent), copy.extent};
}

cudaError_t copy_box(const cudaMemcpy3DParms *copy, copy_stream stream) {
  return entry([&](context_state &current) {
    check_kind(pointee(copy).kind);
    if (!is_empty(copy->extent)) {
      const driver::copy_3d request = request_of(*copy);
      check_direction(request.to.address, request.from.address, copy->kind);
      run_copy(current, stream, request.to.address, driver::cuMemcpy3D_v2,
               driver::cuMemcpy3DAsync_v2, &request);
    }
  });
}

cudaError_t copy_peer_box(const cudaMemcpy3DPeerParms *copy, copy_stream stream) {
  return entry([&](context_state &current) {
    const ptxrt::cu::context target = primary_context(pointee(copy).dstDevice).handle();
    const ptxrt::cu::context source = primary_context(copy->srcDevice).handle();
    if (!is_empty(copy->extent)) {
      driver::copy_3d request = request_of(*copy);
      request.to.owner = target;
      request.from.owner = source;
      run_copy(current, stream, request.to.address, driver::cuMemcpy3DPeer,
               driver::cuMemcpy3DPeerAsync, &request);
    }
  });
}

cudaError_t copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                      size_t height, cudaMemcpyKind kind, copy_stream stream) {
  const cudaMemcpy3DParms copy = {.srcPtr = {const_cast<void *>(from), from_pitch, width, height},
                                  .dstPtr = {to, to_pitch, width, height},
                                  .extent = {width, height, 1},
                                  .kind = kind};
  return copy_box(&copy, stream);
}

void check_symbol_kind(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
}

char *part_of(context_state &current, const void *symbol, size_t offset, size_t size) {
  const device_variable variable = current.find_variable(symbol);
  require(offset <= variable.size && size <= variable.size - offset);
  return variable.address + offset;
}

cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                           cudaMemcpyKind kind, copy_stream stream) {
  return entry([&](context_state &current) {
    check_symbol_kind(kind, cudaMemcpyHostToDevice);
    copy_bytes(current, part_of(current, symbol, offset, size), from, size, cudaMemcpyDefault,
               stream);
  });
}

cudaError_t copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                             cudaMemcpyKind kind, copy_stream stream) {
  return entry([&](context_state &current) {
    check_symbol_kind(kind, cudaMemcpyDeviceToHost);
    copy_bytes(current, to, part_of(current, symbol, offset, size), size, cudaMemcpyDefault,
               stream);
  });
}

} // namespace

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  return copy_1d(to, from, size, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
  return copy_peer(to, to_device, from, from_device, size, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
  return copy_peer(to, to_device, from, from_device, size, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return copy_box(copy, std::nullopt); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return copy_box(copy, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) {
  return copy_peer_box(copy, std::nullopt);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
  return copy_peer_box(copy, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(symbol, from, size, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(symbol, from, size, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(to, symbol, size, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(to, symbol, size, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  return entry(
      [&](context_state &current) { pointee(address) = current.find_variable(symbol).address; });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return entry([&](context_state &current) { pointee(size) = current.find_variable(symbol).size; });
}
