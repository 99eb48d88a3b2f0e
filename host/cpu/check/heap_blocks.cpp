#include "cpu/check/heap_blocks.hpp"

#include "cpu/exec/faults.hpp"

#include <cstring>
#include <fmt/core.h>

namespace ptxrt::cpu::check {
namespace {

constexpr uint64_t chunk_size = 1024;

constexpr uint64_t chunk_bytes(uint64_t block_size, uint64_t offset) {
  return offset < block_size ? std::min(chunk_size, block_size - offset) : 0;
}

} // namespace

heap_blocks::entry *heap_blocks::at_or_below(uint64_t address) {
  const auto above = blocks_.upper_bound(address);
  return above == blocks_.begin() ? nullptr : &*std::prev(above);
}

void heap_blocks::allocate(const allocation_shadow &memory, uint64_t start, uint64_t size,
                           thread_id by) {
  const std::scoped_lock lock(mutex_);
  blocks_.erase(blocks_.upper_bound(start), blocks_.lower_bound(start + std::max(size, 1UL)));
  block &info = blocks_[start];
  for (const uint64_t offset : info.addressable) {
    const uint64_t first = start + offset - memory.base;
    const uint64_t kept = chunk_bytes(size, offset);
    const uint64_t before = chunk_bytes(info.size, offset);
    memory.accesses.set_addressable(first, before, false);
    memory.accesses.set_addressable(first, kept, true);
    std::memset(memory.initialised.data() + first + kept, 0, before - std::min(kept, before));
  }
  const bool is_header = info.is_header || (info.is_live && size == 0);
  info = {size, true, by, std::move(info.addressable), is_header};
}

bool heap_blocks::release(const allocation_shadow &memory, uint64_t start, thread_id by) {
  const std::scoped_lock lock(mutex_);
  const auto found = blocks_.find(start);
  if (found == blocks_.end() || !found->second.is_live) {
    return false;
  }
  block &freed = found->second;
  for (const uint64_t offset : freed.addressable) {
    const uint64_t first = start + offset - memory.base;
    memory.accesses.set_addressable(first, chunk_bytes(freed.size, offset), false);
    std::memset(memory.initialised.data() + first, 0, chunk_bytes(freed.size, offset));
  }
  freed = {freed.size, false, by, {}, freed.is_header};
  return true;
}

bool heap_blocks::make_addressable(const allocation_shadow &memory, uint64_t address,
                                   uint64_t size) {
  const std::scoped_lock lock(mutex_);
  entry *found = at_or_below(address);
  if (found == nullptr || !found->second.is_live ||
      address + size > found->first + found->second.size) {
    return false;
  }
  auto &[start, info] = *found;
  const uint64_t offset = (address - start) / chunk_size * chunk_size;
  memory.accesses.set_addressable(start + offset - memory.base, chunk_bytes(info.size, offset),
                                  true);
  info.addressable.push_back(offset);
  return true;
}

std::string heap_blocks::describe(uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const entry *found = at_or_below(address);
  // Allocations lie in regions of their own.
  if (found == nullptr ||
      address >> region_shift > (found->first + found->second.size) >> region_shift) {
    return {};
  }
  if (const auto next = blocks_.upper_bound(address);
      found->second.is_header && found->second.size == 0 && next != blocks_.end()) {
    found = &*next;
  }
  const auto &[start, info] = *found;
  return fmt::format("at offset {} of a {}-byte heap block that {} {}",
                     static_cast<int64_t>(address - start), info.size,
                     describe_thread(info.by.block, info.by.thread),
                     info.is_live ? "allocated" : "freed");
}

} // namespace ptxrt::cpu::check
