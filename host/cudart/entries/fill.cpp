// Fills of memory with a byte, in one, two and three dimensions.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

namespace {

void fill_rows(char *start, size_t pitch, unsigned char byte, size_t width, size_t height,
               std::optional<cudaStream_t> stream) {
  if (height == 1 && stream) {
    driver::cuMemsetD8Async(start, byte, width, *stream);
  } else if (height == 1) {
    driver::cuMemsetD8_v2(start, byte, width);
  } else if (stream) {
    driver::cuMemsetD2D8Async(start, pitch, byte, width, height, *stream);
  } else {
    driver::cuMemsetD2D8_v2(start, pitch, byte, width, height);
  }
}

cudaError_t fill_box(cudaPitchedPtr memory, int byte, cudaExtent extent,
                     std::optional<cudaStream_t> stream) {
  return entry([&](context_state &) {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) {
      return;
    }
    require(memory.ptr != nullptr);
    require((extent.height == 1 && extent.depth == 1) || extent.width <= memory.pitch);
    require(extent.depth == 1 || extent.height <= memory.ysize);
    // Whole slices are one run of rows.
    if (extent.height == memory.ysize) {
      require(!__builtin_mul_overflow(extent.height, extent.depth, &extent.height));
      extent.depth = 1;
    }
    for (size_t slice = 0; slice < extent.depth; ++slice) {
      fill_rows(static_cast<char *>(memory.ptr) + slice * memory.ysize * memory.pitch, memory.pitch,
                static_cast<unsigned char>(byte), extent.width, extent.height, stream);
    }
  });
}

} // namespace

cudaError_t cudaMemset(void *address, int byte, size_t size) {
  return fill_box({address}, byte, {size, 1, 1}, std::nullopt);
}

cudaError_t cudaMemsetAsync(void *address, int byte, size_t size, cudaStream_t stream) {
  return fill_box({address}, byte, {size, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void *address, size_t pitch, int byte, size_t width, size_t height) {
  return fill_box({address, pitch}, byte, {width, height, 1}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void *address, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_box({address, pitch}, byte, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int byte, cudaExtent extent) {
  return fill_box(memory, byte, extent, std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int byte, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_box(memory, byte, extent, stream);
}
