// Measures a heap from a copy of its metadata, and verifies that metadata on the way.
#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/host/heap_stats.hpp>
#include <span>

namespace ptxrt::loader {

/// `metadata` is a copy of device memory from `state.descriptors` up to `state.pages`, taken while
/// no kernel was running.
heap_stats compute_heap_stats(const abi::heap_state &state, std::span<const std::byte> metadata);

} // namespace ptxrt::loader
