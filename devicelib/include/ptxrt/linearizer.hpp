// A linearizer gives each key of a shape its own place in the storage. It is any type with a
// trivially copyable member class like this, which a view holds:
//
//   template <size_t Rank> struct mapping {
//     explicit mapping(key<Rank> shape);
//     uint64_t storage_size() const;
//     uint64_t linear_id(key<Rank> position) const;   // below storage_size()
//   };
#pragma once

#include <ptxrt/key.hpp>

namespace ptxrt {

template <class Linearizer, size_t Rank>
concept linearizer = requires(const Linearizer::template mapping<Rank> mapping, key<Rank> shape) {
  decltype(mapping)(shape);
  static_cast<uint64_t>(mapping.storage_size());
  static_cast<uint64_t>(mapping.linear_id(shape));
};

namespace detail {

template <class Id, bool LastIsFastest> struct strided {
  static constexpr uint64_t max_storage_size = sizeof(Id) == 4 ? INT32_MAX : INT64_MAX;

  template <size_t Rank> class mapping {
  public:
    PTXRT_HOST_DEVICE explicit constexpr mapping(const key<Rank> &shape) {
      uint64_t product = 1;
      for (size_t place = 0; place < Rank; ++place) {
        product *= static_cast<uint64_t>(shape[axis_at(place)]);
        products_[place] = static_cast<Id>(product);
      }
    }

    PTXRT_HOST_DEVICE constexpr uint64_t storage_size() const {
      return static_cast<uint64_t>(products_[Rank - 1]);
    }

    PTXRT_HOST_DEVICE constexpr uint64_t linear_id(const key<Rank> &position) const {
      auto id = static_cast<Id>(position[axis_at(0)]);
      for (size_t place = 1; place < Rank; ++place) {
        id += static_cast<Id>(position[axis_at(place)]) * products_[place - 1];
      }
      return static_cast<uint64_t>(id);
    }

  private:
    static PTXRT_HOST_DEVICE constexpr size_t axis_at(size_t place) {
      return LastIsFastest ? Rank - 1 - place : place;
    }

    /// Given only the shape, LLVM factors the strides, and then multiplies anew for each neighbour.
    Id products_[Rank] = {};
  };
};

} // namespace detail

/// The order of CUDA's threads, and of Fortran's arrays.
struct first_axis_fastest : detail::strided<int64_t, false> {};
/// The order of C's arrays, and of NumPy's by default.
struct last_axis_fastest : detail::strided<int64_t, true> {};

// The same orders in 32-bit arithmetic, for a grid of fewer than 2^31 elements.
struct first_axis_fastest_32 : detail::strided<int32_t, false> {};
struct last_axis_fastest_32 : detail::strided<int32_t, true> {};

namespace detail {

/// Byte offsets straight from a key, for the linearizers that have strides in 64 bits. A neighbour
/// is then one addition away, where scaling each linear id would cost a wide multiplication.
template <class Linearizer, size_t Rank, uint64_t Unit> struct byte_strides {
  static constexpr bool exist = false;
  PTXRT_HOST_DEVICE explicit constexpr byte_strides(const key<Rank> & /*shape*/) {}
};

template <class Linearizer, size_t Rank, uint64_t Unit>
  requires std::is_same_v<Linearizer, first_axis_fastest> ||
           std::is_same_v<Linearizer, last_axis_fastest>
struct byte_strides<Linearizer, Rank, Unit> {
  static constexpr bool exist = true;
  PTXRT_HOST_DEVICE explicit constexpr byte_strides(const key<Rank> &shape)
      : mapping_(in_bytes(shape)) {}

  PTXRT_HOST_DEVICE constexpr uint64_t offset(const key<Rank> &position) const {
    return mapping_.linear_id(in_bytes(position));
  }

private:
  static PTXRT_HOST_DEVICE constexpr key<Rank> in_bytes(key<Rank> axes) {
    axes[std::is_same_v<Linearizer, last_axis_fastest> ? Rank - 1 : 0] *= int64_t{Unit};
    return axes;
  }

  Linearizer::template mapping<Rank> mapping_;
};

} // namespace detail

/// Contiguous tiles, with the first axis fastest within a tile and among tiles. Give one side for
/// all axes, or one for each. The shape is padded to whole tiles.
template <uint32_t... Sides> struct tiled {
  static_assert(sizeof...(Sides) > 0 && ((Sides > 0) && ...), "a tile needs sides of at least 1");

  template <size_t Rank> class mapping {
  public:
    PTXRT_HOST_DEVICE explicit constexpr mapping(const key<Rank> &shape)
        : tiles_(tile_of(shape + sides() - 1)) {
      static_assert(sizeof...(Sides) == 1 || sizeof...(Sides) == Rank,
                    "a tile needs one side for all axes, or one for each axis of the grid");
    }

    PTXRT_HOST_DEVICE constexpr uint64_t storage_size() const {
      return tiles_.storage_size() * sides().volume();
    }

    PTXRT_HOST_DEVICE constexpr uint64_t linear_id(const key<Rank> &position) const {
      key<Rank> within;
      for (size_t axis = 0; axis < Rank; ++axis) {
        within[axis] = static_cast<int64_t>(static_cast<uint64_t>(position[axis]) % side(axis));
      }
      return tiles_.linear_id(tile_of(position)) * sides().volume() +
             first_axis_fastest::mapping<Rank>(sides()).linear_id(within);
    }

  private:
    static PTXRT_HOST_DEVICE constexpr key<Rank> sides() {
      if constexpr (sizeof...(Sides) == Rank) {
        return {Sides...};
      } else {
        return key<Rank>::filled((Sides + ... + 0));
      }
    }

    /// Unsigned, so that a side that is a power of two costs a shift and a mask.
    static PTXRT_HOST_DEVICE constexpr uint64_t side(size_t axis) {
      return static_cast<uint64_t>(sides()[axis]);
    }

    static PTXRT_HOST_DEVICE constexpr key<Rank> tile_of(key<Rank> position) {
      for (size_t axis = 0; axis < Rank; ++axis) {
        position[axis] = static_cast<int64_t>(static_cast<uint64_t>(position[axis]) / side(axis));
      }
      return position;
    }

    first_axis_fastest::mapping<Rank> tiles_;
  };
};

/// Z-order: the bits of the axes alternate, with the first axis lowest. The curve fills a cube
/// whose side is the shortest axis rounded up to a power of two. A longer shape is a grid of such
/// cubes, so that a thin one is not padded to its longest axis.
struct morton {
  template <size_t Rank> class mapping {
  public:
    PTXRT_HOST_DEVICE explicit constexpr mapping(const key<Rank> &shape)
        : side_bits_(choose_side_bits(shape)), cubes_(cube_of(shape - 1) + 1) {}

    PTXRT_HOST_DEVICE constexpr uint64_t storage_size() const {
      return cubes_.storage_size() << side_bits_ * Rank;
    }

    PTXRT_HOST_DEVICE constexpr uint64_t linear_id(const key<Rank> &position) const {
      uint64_t id = cubes_.linear_id(cube_of(position)) << side_bits_ * Rank;
      for (size_t axis = 0; axis < Rank; ++axis) {
        id |= spread(static_cast<uint32_t>(position[axis]) & ((1U << side_bits_) - 1)) << axis;
      }
      return id;
    }

  private:
    /// With one axis, Z-order is the plain order.
    static constexpr uint32_t max_side_bits = Rank == 1 ? 0 : 63 / Rank;

    static PTXRT_HOST_DEVICE constexpr uint32_t choose_side_bits(const key<Rank> &shape) {
      uint32_t bits = max_side_bits;
      for (size_t axis = 0; axis < Rank; ++axis) {
        bits = detail::smaller(bits, detail::ceil_log2(static_cast<uint64_t>(shape[axis])));
      }
      return bits;
    }

    PTXRT_HOST_DEVICE constexpr key<Rank> cube_of(key<Rank> position) const {
      for (size_t axis = 0; axis < Rank; ++axis) {
        position[axis] >>= side_bits_;
      }
      return position;
    }

    /// Moves bit `i` to bit `i * Rank`, by splitting runs of bits in halves.
    template <uint32_t Run = 16> static PTXRT_HOST_DEVICE constexpr uint64_t spread(uint64_t bits) {
      if constexpr (Run == 0) {
        return bits;
      } else if constexpr (Run >= max_side_bits) {
        return spread<Run / 2>(bits);
      } else {
        constexpr uint64_t runs = run_mask(Run);
        return spread<Run / 2>((bits | bits << Run * (Rank - 1)) & runs);
      }
    }

    static PTXRT_HOST_DEVICE constexpr uint64_t run_mask(uint32_t run) {
      uint64_t mask = 0;
      for (uint32_t bit = 0; bit != max_side_bits; ++bit) {
        mask |= uint64_t{1} << ((bit - bit % run) * Rank + bit % run);
      }
      return mask;
    }

    uint32_t side_bits_;
    first_axis_fastest::mapping<Rank> cubes_;
  };
};

} // namespace ptxrt
