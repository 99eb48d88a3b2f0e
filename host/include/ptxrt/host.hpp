// The host C++ API. Any thread may use any object, and objects may be destroyed in any order.
//
//   ptxrt::device gpu;
//   ptxrt::module kernels(gpu, ptx);
//   ptxrt::buffer<float> values(gpu, 1024);
//   kernels.find_kernel("scale").launch({4, 256}, values, 2.0F);
//   gpu.synchronize();
#pragma once

#if __cplusplus < 202002L
#error "<ptxrt/host.hpp> needs C++20; compile with -std=c++20, or use <ptxrt/host.h>"
#else

#include <ptxrt/host/buffer.hpp>
#include <ptxrt/host/device.hpp>
#include <ptxrt/host/error.hpp>
#include <ptxrt/host/grid.hpp>
#include <ptxrt/host/kernel.hpp>
#include <ptxrt/host/module.hpp>
#include <ptxrt/host/options.hpp>
#include <ptxrt/host/stream.hpp>

#endif
