// NVIDIA's heap does not tell a block's size, and realloc needs it. So a module that has a realloc
// keeps the sizes in a hash table. The blocks stay as NVIDIA's malloc gave them, so that any other
// module may still free one. interpose.ll redirects the module's calls here.
#include <ptxrt/detail/heap/fill_block.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

// The \01 prefix keeps these apart from interpose.ll's functions, and does not reach the PTX.
PTXRT_DEVICE void *nvidia_malloc(size_t size) asm("\01malloc");
PTXRT_DEVICE void nvidia_free(void *block) asm("\01free");
/// What nvcc calls for the documented __nv_aligned_device_malloc.
PTXRT_DEVICE void *nvidia_aligned_malloc(size_t size,
                                         size_t alignment) asm("\01__cuda_syscall_aligned_malloc");

extern "C" PTXRT_DEVICE bool ptxrt_may_realloc();
extern "C" PTXRT_DEVICE void ptxrt_announce_realloc();

namespace ptxrt::devicelib {
namespace {

struct size_entry {
  size_entry *next;
  void *block;
  size_t size;
};

struct size_bucket {
  uint32_t lock;
  size_entry *first;
};

constexpr uint32_t bucket_bits = 14;
PTXRT_DEVICE size_bucket size_buckets[1 << bucket_bits];

/// Gives `action` the link to the block's entry, or the null that ends its list, under the lock.
template <class Action> PTXRT_DEVICE_INLINE void with_link(void *block, Action action) {
  size_bucket &bucket =
      size_buckets[reinterpret_cast<uint64_t>(block) * 0x9E37'79B9'7F4A'7C15 >> (64 - bucket_bits)];
  for (back_off pause; atomic_exchange<acquire, device, global>(&bucket.lock, 1U) != 0;) {
    pause.wait();
  }
  size_entry **link = &bucket.first;
  while (*link != nullptr && (*link)->block != block) {
    link = &(*link)->next;
  }
  action(*link);
  atomic_store<release, device, global>(&bucket.lock, 0U);
}

/// Puts `entry`, which may be null, in place of the block's.
PTXRT_DEVICE __attribute__((noinline)) void replace_entry(void *block, size_entry *entry) {
  size_entry *old = nullptr;
  with_link(block, [&](size_entry *&link) {
    old = link;
    size_entry *const rest = old == nullptr ? nullptr : old->next;
    if (entry != nullptr) {
      entry->next = rest;
    }
    link = entry == nullptr ? rest : entry;
  });
  if (old != nullptr) {
    nvidia_free(old);
  }
}

PTXRT_DEVICE_INLINE void *record_size(void *block, size_t size) {
  if (!ptxrt_may_realloc() || block == nullptr) {
    return block;
  }
  auto *const entry = static_cast<size_entry *>(nvidia_malloc(sizeof(size_entry)));
  if (entry == nullptr) {
    nvidia_free(block);
    return nullptr;
  }
  *entry = {nullptr, block, size};
  replace_entry(block, entry);
  return block;
}

PTXRT_DEVICE_INLINE size_t recorded_size(void *block) {
  size_t size = SIZE_MAX;
  with_link(block, [&](size_entry *entry) { size = entry == nullptr ? size : entry->size; });
  if (size == SIZE_MAX) {
    ptxrt_assert_fail("on NVIDIA's heap, realloc takes only a live block of its own module",
                      "ptxrt-driver.bc", 0, "realloc");
  }
  return size;
}

} // namespace
} // namespace ptxrt::devicelib

// `ptxrt` appends the same suffix to the calls in PTX that it binds to this library.

PTXRT_INLINE_API void *malloc_ptxrt(size_t size) {
  return ptxrt::devicelib::record_size(nvidia_malloc(size), size);
}

PTXRT_INLINE_API void *__cuda_syscall_aligned_malloc_ptxrt(size_t size, size_t alignment) {
  return ptxrt::devicelib::record_size(nvidia_aligned_malloc(size, alignment), size);
}

PTXRT_INLINE_API void free_ptxrt(void *block) {
  if (ptxrt_may_realloc() && block != nullptr) {
    ptxrt::devicelib::replace_entry(block, nullptr);
  }
  nvidia_free(block);
}

PTXRT_OUTLINE_API void *ptxrt_realloc(void *block, size_t size) {
  ptxrt_announce_realloc();
  const size_t old_size = block == nullptr ? 0 : ptxrt::devicelib::recorded_size(block);
  void *moved = ptxrt_malloc(size);
  if (moved != nullptr) {
    ptxrt::devicelib::fill_block(moved, block, old_size < size ? old_size : size);
  }
  if (moved != nullptr || size == 0) {
    free_ptxrt(block);
  }
  return moved;
}
