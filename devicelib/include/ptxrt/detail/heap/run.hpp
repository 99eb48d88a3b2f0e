// Runs of whole pages, from the heap's far end. A large block takes one, and so does a span.
#pragma once

#include <ptxrt/detail/heap/pages.hpp>
#include <ptxrt/detail/runtime/synchronisation.hpp>

namespace ptxrt::devicelib::heap {

struct run_request {
  uint32_t pages;
  uint32_t page_mask; ///< The alignment in pages, less one.
};

/// The last suitably aligned run that ends at or below `top`.
PTXRT_DEVICE_INLINE uint32_t run_below(const abi::heap_state &heap, run_request request,
                                       uint32_t top) {
  if (top < request.pages) {
    return no_page;
  }
  const uint32_t first = top - request.pages;
  const auto base =
      static_cast<uint32_t>(reinterpret_cast<uint64_t>(heap.pages) >> heap.page_shift);
  const uint32_t excess = (base + first) & request.page_mask;
  return excess > first ? no_page : first - excess;
}

/// The highest free run that ends at or below `top`. It gives up once it has come down to `floor`.
/// Each word of the bitmap is loaded once, however many holes it has.
PTXRT_DEVICE_INLINE uint32_t find_run_below(const abi::heap_state &heap, run_request request,
                                            uint32_t top, uint32_t floor) {
  uint32_t first = run_below(heap, request, top);
  uint32_t word = (top - 1) / 32 | 3;
  word_vector<uint32_t> loaded = {};
#pragma unroll 1
  for (; first != no_page && first + request.pages > floor; --word) {
    auto &words = loaded.words;
    loaded = word % 4 == 3 ? load_vector(&heap.used_pages[word - 3])
                           : word_vector<uint32_t>{{0, words[0], words[1], words[2]}};
#pragma unroll 1
    while (first != no_page && first + request.pages > word * 32) {
      const uint32_t inside = words[3] & range_bits(word, first, first + request.pages);
      if (inside == 0) {
        if (first >= word * 32) {
          return first;
        }
        break;
      }
      // Go on below the used range that the lowest of these pages belongs to.
      const uint32_t free_below = ~words[3] & low_bits(lowest_bit(inside));
      first =
          run_below(heap, request, word * 32 + (free_below == 0 ? 0 : highest_bit(free_below) + 1));
    }
  }
  return no_page;
}

/// A free run about `skip` pages below the highest. The search starts at the high-water mark, so
/// that a run costs the same however many there are, and looks above that last.
PTXRT_DEVICE_INLINE uint32_t find_run(const abi::heap_state &heap, const run_request &request,
                                      const uint32_t &skip) {
  uint32_t watermark = load_relaxed(&heap.search->high_water);
  uint32_t top = min(heap.page_count, (heap.page_words() - watermark) * 32);
  uint32_t highest = no_page;
  spill(watermark, top, highest);
  // One loop makes up to three searches, so that the search is inlined once.
#pragma unroll 1
  for (uint32_t floor = 0;;) {
    const uint32_t first = find_run_below(heap, request, top, floor);
    if (highest != no_page) {
      return first == no_page ? highest : first;
    }
    if (first == no_page) {
      if (top == heap.page_count) {
        return no_page;
      }
      floor = top;
      top = heap.page_count;
      continue;
    }
    top = first + request.pages;
    move_watermark(&heap.search->high_water, watermark, heap.page_words() - (top + 31) / 32);
    // Skipping whole runs leaves holes that runs of this size fill exactly.
    const uint32_t runs = skip / request.pages % (first / request.pages + 1);
    if (runs == 0) {
      return first;
    }
    highest = first;
    top -= runs * request.pages;
    floor = 0;
  }
}

/// Claims all of [first, last) or none. Threads claim pages in ascending order, so of two
/// overlapping claims one succeeds.
PTXRT_DEVICE_INLINE bool claim_pages(const abi::heap_state &heap, uint32_t first, uint32_t last) {
#pragma unroll 1
  for (uint32_t word = first / 32; word * 32 < last; ++word) {
    const uint32_t bits = range_bits(word, first, last);
    const uint32_t lost = atomic_or<acquire, device, global>(&heap.used_pages[word], bits) & bits;
    if (lost != 0) {
      if (lost != bits) {
        atomic_and<relaxed, device, global>(&heap.used_pages[word], ~bits | lost);
      }
      if (word * 32 > first) {
        unclaim_pages(heap, first, word * 32);
      }
      return false;
    }
  }
  return true;
}

/// Takes a run. The caller passes the pages that other threads are about to take as `skip`, so that
/// they do not all race for the top. After a lost race the skip is random, in a wider window.
PTXRT_DEVICE_INLINE uint32_t claim_run(const abi::heap_state &heap, run_request request,
                                       uint32_t skip) {
  uint32_t window = skip + 2 * request.pages;
  spill(request, skip, window);
  for (;; skip = scale_hash(retry_hash(), window)) {
    const uint32_t first = find_run(heap, request, skip);
    if (first == no_page || claim_pages(heap, first, first + request.pages)) {
      return first;
    }
    window = min(window * 2, heap.page_count);
  }
}

/// Writes the descriptors of a block's run, except those of its first `kept` pages after the head.
PTXRT_DEVICE_INLINE void describe_run(const abi::heap_state &heap, uint32_t first, uint32_t pages,
                                      uint32_t kept = 0) {
  store_relaxed(&heap.descriptors[first], descriptor::run(descriptor::run_head, pages).word);
#pragma unroll 1
  for (uint32_t page = first + 1 + kept; page < first + pages; ++page) {
    store_relaxed(&heap.descriptors[page], descriptor::run(descriptor::run_tail, pages).word);
  }
}

/// Returns false if another thread has freed the run meanwhile.
PTXRT_DEVICE_INLINE bool release_run(const abi::heap_state &heap, uint32_t first, uint32_t pages) {
#pragma unroll 1
  for (uint32_t page = first; page < first + pages; ++page) {
    store_relaxed(&heap.descriptors[page], uint64_t{0});
  }
  return release_pages(heap, first, first + pages);
}

} // namespace ptxrt::devicelib::heap
