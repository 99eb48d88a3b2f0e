// Runs a batch of tensor-core instructions for a whole warp, on the fiber of the lane that arrives
// last. That lane makes all the memory accesses, so each lane is suspended only once.
#include "cpu/abi/translation.hpp"
#include "cpu/exec/fibers/block.hpp"
#include "cpu/exec/matrix/product.hpp"

#include <fmt/core.h>

namespace ptxrt::cpu::matrix {
namespace {

/// Of `ldmatrix` and `stmatrix`.
constexpr uint16_t row_size = 16;
constexpr size_t tile_size = size_t{8} * row_size;

[[noreturn]] void fail(fiber &thread, uint32_t line, std::string &&problem) {
  thread.owner->fail(thread, line, {cu::result::illegal_instruction, std::move(problem)});
}

class warp_instruction {
public:
  warp_instruction(fiber &last, register_file &file, const instruction &operation)
      : thread_(last), operation_(operation), layers_(last.owner->launch().mode().check ? 2 : 1),
        is_observed_(last.owner->launch().mode().is_instrumented()),
        files_{&file.values, &file.shadows} {}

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

  uint64_t address_of(uint32_t lane) const {
    const warp_registers &file = *files_[values];
    return uint64_t{file[operation_.address + 1][lane]} << 32 | file[operation_.address][lane];
  }

  void read_source() {
    for (size_t index = 0; index < layers_; ++index) {
      gather(*files_[index], operation_.a, matrix_[index]);
    }
  }

  void write_result() {
    for (size_t index = 0; index < layers_; ++index) {
      scatter(matrix_[index], operation_.d, *files_[index]);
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

  void copy(std::byte *device, layer which, size_t offset, size_t size) {
    std::byte *const own = &matrix_[which][offset];
    std::byte *const to = loads_ ? own : device;
    const std::byte *const from = loads_ ? device : own;
    if (size == row_size) [[likely]] {
      std::memcpy(to, from, row_size);
    } else {
      std::copy_n(from, size, to);
    }
  }

  access access_of(uint16_t size) const {
    return {
        operation_.line, size, {operation_.where, loads_ ? access_kind::load : access_kind::store}};
  }

  /// The memory that an address lies in. Empty if an observer must see each access.
  region unobserved_region(uint64_t address) const {
    return is_observed_ || is_wrong_space(address, access_of(1)) ? region{}
                                                                 : region_of(thread_, address);
  }

  /// Loads or stores the bytes at `offset` of the matrix, at an address that `lane` gave. That is
  /// quick if it lies in `likely`.
  [[gnu::always_inline]] void transfer(const region &likely, uint32_t lane, uint64_t address,
                                       size_t offset, uint16_t size) {
    if (fits(likely, address, access_of(size))) [[likely]] {
      copy(likely.host + (address - likely.start), values, offset, size);
      return;
    }
    // A report names that lane, and not the one that arrived last.
    const dim3 own = thread_.thread_idx;
    thread_.thread_idx = thread_.owner->warps()[thread_.warp].lanes[lane]->thread_idx;
    transfer_observed(address, offset, access_of(size));
    thread_.thread_idx = own;
  }

  [[gnu::noinline]] void transfer_observed(uint64_t address, size_t offset, access what) {
    const uint32_t size = what.size;
    if (layers_ == 2 && what.mode.kind == access_kind::store) {
      std::memcpy(thread_.stored.data(), &matrix_[values][offset], size);
      thread_.stored_line = what.line;
    }
    copy(thread_.owner->begin_access(thread_, address, what), values, offset, size);
    if (layers_ == 1) {
      return;
    }
    copy(thread_.access_shadow, shadows, offset, size);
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
    const region likely = unobserved_region(address_of(0));
    for (uint32_t row = 0; row < tiles.rows; ++row) {
      transfer(likely, row, address_of(row), size_t{row} * row_size, row_size);
    }
  }

  void access_lines(shape matrix) {
    const uint64_t address = address_of(thread_.lane);
    const warp_register &strides = (*files_[values])[operation_.stride];
    const auto is_uniform = [&](register_index index) {
      const warp_register &words = (*files_[values])[index];
      return std::equal(words.begin() + 1, words.end(), words.begin());
    };
    const bool agree = is_uniform(operation_.address) && is_uniform(operation_.address + 1) &&
                       is_uniform(operation_.stride);
    for (uint32_t lane = 0; !agree && lane < 32; ++lane) {
      if (address_of(lane) != address || strides[lane] != strides[thread_.lane]) {
        fail(thread_, operation_.line,
             fmt::format("lane {} gives wmma another address or stride than this lane", lane));
      }
    }
    const size_t size = size_of(matrix.type);
    const size_t length = (operation_.transposes ? matrix.rows : matrix.columns) * size;
    const uint64_t pitch = strides[0] * size;
    // PTX asks for more alignment than a GPU needs, and some kernels give less.
    const uint16_t piece = std::max<uint64_t>(
        size, uint64_t{1} << std::countr_zero(address | pitch | length | row_size));
    const size_t lines = matrix.bytes() / length;
    const region likely = unobserved_region(address);
    // If its two ends lie in one allocation, so does the whole matrix.
    if (piece == row_size && fits(likely, address, access_of(piece)) &&
        fits(likely, address + (lines - 1) * pitch + length - piece, access_of(piece))) {
      std::byte *const first = likely.host + (address - likely.start);
      for (size_t line = 0; line < lines; ++line) {
        for (size_t at = 0; at < length; at += row_size) {
          copy(first + line * pitch + at, values, line * length + at, row_size);
        }
      }
      return;
    }
    for (size_t line = 0; line < lines; ++line) {
      for (size_t at = 0; at < length; at += piece) {
        transfer(likely, thread_.lane, address + line * pitch + at, line * length + at, piece);
      }
    }
  }

  void multiply_layer(size_t index, const dense &a, const dense &b) {
    if (index == shadows) {
      multiply_shadows(operation_, a, b, matrix_[index]);
      return;
    }
    if (thread_.owner->launch().mode().finds_nan) {
      if (const auto terms = find_new_nan(operation_, a, b, matrix_[index])) {
        instrumentation::make_nan(&thread_, operation_.line, 8 * size_of(operation_.d.type), 3,
                                  (*terms)[0], (*terms)[1], (*terms)[2]);
      }
    }
    multiply(operation_, a, b, matrix_[index]);
  }

  void multiply_layers() {
    dense a;
    dense b;
    for (size_t index = 0; index < layers_; ++index) {
      gather(*files_[index], operation_.a, a);
      gather(*files_[index], operation_.b, b);
      gather(*files_[index], operation_.c, matrix_[index]);
      multiply_layer(index, a, b);
    }
    write_result();
  }

  void multiply_quads() {
    dense a;
    dense b;
    for (size_t index = 0; index < layers_; ++index) {
      for (uint32_t quad = 0; quad < 4; ++quad) {
        gather_quad(*files_[index], operation_.a, operation_.transposes, quad, a);
        gather_quad(*files_[index], operation_.b, operation_.has_b_by_rows, quad, b);
        gather_quad(*files_[index], operation_.c, false, quad, matrix_[index]);
        multiply_layer(index, a, b);
        scatter_quad(matrix_[index], operation_.d, quad, *files_[index]);
      }
    }
  }

  fiber &thread_;
  const instruction &operation_;
  size_t layers_;
  bool is_observed_;
  bool loads_ = operation_.loads();
  std::array<warp_registers *, 2> files_;
  std::array<dense, 2> matrix_;
};

void run_batch(fiber &last) {
  for (const fiber *each : last.owner->warps()[last.warp].lanes) {
    if (each->value != last.value) {
      fail(last, last.line,
           fmt::format("lane {} runs the matrix instruction of PTX line {} in place of this one",
                       each->lane, each->line));
    }
  }
  register_file &file = *registers(&last);
  for (const instruction &each : *std::bit_cast<const batch *>(last.value)) {
    warp_instruction(last, file, each).run();
  }
}

} // namespace

register_file *registers(thread_state *thread) {
  return &fiber::of(thread).owner->matrix_registers(thread->warp);
}

void execute(thread_state *thread, const batch *instructions) {
  const bool accesses_memory = std::ranges::any_of(
      *instructions, [](const instruction &each) { return each.loads() || each.stores(); });
  fiber &self = fiber::of(thread);
  self.line = instructions->front().line;
  self.operation =
      accesses_memory ? services::collective::matrix_access : services::collective::matrix;
  self.value = std::bit_cast<uint64_t>(instructions);
  self.owner->join_whole_warp(self, run_batch);
}

} // namespace ptxrt::cpu::matrix
