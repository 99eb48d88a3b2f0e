// Fills and copies heap blocks, which are 16-byte aligned.
#pragma once

#include <ptxrt/annotate.hpp>
#include <ptxrt/detail/runtime/linkage.hpp>

namespace ptxrt::devicelib {

struct alignas(16) block_chunk {
  uint64_t halves[2];
};

/// Copies `size` bytes, or writes zeros if `from` is null.
PTXRT_DEVICE_INLINE void fill_block(void *to, const void *from, size_t size) {
  const size_t chunks = size / sizeof(block_chunk);
  annotate::copying(true);
#pragma unroll 1
  for (size_t i = 0; i < chunks; ++i) {
    static_cast<block_chunk *>(to)[i] =
        from == nullptr ? block_chunk{} : static_cast<const block_chunk *>(from)[i];
  }
#pragma unroll 1
  for (size_t i = chunks * sizeof(block_chunk); i < size; ++i) {
    static_cast<char *>(to)[i] = from == nullptr ? '\0' : static_cast<const char *>(from)[i];
  }
  annotate::copying(false);
}

} // namespace ptxrt::devicelib
