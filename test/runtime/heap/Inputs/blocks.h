// Fills heap blocks with a pattern that tells their owners apart.
#pragma once

__device__ inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x45D9F3BU;
  x = (x ^ x >> 16) * 0x45D9F3BU;
  return x ^ x >> 16;
}

/// The first 64 bytes, the last, and one in every 16 between: so that any overlap of two blocks
/// shows.
template <class Visit> __device__ void for_marked_bytes(size_t size, Visit visit) {
  for (size_t at = 0; at + 1 < size; at += at < 64 ? 1 : 16) {
    visit(at);
  }
  visit(size - 1);
}

__device__ inline void mark(void *block, size_t size, unsigned owner) {
  for_marked_bytes(
      size, [&](size_t at) { static_cast<unsigned char *>(block)[at] = mix(owner + at * 7919); });
}

__device__ inline void verify(const void *block, size_t size, unsigned owner) {
  for_marked_bytes(size, [&](size_t at) {
    assert(static_cast<const unsigned char *>(block)[at] == (mix(owner + at * 7919) & 0xFF));
  });
}

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }
