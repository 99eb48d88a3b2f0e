// Memory for large tables. A fault for each 4 KiB page, and the TLB's misses after it, would take
// longer than the work on the lines that the page holds.
#pragma once

#include <memory_resource>
#include <sys/mman.h>

namespace ptxrt::loader {

/// The usual heap, but a large block is aligned to huge pages, and asks for them.
class huge_page_resource final : public std::pmr::memory_resource {
  static constexpr size_t huge_page = size_t{2} << 20;

  static size_t alignment_for(size_t size, size_t least) {
    return size >= huge_page ? huge_page : least;
  }

  void *do_allocate(size_t size, size_t alignment) override {
    void *const block =
        std::pmr::new_delete_resource()->allocate(size, alignment_for(size, alignment));
    if (size >= huge_page) {
      madvise(block, size, MADV_HUGEPAGE);
    }
    return block;
  }
  void do_deallocate(void *block, size_t size, size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, size, alignment_for(size, alignment));
  }
  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

} // namespace ptxrt::loader
