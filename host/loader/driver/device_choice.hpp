// Turns a device's name, such as `auto` or `gpu:1`, into a device of the right driver library.
#pragma once

#include "loader/driver/device.hpp"

#include <filesystem>

namespace ptxrt::loader {

/// These throw if there is none.
std::vector<device> gpu_devices();
std::vector<device> cpu_devices(const std::filesystem::path &cpu_driver_dir);

inline constexpr const char *no_gpu_notice = "no GPU is available, so this runs on the CPU device";

/// Where a `runtime` is to run.
struct device_choice {
  device chosen;
  std::string notice;             ///< For the user, if `auto` found no GPU.
  cu::context borrowed = nullptr; ///< The caller's own context, or null for a new one.
};

/// `name` is auto, gpu, gpu:N, cpu or cpu:N. The error for any other starts with `origin`.
device_choice choose_device(std::string_view name, const std::filesystem::path &cpu_driver_dir,
                            std::string_view origin);

/// The calling thread's current context and its device, in whichever libcuda.so.1 the process has
/// loaded, or else the system's. Throws if there is no current context.
device_choice choose_current_context();
/// Only the handle of that context.
cu::context current_context();

} // namespace ptxrt::loader
