#include "loader/driver/device_choice.hpp"

#include "strings.hpp"

#include <dlfcn.h>

namespace ptxrt::loader {
namespace {

/// NVIDIA's driver, wherever the dynamic linker finds it.
constexpr const char *gpu_driver_library = "libcuda.so.1";

/// The CPU device has the same soname as NVIDIA's driver, so once it is loaded, dlopen finds it by
/// that name. Whether there is a real driver is therefore decided first, and only once.
const std::string &why_no_gpu_driver() {
  static const auto *const problem = new std::string(
      dlopen(gpu_driver_library, RTLD_NOW | RTLD_LOCAL) == nullptr ? dlerror() : "");
  return *problem;
}

const std::shared_ptr<const driver> &process_driver() {
  static const auto *const api =
      new std::shared_ptr(std::make_shared<const driver>(gpu_driver_library));
  return *api;
}

std::vector<device> find_devices(const char *what, const std::string &library) {
  try {
    if (!why_no_gpu_driver().empty() && library == gpu_driver_library) {
      throw error("{}", why_no_gpu_driver());
    }
    return device::all(library);
  } catch (const forked_error &) {
    throw;
  } catch (const error &problem) {
    throw error(PTXRT_ERROR_DRIVER, "no {} is available: {}", what, problem.what());
  }
}

/// The N of gpu:N or cpu:N.
size_t index_in(std::string_view name, std::string_view origin) {
  const std::optional<size_t> index = name.size() == 3      ? 0
                                      : name.find(':') == 3 ? to_number<size_t>(name.substr(4))
                                                            : std::nullopt;
  if (index && (name.starts_with("gpu") || name.starts_with("cpu"))) {
    return *index;
  }
  throw error("{}: '{}' is not auto, gpu, gpu:N or cpu", origin, name);
}

} // namespace

std::vector<device> gpu_devices() { return find_devices("GPU", gpu_driver_library); }

std::vector<device> cpu_devices(const std::filesystem::path &cpu_driver_dir) {
  return find_devices("CPU device", cpu_driver_dir / gpu_driver_library);
}

device_choice choose_device(std::string_view name, const std::filesystem::path &cpu_driver_dir,
                            std::string_view origin) {
  if (name == "auto") {
    try {
      return {gpu_devices().front()};
    } catch (const forked_error &) {
      throw;
    } catch (const error &no_gpu) {
      try {
        return {cpu_devices(cpu_driver_dir).front(), no_gpu_notice};
      } catch (const error &no_cpu) {
        throw error(PTXRT_ERROR_DRIVER, "{}; and {}", no_gpu.what(), no_cpu.what());
      }
    }
  }
  const size_t index = index_in(name, origin);
  const bool is_gpu = name.starts_with("gpu");
  const std::vector<device> found = is_gpu ? gpu_devices() : cpu_devices(cpu_driver_dir);
  if (index >= found.size()) {
    throw error("there is no {}: this machine has {} {}(s), counted from 0", name, found.size(),
                is_gpu ? "GPU" : "CPU device");
  }
  return {found[index]};
}

cu::context current_context() {
  cu::context handle = nullptr;
  process_driver()->check(process_driver()->cuCtxGetCurrent(&handle), "find the current context");
  if (handle == nullptr) {
    throw error(PTXRT_ERROR_DRIVER, "this thread has no current CUDA context");
  }
  return handle;
}

device_choice choose_current_context() {
  const cu::context handle = current_context();
  return {device::current(process_driver()), "", handle};
}

} // namespace ptxrt::loader
