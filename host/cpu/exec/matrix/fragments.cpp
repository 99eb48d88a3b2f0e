#include "cpu/exec/matrix/fragments.hpp"

namespace ptxrt::cpu::matrix {
namespace {

/// Calls `visit` with `size` as a constant, so that copies of that size take one instruction.
void with_constant_size(size_t size, auto visit) {
  [&]<size_t... Sizes>(std::index_sequence<Sizes...>) {
    (..., (size == Sizes ? visit(std::integral_constant<size_t, Sizes>{}) : void()));
  }(std::index_sequence<1, 2, 4, 8, 16>{});
}

/// Calls `copy` for each chunk, with its place in a frame and its offset in the dense matrix.
void for_each_chunk(const warp_frames &lanes, size_t field, shape matrix, auto copy) {
  const size_t size = size_of(matrix.type);
  const size_t pitch = matrix.row_bytes();
  const size_t band = matrix.use == role::b ? 8 : std::min<size_t>(matrix.rows, 16);
  with_constant_size(
      matrix.use == role::accumulator ? 2 * size : std::max<size_t>(size, 4), [&](auto chunk) {
        for (size_t top = 0; top < matrix.rows; top += band) {
          for (size_t left = 0; left < pitch; left += 4 * chunk) {
            for (size_t first = top; first < top + band; first += 8, field += chunk) {
              for (size_t row = 0; row < 8; ++row) {
                for (size_t part = 0; part < 4; ++part) {
                  copy(lanes[row * 4 + part] + field, (first + row) * pitch + left + part * chunk,
                       chunk);
                }
              }
            }
          }
        }
      });
}

/// The same for each element of one quad pair's matrix.
void for_each_quad_element(const warp_frames &lanes, size_t field, shape matrix, bool is_transposed,
                           uint32_t quad, auto copy) {
  const size_t size = size_of(matrix.type);
  for (size_t member = 0; member < 8; ++member) {
    std::byte *const fragment = lanes[member / 4 * 16 + quad * 4 + member % 4] + field;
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
      copy(fragment + index * size, (row * matrix.columns + column) * size, size);
    }
  }
}

auto copy_into(dense &to) {
  return [&to](const std::byte *chunk, size_t offset, auto size) {
    std::memcpy(&to[offset], chunk, size);
  };
}

auto copy_from(const dense &from) {
  return [&from](std::byte *chunk, size_t offset, auto size) {
    std::memcpy(chunk, &from[offset], size);
  };
}

} // namespace

void gather(const warp_frames &from, size_t field, shape matrix, dense &to) {
  for_each_chunk(from, field, matrix, copy_into(to));
}

void scatter(const dense &from, shape matrix, const warp_frames &to, size_t field) {
  for_each_chunk(to, field, matrix, copy_from(from));
}

void transpose(const std::byte *from, size_t rows, size_t columns, size_t size, std::byte *to) {
  with_constant_size(size, [&](auto bytes) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        std::memcpy(to + (column * rows + row) * bytes, from + (row * columns + column) * bytes,
                    bytes);
      }
    }
  });
}

void gather_quad(const warp_frames &from, size_t field, shape matrix, bool is_transposed,
                 uint32_t quad, dense &to) {
  for_each_quad_element(from, field, matrix, is_transposed, quad, copy_into(to));
}

void scatter_quad(const dense &from, shape matrix, uint32_t quad, const warp_frames &to,
                  size_t field) {
  for_each_quad_element(to, field, matrix, false, quad, copy_from(from));
}

} // namespace ptxrt::cpu::matrix
