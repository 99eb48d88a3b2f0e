#include "cpu/driver/image.hpp"

#include "binary_image.hpp"
#include "cpu/abi/limits.hpp"
#include "cpu/ptx/link.hpp"

#include <cstring>
#include <fstream>

namespace ptxrt::cpu {

std::string_view text_of(const void *image, size_t size) {
  require(image != nullptr && size != 0);
  // A byte past the limit is enough for the lexer to refuse it.
  const auto *start = static_cast<const char *>(image);
  const std::string_view text(start, strnlen(start, std::min(size, ptx::max_source_bytes + 1)));
  require(!is_binary_image(text), cu::result::no_binary_for_gpu);
  return text;
}

std::string read_image(const char *path) {
  require(path != nullptr);
  std::ifstream file(path);
  require(file.is_open(), cu::result::file_not_found);
  std::string bytes;
  for (std::array<char, 1 << 16> block; file && bytes.size() <= ptx::max_source_bytes;) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), file.gcount());
  }
  require(!file.bad() && !bytes.empty(), cu::result::invalid_image);
  return bytes;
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
