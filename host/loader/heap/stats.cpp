#include "loader/heap/stats.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <map>
#include <ptxrt/detail/abi/page_descriptor.hpp>
#include <ptxrt/host/error.hpp>

namespace ptxrt::loader {
namespace {

using devicelib::heap::descriptor;
using devicelib::heap::no_page;

class heap_walker {
public:
  heap_walker(const abi::heap_state &state, std::span<const std::byte> metadata)
      : heap_(state), metadata_(metadata), search_(read(state.search)) {}

  heap_stats walk() && {
    for (uint32_t page = 0; page < heap_.page_count; ++page) {
      visit(page);
    }
    if (tail_pages_left_ != 0) {
      report(heap_.page_count - 1, "its run passes the end of the heap");
    }
    if (std::ranges::any_of(search_.demand, [](uint64_t bytes) { return bytes != 0; })) {
      stats_.damage.emplace_back("a request is still counted as in progress");
    }
    for (const auto &[slot_size, use] : classes_) {
      stats_.classes.push_back(use);
    }
    return std::move(stats_);
  }

private:
  /// Reads a device address from the host's copy.
  template <class T> T read(const T *address) const {
    const size_t offset =
        reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(heap_.descriptors);
    T value;
    std::memcpy(&value, metadata_.subspan(offset, sizeof(T)).data(), sizeof(T));
    return value;
  }

  bool bit(const uint32_t *words, uint32_t index) const {
    return (read(words + index / 32) >> index % 32 & 1) != 0;
  }

  void report(uint32_t page, std::string_view what) {
    stats_.damage.push_back(fmt::format("page {}: {}", page, what));
  }

  void visit(uint32_t page) {
    const descriptor owner = {read(heap_.descriptors + page)};
    const bool is_owned = owner.kind() != descriptor::unowned;
    if (bit(heap_.used_pages, page) != is_owned) {
      report(page, is_owned ? "it has an owner, but is marked free"
                            : "it has no owner, but is marked used");
    }
    check_run(page, owner);
    check_cached_failures(page, owner);
    uint64_t live = 0;
    if (owner.is_slab()) {
      live = slab_live_ = visit_slab(page, owner);
    } else if (owner.kind() == descriptor::span_tail) {
      check_freed_slots(page, 0, 0);
      free_run_ = slab_live_ == 0 ? free_run_ + heap_.page_size() : 0;
      stats_.largest_free_run = std::max(stats_.largest_free_run, free_run_);
      return;
    } else {
      check_freed_slots(page, 0, 0);
      live = is_owned ? heap_.page_size() : 0;
      stats_.large_bytes += live;
      stats_.free_bytes += heap_.page_size() - live;
    }
    stats_.live_bytes += live;
    free_run_ = live == 0 ? free_run_ + heap_.page_size() : 0;
    stats_.largest_free_run = std::max(stats_.largest_free_run, free_run_);
  }

  void check_run(uint32_t page, descriptor owner) {
    const bool is_tail =
        owner.kind() == descriptor::run_tail || owner.kind() == descriptor::span_tail;
    if (is_tail != (tail_pages_left_ != 0)) {
      report(page, is_tail ? "it continues no run" : "it lies within a run, but is no part of it");
    }
    if (is_tail && tail_pages_left_ != 0 &&
        (owner.kind() == descriptor::span_tail ? page - owner.pages() : no_page) != span_start_) {
      report(page, "it belongs to another run than the page before it");
    }
    tail_pages_left_ = is_tail && tail_pages_left_ != 0 ? tail_pages_left_ - 1 : 0;
    if (owner.kind() == descriptor::run_head) {
      ++stats_.large_blocks;
      if (owner.pages() == 0) {
        report(page, "its run has no pages");
      }
      tail_pages_left_ = std::max(owner.pages(), 1U) - 1;
      span_start_ = no_page;
    } else if (owner.is_slab()) {
      tail_pages_left_ = abi::slab_pages(owner.kind()) - 1;
      span_start_ = page;
    }
  }

  /// While a cached allocation failure is current, malloc returns null without searching the pages.
  void check_cached_failures(uint32_t page, descriptor owner) {
    const bool is_free = owner.kind() == descriptor::unowned;
    unowned_pages_ = is_free ? unowned_pages_ + 1 : 0;
    for (uint32_t size_class = 1; size_class < abi::class_count; ++size_class) {
      const abi::class_search_state &own = search_.classes[size_class];
      const bool is_current =
          own.failed_epochs != 0 &&
          own.failed_epochs == devicelib::join_words(search_.page_epoch, own.slot_epoch);
      if (is_current &&
          (unowned_pages_ >= abi::slab_pages(size_class) || owner.has_room(heap_, size_class))) {
        report(page, fmt::format("it has room, but slots of {} bytes are recorded as exhausted",
                                 heap_.slot_size(size_class)));
      }
    }
    if (is_free &&
        search_.failed_run == devicelib::join_words(search_.page_epoch, unowned_pages_)) {
      report(page, fmt::format("it ends {} free pages, but such runs are recorded as exhausted",
                               unowned_pages_));
    }
  }

  /// Returns the live bytes.
  uint64_t visit_slab(uint32_t page, descriptor slab) {
    if (slab.kind() > abi::size_class(heap_.page_size() / 2) && !abi::is_span(slab.kind())) {
      report(page, fmt::format("there is no size class {}", slab.kind()));
      return heap_.page_size();
    }
    if (slab.pending(heap_) != 0 && search_.has_old_allocator == 0) {
      report(page, "a claim on its slots was never settled");
    }
    const uint32_t handed_out = slab.handed_out(heap_);
    check_freed_slots(page, slab.count(), handed_out);
    const uint64_t live = handed_out - std::min(slab.count(), handed_out);
    ptxrt_heap_class &use = classes_[heap_.slot_size(slab.kind())];
    use.slot_size = heap_.slot_size(slab.kind());
    ++use.slabs;
    use.live_blocks += live;
    // An empty slab counts as whole free pages, including the remainder after its last slot.
    stats_.free_bytes += live == 0 ? uint64_t{heap_.page_size()} * abi::slab_pages(slab.kind())
                                   : (slab.capacity(heap_) - live) * use.slot_size;
    return live * use.slot_size;
  }

  void check_freed_slots(uint32_t page, uint32_t counted, uint32_t handed_out) {
    uint32_t marked = 0;
    uint32_t end = 0;
    for (uint32_t word = 0; word < heap_.slot_words(); ++word) {
      const uint32_t bits = read(heap_.freed_slots + uint64_t{page} * heap_.slot_words() + word);
      marked += devicelib::count_bits(bits);
      end = bits == 0 ? end : word * 32 + devicelib::highest_bit(bits) + 1;
    }
    if (marked != counted) {
      report(page, fmt::format("{} slots are marked freed, but {} are counted", marked, counted));
    }
    if (end > handed_out) {
      report(page, fmt::format("slot {} is marked freed, but was never handed out", end - 1));
    }
  }

  const abi::heap_state &heap_;
  std::span<const std::byte> metadata_;
  abi::heap_search_state search_;
  heap_stats stats_;
  std::map<uint32_t, ptxrt_heap_class>
      classes_;                   ///< By slot size, which a span may share with a page.
  uint64_t slab_live_ = 0;        ///< The live bytes of the last slab.
  uint32_t span_start_ = no_page; ///< The first page of the last slab, unless a run came after it.
  uint64_t free_run_ = 0;
  uint32_t unowned_pages_ = 0;
  uint32_t tail_pages_left_ = 0;
};

} // namespace

heap_stats compute_heap_stats(const abi::heap_state &state, std::span<const std::byte> metadata) {
  return heap_walker(state, metadata).walk();
}

void report_heap(const heap_stats &stats, const std::function<void(std::string_view)> &report) {
  if (stats.live_bytes + stats.free_bytes == 0 && stats.damage.empty()) {
    report("heap: no kernel uses it");
    return;
  }
  report(fmt::format("heap: {} bytes live, {} bytes free, largest free run {} bytes, {} failed "
                     "request(s)",
                     stats.live_bytes, stats.free_bytes, stats.largest_free_run,
                     stats.failed_requests));
  for (const auto &[slot_size, slabs, live_blocks] : stats.classes) {
    report(fmt::format("  class of {} bytes: {} live block(s) in {} slab(s)", slot_size,
                       live_blocks, slabs));
  }
  if (stats.large_blocks != 0) {
    report(fmt::format("  larger: {} live block(s) in {} bytes", stats.large_blocks,
                       stats.large_bytes));
  }
  for (const std::string &finding : stats.damage) {
    report("  damage: " + finding);
  }
  if (!stats.damage.empty()) {
    throw kernel_failure(kernel_failure::cause::other,
                         "the heap's metadata is damaged; --heap-check finds a bad free");
  }
}

} // namespace ptxrt::loader
