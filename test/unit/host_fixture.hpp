// What the tests of the host API share.
#pragma once

#include <gtest/gtest.h>
#include <mutex>
#include <ptxrt/host.hpp>

namespace ptxrt {

template <class Action> std::string error_of(Action action) {
  try {
    action();
  } catch (const error &problem) {
    return problem.what();
  }
  return "no error";
}

/// The CPU device with loader_kernels.cu, and with its output kept.
struct test_device {
  explicit test_device(options settings = {})
      : gpu("cpu", collecting(std::move(settings))),
        kernels(module::from_file(gpu, PTXRT_LOADER_KERNELS)) {}

  options collecting(options settings) {
    settings.output = [this](std::string_view piece) {
      const std::scoped_lock lock(mutex);
      text += piece;
    };
    settings.diagnostics = [this](std::string_view piece) { diagnostics += piece; };
    return settings;
  }

  kernel operator[](std::string_view name) const { return kernels.find_kernel(name); }

  std::mutex mutex;
  std::string text;
  std::string diagnostics;
  device gpu;
  ptxrt::module kernels;
};

} // namespace ptxrt
