#include "loader/program/image.hpp"

#include "fatbin/fat_binary.hpp"
#include "loader/support/error.hpp"

namespace ptxrt::loader {
namespace {

template <class Unpack> program unpacked(std::string name, Unpack unpack) {
  std::string ptx;
  try {
    ptx = unpack();
  } catch (const fatbin::error &problem) {
    throw error(PTXRT_ERROR_MODULE, "cannot load {}: {}", name, problem.what());
  }
  return {std::move(name), std::move(ptx)};
}

} // namespace

program read_image(std::string name, std::string bytes, uint32_t architecture) {
  if (fatbin::is_cubin(bytes)) {
    throw error(
        PTXRT_ERROR_MODULE,
        "cannot load {}: it is machine code, such as a cubin; build PTX or a fat binary, as "
        "'nvcc -ptx' and 'nvcc -fatbin' do",
        name);
  }
  if (fatbin::is_container(bytes)) {
    return unpacked(std::move(name), [&] { return fatbin::ptx_for(bytes, architecture); });
  }
  return {std::move(name), std::move(bytes)};
}

program image_at(std::string name, const char *start, uint32_t architecture) {
  if (fatbin::is_at(start)) {
    return unpacked(std::move(name), [&] { return fatbin::ptx_at(start, architecture); });
  }
  return read_image(std::move(name), start, architecture);
}

} // namespace ptxrt::loader
