#pragma once

#include <ptxrt/detail/abi/heap.hpp>
#include <ptxrt/host/heap_stats.hpp>
#include <span>

namespace ptxrt::loader {

/// What a heap holds while no kernel uses it, and what is wrong with its metadata. `metadata` is a
/// copy of the device's memory from `state.descriptors` up to `state.pages`.
heap_stats take_census(const abi::heap_state &state, std::span<const std::byte> metadata);

} // namespace ptxrt::loader
