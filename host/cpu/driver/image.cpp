#include "cpu/driver/image.hpp"

#include "cpu/abi/limits.hpp"
#include "fatbin/fat_binary.hpp"
#include "ptx/link.hpp"

#include <cstring>
#include <fstream>

namespace ptxrt::cpu {
namespace {

template <class Unpack> std::string from_fat_binary(Unpack unpack) {
  try {
    return unpack();
  } catch (const fatbin::error &problem) {
    throw failure{problem.cause() == fatbin::fault::no_ptx ? cu::result::no_binary_for_gpu
                  : problem.cause() == fatbin::fault::link ? cu::result::invalid_ptx
                                                           : cu::result::invalid_image,
                  problem.what()};
  }
}

/// Follows no wrapper, as the bytes may come from a file.
std::string ptx_in(std::string_view bytes) {
  if (fatbin::is_container(bytes)) {
    return from_fat_binary([&] { return fatbin::ptx_for(bytes, limits::architecture); });
  }
  if (fatbin::is_cubin(bytes)) {
    throw failure{cu::result::no_binary_for_gpu,
                  "the image is machine code, and the CPU device runs only PTX"};
  }
  return std::string(bytes.substr(0, bytes.find('\0')));
}

} // namespace

std::string ptx_of(const void *image, size_t size) {
  require(image != nullptr && size != 0);
  const auto *start = static_cast<const char *>(image);
  if (size != SIZE_MAX && (size < fatbin::wrapper_size || fatbin::is_container({start, size}))) {
    return ptx_in({start, size});
  }
  if (fatbin::is_at(image)) {
    return from_fat_binary([&] { return fatbin::ptx_at(image, limits::architecture); });
  }
  // A byte past the limit is enough for the lexer to refuse it.
  return ptx_in({start, strnlen(start, std::min(size, ptx::max_source_bytes + 1))});
}

std::string ptx_of_file(const char *path) {
  require(path != nullptr);
  std::ifstream file(path);
  require(file.is_open(), cu::result::file_not_found);
  std::string bytes;
  for (std::array<char, 1 << 16> block;
       file && bytes.size() <= (fatbin::is_container(bytes) ? fatbin::max_container_bytes
                                                            : ptx::max_source_bytes);) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  require(!file.bad() && !bytes.empty(), cu::result::invalid_image);
  return ptx_in(bytes);
}

std::shared_ptr<module> compile_image(address_space &memory, const modes &mode,
                                      std::string_view text, const module *original) {
  try {
    ptx::check_source_size(text);
    return std::make_shared<module>(std::string(text), memory, mode, original);
  } catch (const ptx::error &problem) {
    throw failure{cu::result::invalid_ptx,
                  ptx::with_input_lines(fmt::format("PTX {}", problem.what()), text)};
  } catch (failure &failed) {
    if (failed.status == cu::result::unsupported_ptx_version && failed.detail.empty()) {
      failed.detail = fmt::format("the CPU device runs PTX up to .version {}.{}",
                                  limits::ptx_version / 10, limits::ptx_version % 10);
    }
    throw;
  }
}

} // namespace ptxrt::cpu
