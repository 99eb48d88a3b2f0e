#include "cpu/driver/jit_options.hpp"

#include "cpu/abi/limits.hpp"

#include <algorithm>
#include <cstring>

namespace ptxrt::cpu {
namespace {

constexpr auto error_log = static_cast<unsigned>(cu::jit_option::error_log);
constexpr auto error_log_size = static_cast<unsigned>(cu::jit_option::error_log_size);

/// A number is passed in place of a pointer, and only its low half need be set.
unsigned number_at(void **value) {
  return value == nullptr ? 0 : static_cast<unsigned>(reinterpret_cast<uintptr_t>(*value));
}

} // namespace

jit_options::jit_options(use purpose, unsigned count, const cu::jit_option *keys, void **values)
    : values_(values) {
  require(count == 0 || (keys != nullptr && values != nullptr));
  keys_.assign(keys, keys + count);
  check(purpose);
  info_log_ = find_log(cu::jit_info_log, cu::jit_info_log_size);
  error_log_ = find_log(error_log, error_log_size);
  write_outputs();
}

void **jit_options::find(unsigned key) const {
  const auto found = std::ranges::find(keys_, static_cast<cu::jit_option>(key));
  return found == keys_.end() ? nullptr : &values_[found - keys_.begin()];
}

jit_options::log jit_options::find_log(unsigned buffer_key, unsigned size_key) const {
  void **buffer = find(buffer_key);
  void **size = find(size_key);
  return {buffer == nullptr ? nullptr : static_cast<char *>(*buffer), size, number_at(size)};
}

void jit_options::check(use purpose) const {
  const auto has = [this](unsigned key) { return find(key) != nullptr; };
  for (const cu::jit_option key : keys_) {
    require(static_cast<unsigned>(key) <= cu::last_jit_option);
  }
  require(number_at(find(cu::jit_optimisation)) <= 4);
  require(!has(cu::jit_target) || !has(cu::jit_threads_per_block));
  require(purpose == use::load || !has(cu::jit_fallback));
  for (const unsigned key : {cu::jit_wall_time, cu::jit_info_log, error_log,
                             cu::jit_target_from_context, cu::jit_target}) {
    require(purpose != use::link_input || !has(key));
  }
  // To ignore these would let a kernel run that would not on a GPU.
  require(number_at(find(cu::jit_symbol_count)) == 0 &&
              number_at(find(cu::jit_max_block_threads)) == 0,
          cu::result::not_supported);
  if (has(cu::jit_target) &&
      number_at(find(cu::jit_target)) % cu::accelerated_target_base != limits::architecture) {
    throw failure{cu::result::no_binary_for_gpu, "CU_JIT_TARGET is not the device's architecture"};
  }
}

void jit_options::log::write(std::string_view text) const {
  size_t used = 0;
  if (buffer != nullptr && capacity != 0) {
    used = text.copy(buffer, capacity - 1);
    buffer[used] = '\0';
  }
  if (size != nullptr) {
    *size = reinterpret_cast<void *>(used);
  }
}

void jit_options::write_outputs() const {
  info_log_.write("");
  error_log_.write(errors_);
  if (void **slot = find(cu::jit_wall_time)) {
    const float milliseconds = time_.count();
    std::memcpy(static_cast<void *>(slot), &milliseconds, sizeof milliseconds);
  }
}

void jit_options::run(const std::function<void()> &step) {
  const auto start = std::chrono::steady_clock::now();
  const auto finish = [&] {
    time_ += std::chrono::steady_clock::now() - start;
    write_outputs();
  };
  try {
    step();
  } catch (const failure &failed) {
    errors_.append(errors_.empty() || failed.detail.empty() ? "" : "\n").append(failed.detail);
    finish();
    throw;
  }
  finish();
}

} // namespace ptxrt::cpu
