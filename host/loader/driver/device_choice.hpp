#pragma once

#include "loader/driver/device.hpp"

#include <filesystem>

namespace ptxrt::loader {

/// These throw if there is none.
std::vector<device> gpu_devices();
std::vector<device> cpu_devices(const std::filesystem::path &cpu_driver_dir);

struct device_choice {
  device chosen;
  std::string notice; ///< For stderr, when `auto` found no GPU.
};

/// `name` is auto, gpu, gpu:N, cpu or cpu:N. The error for any other starts with `origin`.
device_choice choose_device(std::string_view name, const std::filesystem::path &cpu_driver_dir,
                            std::string_view origin = "--device or PTXRT_DEVICE");

} // namespace ptxrt::loader
