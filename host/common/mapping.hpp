// An owning handle for anonymous mmap memory.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <sys/mman.h>

namespace ptxrt {

/// Zeroed, page-aligned host memory that costs nothing until it is touched.
class mapping {
public:
  mapping() = default;
  explicit mapping(size_t size) {
    void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
      throw std::bad_alloc();
    }
    bytes_ = {static_cast<std::byte *>(start), unmap{size}};
  }

  std::byte *data() const { return bytes_.get(); }
  size_t size() const { return bytes_.get_deleter().size; }

private:
  struct unmap {
    size_t size;
    void operator()(std::byte *start) const { munmap(start, size); }
  };

  std::unique_ptr<std::byte, unmap> bytes_{nullptr, unmap{0}};
};

} // namespace ptxrt
