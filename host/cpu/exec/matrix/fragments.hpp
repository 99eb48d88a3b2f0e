// Moves a matrix between the fragments of a warp's lanes and one row-major array.
//
// Every layout is a sequence of tiles of 8 rows. Four lanes share a tile's row, and each holds one
// chunk of it: a register of a factor, or two elements of an accumulator.
//
//     row 0:  lane 0  | lane 1  | lane 2  | lane 3          the tiles of A and C     of B
//     ...                                                        0 2                 0 1
//     row 7:  lane 28 | lane 29 | lane 30 | lane 31              1 3                 2 3
//
// These are PTX's layouts for `mma`. It leaves those of `wmma` open.
#pragma once

#include "cpu/abi/matrix.hpp"

#include <cstring>

namespace ptxrt::cpu::matrix {

/// The largest is an A of 16 by 16 doubles.
struct alignas(16) dense : std::array<std::byte, 2048> {
  template <class T> T get(size_t index) const {
    T element;
    std::memcpy(&element, data() + index * sizeof(T), sizeof(T));
    return element;
  }
  template <class T> void set(size_t index, T element) {
    std::memcpy(data() + index * sizeof(T), &element, sizeof(T));
  }
};

void gather(const warp_registers &from, const operand &matrix, dense &to);
void scatter(const dense &from, const operand &matrix, warp_registers &to);

/// Transposes `rows` by `columns` elements of `size` bytes.
void transpose(const std::byte *from, size_t rows, size_t columns, size_t size, std::byte *to);

/// The matrices of one of the four products of `opcode::multiply_in_quads`, which lanes
/// `4 * quad` to `4 * quad + 3` and the same lanes plus 16 hold.
void gather_quad(const warp_registers &from, const operand &matrix, bool is_transposed,
                 uint32_t quad, dense &to);
void scatter_quad(const dense &from, const operand &matrix, uint32_t quad, warp_registers &to);

} // namespace ptxrt::cpu::matrix
