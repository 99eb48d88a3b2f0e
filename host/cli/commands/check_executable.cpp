#include "cli/commands/check_executable.hpp"

#include "cli/support/errors.hpp"
#include "fatbin/error.hpp"
#include "strings.hpp"

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <unistd.h>

namespace ptxrt::cli {

fatbin::executable inspect_executable(const std::filesystem::path &file) {
  if (access(file.c_str(), R_OK) != 0 || std::filesystem::is_empty(file)) {
    return {};
  }
  // Mapped, because only a few pages of a large program are read.
  namespace ipc = boost::interprocess;
  const ipc::mapped_region bytes(ipc::file_mapping(file.c_str(), ipc::read_only), ipc::read_only);
  try {
    return fatbin::read_executable(
        {static_cast<const char *>(bytes.get_address()), bytes.get_size()});
  } catch (const fatbin::error &problem) {
    throw error("cannot run {}: {}", file.string(), problem.what());
  }
}

void check_executable(const fatbin::executable &program, std::string_view name) {
  std::vector<std::string> faults;
  if (program.has_static_cudart) {
    faults.emplace_back("it has NVIDIA's CUDA runtime linked in statically, so ptxrt's cannot "
                        "replace it; rebuild it with nvcc -cudart shared, or in CMake with "
                        "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared");
  } else if (!program.shared_cudart.empty() && program.shared_cudart != "libcudart.so.13") {
    faults.push_back(fmt::format("it needs {}, and ptxrt has libcudart.so.13; rebuild it with CUDA "
                                 "13's nvcc -cudart shared, or with `ptxrt build`",
                                 program.shared_cudart));
  }
  if (program.has_device_code && !program.has_ptx) {
    faults.emplace_back("it holds machine code and no PTX; rebuild it with nvcc -arch=sm_75 or "
                        "-gencode arch=compute_75,code=compute_75, or with clang "
                        "--cuda-include-ptx=all");
  }
  if (!faults.empty()) {
    throw error("cannot run {}: {}", name, join(faults, ". Also, "));
  }
}

} // namespace ptxrt::cli
