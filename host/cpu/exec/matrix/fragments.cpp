#include "cpu/exec/matrix/fragments.hpp"

#include <emmintrin.h>

namespace ptxrt::cpu::matrix {
namespace {

/// Calls `visit` with `size` as a constant, so that its loops unroll into vector instructions.
template <size_t... Sizes> void with_constant_size(size_t size, auto visit) {
  (..., (size == Sizes ? visit(std::integral_constant<size_t, Sizes>{}) : void()));
}

/// Calls `copy` for each row of each tile. It gets the register of each word of a chunk, the row's
/// first lane, and the row's offset in the dense matrix.
void for_each_tile_row(auto &file, const operand &matrix, auto copy) {
  const size_t size = size_of(matrix.type);
  const size_t pitch = matrix.row_bytes();
  const size_t band = matrix.use == role::b ? 8 : std::min<size_t>(matrix.rows, 16);
  const size_t height = matrix.rows;
  const size_t chunk = matrix.use == role::accumulator ? 2 * size : std::max<size_t>(size, 4);
  with_constant_size<1, 2, 4>(chunk / 4, [&](auto words) {
    const register_index *next = matrix.registers.data();
    for (size_t top = 0; top < height; top += band) {
      for (size_t left = 0; left < pitch; left += 16 * words) {
        for (size_t first = top; first < top + band; first += 8) {
          std::array<decltype(file[0].data()), words> registers;
          for (auto &each : registers) {
            each = file[*next++].data();
          }
          for (size_t row = 0; row < 8; ++row) {
            copy(registers, row * 4, (first + row) * pitch + left);
          }
        }
      }
    }
  });
}

/// Calls `copy` for each element of one quad pair's matrix, with its offset in the register file
/// and in the dense matrix.
void for_each_quad_element(const operand &matrix, bool is_transposed, uint32_t quad, auto copy) {
  const size_t size = size_of(matrix.type);
  for (size_t member = 0; member < 8; ++member) {
    const size_t lane = member / 4 * 16 + quad * 4 + member % 4;
    for (size_t index = 0; index < matrix.columns; ++index) {
      size_t row = member;
      size_t column = index;
      if (matrix.type == element::f32) {
        row = (member & 5) | (index & 2);
        column = (index & 5) | (member & 2);
      } else if (is_transposed) {
        row = (member & 4) | index;
        column = member & 3;
      }
      copy(matrix.registers[index * size / 4] * sizeof(warp_register) + lane * 4 + index * size % 4,
           (row * matrix.columns + column) * size, size);
    }
  }
}

/// Transposes 8 by 8 elements of two bytes. Three perfect shuffles of the rows do that.
void transpose_tile(const std::byte *from, size_t from_pitch, std::byte *to, size_t to_pitch) {
  struct row {
    __m128i halves;
  };
  std::array<row, 8> rows;
  for (size_t index = 0; index < 8; ++index) {
    std::memcpy(&rows[index], from + index * from_pitch, sizeof(row));
  }
  for (size_t round = 0; round < 3; ++round) {
    const std::array<row, 8> before = rows;
    for (size_t index = 0; index < 4; ++index) {
      rows[2 * index] = {_mm_unpacklo_epi16(before[index].halves, before[index + 4].halves)};
      rows[2 * index + 1] = {_mm_unpackhi_epi16(before[index].halves, before[index + 4].halves)};
    }
  }
  for (size_t index = 0; index < 8; ++index) {
    std::memcpy(to + index * to_pitch, &rows[index], sizeof(row));
  }
}

} // namespace

void gather(const warp_registers &from, const operand &matrix, dense &to) {
  for_each_tile_row(
      from, matrix,
      [&]<size_t Words>(std::array<const uint32_t *, Words> registers, size_t lane, size_t offset) {
        std::array<uint32_t, 4 * Words> row;
        for (size_t word = 0; word < row.size(); ++word) {
          row[word] = registers[word % Words][lane + word / Words];
        }
        std::memcpy(&to[offset], row.data(), sizeof row);
      });
}

void scatter(const dense &from, const operand &matrix, warp_registers &to) {
  for_each_tile_row(
      to, matrix,
      [&]<size_t Words>(std::array<uint32_t *, Words> registers, size_t lane, size_t offset) {
        std::array<uint32_t, 4 * Words> row;
        std::memcpy(row.data(), &from[offset], sizeof row);
        for (size_t word = 0; word < row.size(); ++word) {
          registers[word / 4][lane + word % 4] = row[word % 4 * Words + word / 4];
        }
      });
}

void transpose(const std::byte *from, size_t rows, size_t columns, size_t size, std::byte *to) {
  if (size == 2 && rows % 8 == 0 && columns % 8 == 0) {
    for (size_t row = 0; row < rows; row += 8) {
      for (size_t column = 0; column < columns; column += 8) {
        transpose_tile(from + (row * columns + column) * 2, columns * 2,
                       to + (column * rows + row) * 2, rows * 2);
      }
    }
    return;
  }
  with_constant_size<1, 2, 4, 8>(size, [&](auto bytes) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        std::memcpy(to + (column * rows + row) * bytes, from + (row * columns + column) * bytes,
                    bytes);
      }
    }
  });
}

void gather_quad(const warp_registers &from, const operand &matrix, bool is_transposed,
                 uint32_t quad, dense &to) {
  for_each_quad_element(matrix, is_transposed, quad, [&](size_t own, size_t offset, size_t size) {
    std::memcpy(&to[offset], reinterpret_cast<const std::byte *>(&from) + own, size);
  });
}

void scatter_quad(const dense &from, const operand &matrix, uint32_t quad, warp_registers &to) {
  for_each_quad_element(matrix, false, quad, [&](size_t own, size_t offset, size_t size) {
    std::memcpy(reinterpret_cast<std::byte *>(&to) + own, &from[offset], size);
  });
}

} // namespace ptxrt::cpu::matrix
