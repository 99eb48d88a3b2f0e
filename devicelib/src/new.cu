// Every replaceable form of operator new and operator delete.
#include <ptxrt/detail/runtime/linkage.hpp>

// The device has no <new>, and the mangled names need only these.
// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
struct nothrow_t;
enum class align_val_t : size_t {};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

#define PTXRT_REPLACEABLE PTXRT_DEVICE __attribute__((weak, always_inline))

using std::align_val_t;
using std::nothrow_t;

namespace {

constexpr align_val_t plain{16};

/// Unlike malloc, new gives a block for a size of zero.
PTXRT_DEVICE_INLINE void *try_new(size_t size, align_val_t alignment) {
  return ptxrt_aligned_alloc(static_cast<size_t>(alignment), size == 0 ? 1 : size);
}

PTXRT_DEVICE_INLINE void *new_or_trap(size_t size, align_val_t alignment) {
  void *block = try_new(size, alignment);
  if (block == nullptr) {
    ptxrt_vprintf("operator new: the device heap has no room for %llu bytes\n", &size);
    ptxrt_trap();
  }
  return block;
}

} // namespace

PTXRT_REPLACEABLE void *operator new(size_t size) { return new_or_trap(size, plain); }
PTXRT_REPLACEABLE void *operator new[](size_t size) { return new_or_trap(size, plain); }
PTXRT_REPLACEABLE void *operator new(size_t size, align_val_t to) { return new_or_trap(size, to); }
PTXRT_REPLACEABLE void *operator new[](size_t size, align_val_t to) {
  return new_or_trap(size, to);
}

PTXRT_REPLACEABLE void *operator new(size_t size, const nothrow_t &) noexcept {
  return try_new(size, plain);
}
PTXRT_REPLACEABLE void *operator new(size_t size, align_val_t to, const nothrow_t &) noexcept {
  return try_new(size, to);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, const nothrow_t &) noexcept {
  return try_new(size, plain);
}
PTXRT_REPLACEABLE void *operator new[](size_t size, align_val_t to, const nothrow_t &) noexcept {
  return try_new(size, to);
}

PTXRT_REPLACEABLE void operator delete(void *block) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete(void *block, size_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete(void *block, align_val_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete(void *block, size_t, align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete(void *block, const nothrow_t &) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete(void *block, align_val_t, const nothrow_t &) noexcept {
  ptxrt_free(block);
}

PTXRT_REPLACEABLE void operator delete[](void *block) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete[](void *block, size_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete[](void *block, align_val_t) noexcept { ptxrt_free(block); }
PTXRT_REPLACEABLE void operator delete[](void *block, size_t, align_val_t) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, const nothrow_t &) noexcept {
  ptxrt_free(block);
}
PTXRT_REPLACEABLE void operator delete[](void *block, align_val_t, const nothrow_t &) noexcept {
  ptxrt_free(block);
}
