// A block larger than half a page takes a run of whole pages, from the heap's far end.
#pragma once

#include <ptxrt/detail/heap/slab.hpp>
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

/// The start of the highest range of used pages that touches [first, last), within its word.
PTXRT_DEVICE_INLINE uint32_t find_used_range(const abi::heap_state &heap, uint32_t first,
                                             uint32_t last) {
#pragma unroll 1
  for (uint32_t word = (last - 1) / 32 + 1; word-- > first / 32;) {
    const uint32_t used = load_relaxed(&heap.used_pages[word]);
    if (const uint32_t inside = used & range_bits(word, first, last); inside != 0) {
      const uint32_t free_below = ~used & low_bits(lowest_bit(inside));
      return word * 32 + (free_below == 0 ? 0 : highest_bit(free_below) + 1);
    }
  }
  return no_page;
}

/// The highest free run that ends at or below `top`, if it starts in the same word of the bitmap as
/// a run that ends there.
PTXRT_DEVICE_INLINE uint32_t find_run_near(const abi::heap_state &heap, run_request request,
                                           uint32_t top) {
  for (const uint32_t word = (top - request.pages) / 32;;) {
    const uint32_t first = run_below(heap, request, top);
    if (first / 32 != word) {
      return no_page;
    }
    top = find_used_range(heap, first, first + request.pages);
    if (top == no_page) {
      return first;
    }
  }
}

/// The highest free run below the high-water mark, so that a run costs the same however many
/// there are, or else the highest of all.
PTXRT_DEVICE_INLINE uint32_t find_top_run(const abi::heap_state &heap, run_request request) {
  bool uses_watermark = true;
  for (uint32_t top = heap.page_count;;) {
    // Read at each step, or a slow thread would have to walk over every run that faster ones take.
    const uint32_t watermark = load_relaxed(&heap.search->high_water);
    const uint32_t first = run_below(
        heap, request, uses_watermark ? min(top, (heap.page_words() - watermark) * 32) : top);
    if (first == no_page) {
      if (!uses_watermark) {
        return no_page;
      }
      uses_watermark = false;
      top = heap.page_count;
    } else if (top = find_used_range(heap, first, first + request.pages); top == no_page) {
      move_watermark(&heap.search->high_water, watermark,
                     heap.page_words() - (first + request.pages + 31) / 32);
      return first;
    }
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

/// Retires empty slabs until the descriptors show room for the run. Unowned pages count as room.
PTXRT_DEVICE_INLINE bool make_room_for_run(const abi::heap_state &heap, run_request request) {
#pragma unroll 1
  for (uint32_t scans = 0; scans < max_scans; ++scans) {
    const uint32_t epoch = begin_epoch(&heap.search->page_epoch);
    uint32_t first = run_below(heap, request, heap.page_count);
#pragma unroll 1
    for (uint32_t page = heap.page_count; first != no_page && page > first;) {
      if (const descriptor seen = scan_descriptor(heap, page - 1); seen.is_empty_slab(heap)) {
        retire_if_empty(heap, page - 1, seen);
      } else if (--page; seen.kind() != descriptor::unowned) {
        first = run_below(heap, request, page);
      }
    }
    if (first != no_page) {
      return true;
    }
    if (is_same_epoch(&heap.search->page_epoch, epoch)) {
      // Do not cache the failure of an aligned run: an unaligned one of its size might fit.
      if (request.page_mask == 0) {
        store_relaxed(&heap.search->failed_run, join_words(epoch, request.pages));
      }
      break;
    }
  }
  return false;
}

/// A thread skips `runs_to_skip` runs of its own size, so that threads do not all race for the top
/// pages. At first that is its rank in the warp. After a lost race it is random, in a wider window.
PTXRT_DEVICE_INLINE void *allocate_run(const abi::heap_state &heap, run_request request,
                                       uint32_t runs_to_skip) {
  uint32_t window = 32;
  for (back_off pause; !is_run_known_to_fail(*heap.search, request.pages);) {
    uint32_t first = find_top_run(heap, request);
    if (first == no_page) {
      if (!make_room_for_run(heap, request)) {
        break;
      }
      pause.wait();
      continue;
    }
    // Staying within the top quarter of what is left keeps the rest in one piece.
    if (const uint32_t skip = runs_to_skip % (first / 4 / request.pages + 1) * request.pages;
        skip != 0) {
      const uint32_t lower = find_run_near(heap, request, first - skip + request.pages);
      first = lower == no_page ? first : lower;
    }
    if (claim_pages(heap, first, first + request.pages)) {
#pragma unroll 1
      for (uint32_t page = first; page < first + request.pages; ++page) {
        const uint32_t kind = page == first ? descriptor::run_head : descriptor::run_tail;
        store_relaxed(&heap.descriptors[page], descriptor::run(kind, request.pages).word);
      }
      return page_address(heap, first);
    }
    window = min(window * 4, heap.page_count);
    runs_to_skip = scale_hash(retry_hash(), window);
  }
  return nullptr;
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
