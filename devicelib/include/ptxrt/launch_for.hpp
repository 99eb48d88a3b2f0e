// A launch with one thread for each key of a box.
//
// A block is a tile of the box. Both the grid and the block lie along x alone, so that neither the
// rank nor the limits on y and z matter: a block finds its tile by dividing its index, and a thread
// finds its place in the tile from the bits of its index.
#pragma once

#include <ptxrt/thread_context.hpp>

namespace ptxrt {

/// A key or none, as `std::optional` would give it if nvcc let device code use that.
template <size_t Rank> class optional_key {
public:
  constexpr optional_key() = default;
  PTXRT_HOST_DEVICE constexpr optional_key(const key<Rank> &value, bool is_set)
      : value_(value), is_set_(is_set) {}

  PTXRT_HOST_DEVICE explicit constexpr operator bool() const { return is_set_; }
  PTXRT_HOST_DEVICE constexpr bool has_value() const { return is_set_; }
  PTXRT_HOST_DEVICE constexpr const key<Rank> &operator*() const { return value_; }
  PTXRT_HOST_DEVICE constexpr const key<Rank> *operator->() const { return &value_; }

private:
  key<Rank> value_;
  bool is_set_ = false;
};

namespace detail {

/// Divides a number below 2^31 with one multiplication. A GPU has no integer divider.
struct block_divisor {
  uint32_t value = 1;
  uint32_t multiplier = 0;
  uint32_t shift = 0;

  static PTXRT_HOST_DEVICE constexpr block_divisor of(uint32_t divisor) {
    const uint32_t bits = ceil_log2(divisor);
    return {divisor, static_cast<uint32_t>((uint64_t{1} << (31 + bits)) / divisor + 1), bits};
  }
  PTXRT_HOST_DEVICE constexpr uint32_t divide(uint32_t n) const {
    return static_cast<uint32_t>(uint64_t{n * 2} * multiplier >> 32) >> shift;
  }
};

} // namespace detail

/// The axis along which the lanes of a warp lie. It should be the one that is fastest in memory.
enum class warp_axis : uint8_t { first, last };

/// Launch a kernel with `grid` and `block`, and pass it this by value.
template <size_t Rank> class box_launch {
public:
  dim3 grid;
  dim3 block;

  /// The corners are inclusive. An empty box gets one thread, which has no key.
  PTXRT_HOST_DEVICE constexpr box_launch(const key<Rank> &first, const key<Rank> &last,
                                         uint32_t threads_per_block,
                                         warp_axis lanes = warp_axis::first) {
    bool is_empty = false;
    for (size_t axis = 0; axis < Rank; ++axis) {
      is_empty |= last[axis] < first[axis];
    }
    if (is_empty || threads_per_block == 0) {
      block = threads_per_block == 0 ? 0 : 1;
      return;
    }
    for (size_t axis = 0; axis < Rank; ++axis) {
      axes_[axis].first = static_cast<uint64_t>(first[axis]);
      const uint64_t span = static_cast<uint64_t>(last[axis]) - axes_[axis].first;
      axes_[axis].length = detail::smaller(span, UINT64_MAX - 1) + 1;
    }
    block = choose_tile(threads_per_block, lanes);

    // A box with too many tiles gets a grid past the limit, which a launch refuses.
    uint64_t tiles = 1;
    for (axis_plan &axis : axes_) {
      const uint64_t count = detail::divide_up<uint64_t>(axis.length, axis.side);
      axis.tiles = detail::block_divisor::of(detail::to_axis(count));
      tiles = detail::saturating_product(tiles, count);
    }
    grid = tiles;
  }

  PTXRT_HOST_DEVICE constexpr bool empty() const { return axes_[0].length == 0; }

  /// The key of `thread`, or none if it lies outside the box.
  PTXRT_HOST_DEVICE constexpr optional_key<Rank> key_of(const thread_context &thread) const {
    key<Rank> position;
    bool is_inside = true;
    uint32_t rest = thread.block_idx.x;
    for (size_t index = 0; index < Rank; ++index) {
      const axis_plan &axis = axes_[index];
      const uint32_t next = index + 1 == Rank ? 0 : axis.tiles.divide(rest);
      const uint32_t tile = rest - next * axis.tiles.value;
      const uint32_t within =
          Rank == 1 ? thread.thread_idx.x : thread.thread_idx.x >> axis.shift & axis.mask;
      const uint64_t offset = uint64_t{tile} * axis.side + within;
      is_inside &= offset < axis.length;
      position[index] = static_cast<int64_t>(axis.first + offset);
      rest = next;
    }
    return {position, is_inside};
  }

#if PTXRT_CUDA
  /// The calling thread's key.
  PTXRT_DEVICE_INLINE optional_key<Rank> current_key() const {
    return key_of(thread_context::current());
  }
#endif

private:
  struct axis_plan {
    uint64_t first = 0;
    uint64_t length = 0;
    detail::block_divisor tiles;
    uint32_t side = 1; ///< Of a tile.
    uint32_t shift = 0;
    uint32_t mask = 0;
  };

  /// Grows the warp's axis to 32 threads, then doubles the other axes in turn. Returns the volume.
  PTXRT_HOST_DEVICE constexpr uint32_t choose_tile(uint32_t threads, warp_axis lanes) {
    const auto nth = [&](size_t place) -> axis_plan & {
      return axes_[lanes == warp_axis::first ? place : Rank - 1 - place];
    };
    uint32_t volume = 1;
    const auto grow = [&](axis_plan &axis, uint32_t limit) {
      const bool grows = volume <= limit / 2 && axis.side < axis.length;
      axis.side *= grows ? 2 : 1;
      volume *= grows ? 2 : 1;
      return grows;
    };
    while (grow(nth(0), detail::smaller(threads, 32U))) {
    }
    for (bool grew = true; grew;) {
      grew = false;
      for (size_t place = 1; place < Rank; ++place) {
        grew |= grow(nth(place), threads);
      }
      grew = grew || grow(nth(0), threads);
    }

    // The outermost axis has all the remaining bits, so its side need not be a power of two.
    size_t outermost = Rank - 1;
    while (outermost > 0 && nth(outermost).length == 1) {
      --outermost;
    }
    uint32_t inner = 1;
    for (size_t place = 0; place <= outermost; ++place) {
      axis_plan &axis = nth(place);
      axis.shift = detail::ceil_log2(inner);
      axis.mask = place == outermost ? UINT32_MAX : axis.side - 1;
      if (place == outermost) {
        axis.side = static_cast<uint32_t>(detail::smaller<uint64_t>(threads / inner, axis.length));
      }
      inner *= axis.side;
    }
    return inner;
  }

  axis_plan axes_[Rank];
};

/// A launch that covers the box with these inclusive corners, in blocks of at most
/// `threads_per_block`.
template <size_t Rank, size_t LastRank = Rank>
PTXRT_HOST_DEVICE constexpr box_launch<Rank>
launch_for(const key<Rank> &first, const key<LastRank> &last, uint32_t threads_per_block = 256) {
  static_assert(LastRank == Rank, "the corners of a box must have the same rank");
  if constexpr (LastRank == Rank) {
    return {first, last, threads_per_block};
  } else {
    return {first, first, threads_per_block};
  }
}

} // namespace ptxrt
