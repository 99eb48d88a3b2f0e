// Runs a tensor-core instruction for a whole warp, on the fiber of the lane that arrives last. That
// lane makes all the memory accesses, so each lane is suspended only once.
#include "cpu/abi/translation.hpp"
#include "cpu/exec/fibers/block.hpp"
#include "cpu/exec/matrix/product.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::matrix {
namespace {

constexpr size_t a_field = offsetof(frame, a);
constexpr size_t b_field = offsetof(frame, b);
constexpr size_t c_field = offsetof(frame, c);

/// Of `ldmatrix` and `stmatrix`.
constexpr uint16_t row_size = 16;
constexpr size_t tile_size = size_t{8} * row_size;

access access_of(const instruction &operation, uint16_t size) {
  const bool loads = operation.what == opcode::load || operation.what == opcode::load_rows;
  return {operation.line, size, {operation.where, loads ? access_kind::load : access_kind::store}};
}

class warp_instruction {
public:
  warp_instruction(fiber &last, const frame &operands)
      : thread_(last), operands_(operands), operation_(operands.operation),
        layers_(last.owner->launch().mode().check ? 2 : 1) {
    const warp &lanes = last.owner->warps()[last.warp];
    for (uint32_t lane = 0; lane < 32; ++lane) {
      const fiber &each = *lanes.lanes[lane];
      if (each.line != last.line) {
        fail(fmt::format("lane {} runs the matrix instruction of PTX line {} in place of this one",
                         lane, each.line));
      }
      frames_[values][lane] = std::bit_cast<std::byte *>(each.value);
      frames_[shadows][lane] = each.frame_shadow;
    }
  }

  void run() {
    switch (operation_.what) {
    case opcode::load_rows:
      access_rows(operation_.d);
      transpose_tiles(operation_.d);
      return write_result();
    case opcode::store_rows:
      read_source();
      transpose_tiles(operation_.a);
      return access_rows(operation_.a);
    case opcode::transpose:
      read_source();
      transpose_tiles(operation_.a);
      return write_result();
    case opcode::load:
      access_lines(operation_.d);
      transpose_at(0, operation_.d.columns, operation_.d.rows, operation_.d.type);
      return write_result();
    case opcode::store:
      read_source();
      transpose_at(0, operation_.a.rows, operation_.a.columns, operation_.a.type);
      return access_lines(operation_.a);
    case opcode::multiply:
      return multiply_layers();
    case opcode::multiply_in_quads:
      return multiply_quads();
    }
  }

private:
  /// Under `--check`, the shadows move as the values do.
  enum layer : uint8_t { values, shadows };

  [[noreturn]] void fail(std::string &&problem) {
    thread_.owner->fail(thread_, operation_.line,
                        {cu::result::illegal_instruction, std::move(problem)});
  }

  const frame &frame_of(uint32_t lane) const {
    return *reinterpret_cast<const frame *>(frames_[values][lane]);
  }

  void read_source() {
    for (size_t index = 0; index < layers_; ++index) {
      gather(frames_[index], a_field, operation_.a, matrix_[index]);
    }
  }

  void write_result() {
    for (size_t index = 0; index < layers_; ++index) {
      scatter(matrix_[index], operation_.d, frames_[index], c_field);
    }
  }

  void transpose_at(size_t offset, size_t rows, size_t columns, element type) {
    for (size_t index = 0; operation_.transposes && index < layers_; ++index) {
      dense before;
      std::memcpy(before.data(), &matrix_[index][offset], rows * columns * size_of(type));
      transpose(before.data(), rows, columns, size_of(type), &matrix_[index][offset]);
    }
  }
  void transpose_tiles(shape tiles) {
    for (size_t offset = 0; offset < tiles.bytes(); offset += tile_size) {
      transpose_at(offset, 8, 8, tiles.type);
    }
  }

  /// Loads or stores the bytes at `offset` of the matrix.
  void transfer(uint64_t address, size_t offset, uint16_t size) {
    const access what = access_of(operation_, size);
    if (layers_ == 2 && what.mode.kind == access_kind::store) {
      std::memcpy(thread_.stored.data(), &matrix_[values][offset], size);
      thread_.stored_line = what.line;
    }
    std::byte *const memory = thread_.owner->begin_access(thread_, address, what);
    const auto copy = [&](std::byte *device, layer which) {
      std::byte *const own = &matrix_[which][offset];
      const bool loads = what.mode.kind == access_kind::load;
      std::byte *const to = loads ? own : device;
      const std::byte *const from = loads ? device : own;
      if (size == row_size) [[likely]] {
        std::memcpy(to, from, row_size);
      } else {
        std::copy_n(from, size, to);
      }
    };
    copy(memory, values);
    if (layers_ == 1) {
      return;
    }
    copy(thread_.access_shadow, shadows);
    for (uint32_t at = 0; what.mode.kind == access_kind::store && at < size; at += 8) {
      const uint32_t part = std::min(size - at, 8U);
      uint64_t initialised = UINT64_MAX;
      std::memcpy(&initialised, &matrix_[shadows][offset + at], part);
      if (initialised != UINT64_MAX) {
        // Passing the access's own shadow says that these bytes are no struct's padding.
        instrumentation::store_uninitialised(&thread_, UINT64_MAX >> (64 - 8 * part),
                                             thread_.access_shadow, part);
      }
    }
  }

  void access_rows(shape tiles) {
    for (uint32_t row = 0; row < tiles.rows; ++row) {
      transfer(frame_of(row).address, size_t{row} * row_size, row_size);
    }
  }

  void access_lines(shape matrix) {
    for (uint32_t lane = 0; lane < 32; ++lane) {
      if (frame_of(lane).address != operands_.address ||
          frame_of(lane).stride != operands_.stride) {
        fail(fmt::format("lane {} gives wmma another address or stride than this lane", lane));
      }
    }
    const size_t size = size_of(matrix.type);
    const size_t length = (operation_.transposes ? matrix.rows : matrix.columns) * size;
    const uint64_t pitch = operands_.stride * size;
    // PTX asks for more alignment than a GPU needs, and some kernels give less.
    const uint16_t piece = std::max<uint64_t>(
        size, uint64_t{1} << std::countr_zero(operands_.address | pitch | length | row_size));
    for (size_t line = 0; line < matrix.bytes() / length; ++line) {
      for (size_t at = 0; at < length; at += piece) {
        transfer(operands_.address + line * pitch + at, line * length + at, piece);
      }
    }
  }

  void multiply_layers() {
    dense a;
    dense b;
    for (size_t index = 0; index < layers_; ++index) {
      gather(frames_[index], a_field, operation_.a, a);
      gather(frames_[index], b_field, operation_.b, b);
      gather(frames_[index], c_field, operation_.c, matrix_[index]);
      (index == values ? multiply : multiply_shadows)(operation_, a, b, matrix_[index]);
    }
    write_result();
  }

  void multiply_quads() {
    dense a;
    dense b;
    for (size_t index = 0; index < layers_; ++index) {
      for (uint32_t quad = 0; quad < 4; ++quad) {
        gather_quad(frames_[index], a_field, operation_.a, operation_.transposes, quad, a);
        gather_quad(frames_[index], b_field, operation_.b, operation_.has_b_by_rows, quad, b);
        gather_quad(frames_[index], c_field, operation_.c, false, quad, matrix_[index]);
        (index == values ? multiply : multiply_shadows)(operation_, a, b, matrix_[index]);
        scatter_quad(matrix_[index], operation_.d, quad, frames_[index], c_field);
      }
    }
  }

  fiber &thread_;
  const frame &operands_;
  const instruction &operation_;
  size_t layers_;
  std::array<warp_frames, 2> frames_;
  std::array<dense, 2> matrix_;
};

/// The lane that gave a bad address takes the blame, and not the one that arrives last.
void check_own_row(fiber &self, const frame &operands) {
  const instruction &operation = operands.operation;
  const uint32_t rows = operation.what == opcode::load_rows    ? operation.d.rows
                        : operation.what == opcode::store_rows ? operation.a.rows
                                                               : 0;
  const access what = access_of(operation, row_size);
  if (self.lane < rows && find_memory(self, operands.address, what) == nullptr) {
    self.owner->begin_access(self, operands.address, what);
  }
}

[[gnu::noinline]] void run_for_warp(fiber &last, const frame &operands) {
  warp_instruction(last, operands).run();
}

} // namespace

void execute(thread_state *thread, std::byte *operands) {
  fiber &self = fiber::of(thread);
  const auto &own = *reinterpret_cast<const frame *>(operands);
  check_own_row(self, own);
  self.line = own.operation.line;
  self.operation = own.operation.accesses_memory() ? services::collective::matrix_access
                                                   : services::collective::matrix;
  self.value = std::bit_cast<uint64_t>(operands);
  self.owner->join_whole_warp(
      self, [](fiber &last) { run_for_warp(last, *std::bit_cast<const frame *>(last.value)); });
}

} // namespace ptxrt::cpu::matrix
