// Measures a heap from a copy of its metadata, and verifies that metadata on the way.
#pragma once

#include <functional>
#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/host/heap_stats.hpp>
#include <span>

namespace ptxrt::loader {

/// `metadata` is a copy of device memory from `state.descriptors` up to `state.pages`, taken while
/// no kernel was running.
heap_stats compute_heap_stats(const abi::heap_state &state, std::span<const std::byte> metadata);

/// The lines of `--heap-stats`. Throws `kernel_failure` after them if the metadata is damaged.
void report_heap(const heap_stats &stats, const std::function<void(std::string_view)> &report);

} // namespace ptxrt::loader
