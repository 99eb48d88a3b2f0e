// Runs the readers of fat binaries and executables on one input, for fat_binary_fuzzer.cpp and the
// unit suite. Several fat binaries in a row are also linked, as the units of `-rdc` are. Besides
// crashes it looks for:
// - any exception but `fatbin::error`;
// - PTX that is empty, has a zero byte, or changes when it is packed and read again.
#pragma once

#include "fatbin/executable.hpp"
#include "fatbin/fat_binary.hpp"

namespace ptxrt::fuzz {

/// What a program gives to `__cudaRegisterFatBinary`.
struct fat_binary_wrapper {
  uint32_t magic = 0x466243B1;
  uint32_t version = 1;
  const void *data = nullptr;
  const void *const *units = nullptr;
};

template <class Read> bool is_accepted(Read read) {
  try {
    read();
    return true;
  } catch (const fatbin::error &) {
    return false;
  }
}

inline void check_unpacked(const std::string &ptx) {
  if (ptx.empty() || ptx.find('\0') != std::string::npos ||
      fatbin::ptx_for(fatbin::pack(ptx, 75), 90) != ptx) {
    throw std::logic_error("the reader gave something that is not text");
  }
}

/// Returns whether it gave PTX.
inline bool check_fat_binary_input(std::string_view input) {
  is_accepted([&] { fatbin::read_executable(input); });
  is_accepted([&] { fatbin::describe(input); });
  const bool is_one = is_accepted([&] { check_unpacked(fatbin::ptx_for(input, 90)); });
  const bool links = is_accepted([&] {
    // In memory the size is trusted, so each unit's is checked first.
    std::vector<const void *> units;
    do {
      fatbin::read_entries(input);
      units.push_back(input.data());
      input.remove_prefix(fatbin::container_size(input));
    } while (!input.empty());
    units.push_back(nullptr);
    const fat_binary_wrapper wrapper = {.version = 2, .data = units[0], .units = units.data()};
    check_unpacked(fatbin::ptx_at(&wrapper, 90));
  });
  return is_one || links;
}

} // namespace ptxrt::fuzz
