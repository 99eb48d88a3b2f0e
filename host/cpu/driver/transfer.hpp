// Copies and fills. Each is a task in a stream, and the caller waits for it only where a GPU's
// driver would:
//
//                           plain call   ...Async
//   device to device        no           no
//   to pageable memory      yes          yes
//   from pageable memory    yes          only above `max_staged`; the source is read at once
//   host to host            yes          yes
//   other page-locked       yes          no
//   managed                 yes          no
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu::transfer {

/// A stream for an ...Async call, and nothing for a plain one.
using async_stream = std::optional<cu::stream>;

struct shape {
  size_t width; ///< In bytes.
  size_t height = 1;

  /// From the first byte to the last, when rows are `pitch` apart. Throws if they overlap.
  size_t span(size_t pitch) const;
};

/// One side of a copy, whose bounds have been checked.
struct operand {
  enum class memory_type : uint8_t { device, managed, page_locked, pageable };

  memory_type where;
  std::byte *bytes;
  std::shared_ptr<void> storage;     ///< In case it is freed before the copy runs.
  std::shared_ptr<std::byte> shadow; ///< Of `bytes`. See `allocation::shadow`.
  size_t pitch = 0;
};

operand on_device(const context &owner, cu::address address, size_t size);
operand on_host(const void *host, size_t size);
/// Unified addressing: the memory of any context, or else the host's.
operand anywhere(cu::address address, size_t size);

void copy(context &current, const operand &to, operand from, shape rows, async_stream stream);

/// Sets `width` words of `word_size` bytes in each of `height` rows.
void fill(context &current, cu::address to, size_t pitch, uint32_t word, size_t word_size,
          size_t width, size_t height, async_stream stream);

} // namespace ptxrt::cpu::transfer
