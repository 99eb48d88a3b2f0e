// Our declarations of the driver API against the toolkit's.
#include "cpu/driver/client_api.hpp"
#include "cpu/driver/entries/device_attributes.hpp"

#include <gtest/gtest.h>

#if __has_include(<cuda.h>)
// It then declares every revision of a function, and not only the latest.
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>

// These are from cudaProfiler.h, which a small toolkit lacks.
extern "C" CUresult cuProfilerStart();
extern "C" CUresult cuProfilerStop();

namespace {

namespace cu = ptxrt::cu;

/// Handles are our own opaque types, and enums have other names, so types compare by their shape.
template <class T> std::string shape() {
  if constexpr (std::is_pointer_v<T>) {
    return shape<std::remove_const_t<std::remove_pointer_t<T>>>() +
           (std::is_const_v<std::remove_pointer_t<T>> ? " const*" : "*");
  } else if constexpr (std::is_function_v<T>) {
    return std::is_same_v<T *, CUhostFn> ? "host function" : "function";
  } else if constexpr (std::is_class_v<T> || std::is_void_v<T>) {
    return std::is_void_v<T> ? "void" : "opaque";
  } else {
    return (std::is_enum_v<T>             ? "enum"
            : std::is_floating_point_v<T> ? "float"
            : std::is_signed_v<T>         ? "int"
                                          : "unsigned") +
           std::to_string(sizeof(T));
  }
}

template <class Result, class... Parameters>
std::vector<std::string> shapes(Result (* /*function*/)(Parameters...)) {
  return {shape<Result>(), shape<Parameters>()...};
}

TEST(driver_api, functions_match_cuda_h) {
#define PTXRT_COMPARE(symbol, ...)                                                                 \
  EXPECT_EQ(shapes(static_cast<cu::result (*)(__VA_ARGS__)>(nullptr)),                             \
            shapes(decltype(&(symbol)){}))                                                         \
      << #symbol;
#define PTXRT_COMPARE_CLIENT(symbol, version, ...) PTXRT_COMPARE(symbol, __VA_ARGS__)
  PTXRT_DRIVER_FUNCTIONS(PTXRT_COMPARE)
  PTXRT_CLIENT_FUNCTIONS(PTXRT_COMPARE_CLIENT)
#undef PTXRT_COMPARE_CLIENT
#undef PTXRT_COMPARE
}

TEST(driver_api, constants_match_cuda_h) {
#define PTXRT_COMPARE(ours, nvidia, value) EXPECT_EQ((intptr_t)(nvidia), value) << #nvidia;
  PTXRT_DRIVER_RESULTS(PTXRT_COMPARE)
  PTXRT_DRIVER_DEVICE_ATTRIBUTES(PTXRT_COMPARE)
  PTXRT_DRIVER_FUNCTION_ATTRIBUTES(PTXRT_COMPARE)
  PTXRT_DRIVER_POINTER_ATTRIBUTES(PTXRT_COMPARE)
  PTXRT_DRIVER_LIMITS(PTXRT_COMPARE)
  PTXRT_DRIVER_JIT_OPTIONS(PTXRT_COMPARE)
  PTXRT_DRIVER_CAPTURE_MODES(PTXRT_COMPARE)
  PTXRT_CLIENT_CONSTANTS(PTXRT_COMPARE)
#undef PTXRT_COMPARE
  EXPECT_EQ(cu::context_blocking_sync, unsigned{CU_CTX_SCHED_BLOCKING_SYNC});
  EXPECT_EQ(cu::host_register_device_map, unsigned{CU_MEMHOSTREGISTER_DEVICEMAP});
  EXPECT_EQ(cu::host_device, CU_DEVICE_CPU);
  EXPECT_EQ(cu::no_device, CU_DEVICE_INVALID);
  EXPECT_EQ(cu::stream_non_blocking, unsigned{CU_STREAM_NON_BLOCKING});
}

TEST(driver_api, device_attributes_match_cuda_h) {
#define PTXRT_COMPARE(name, number, value) EXPECT_EQ(CU_DEVICE_ATTRIBUTE_##name, number) << #name;
  PTXRT_CPU_DEVICE_ATTRIBUTES(PTXRT_COMPARE)
#undef PTXRT_COMPARE
  if (CUDA_VERSION == ptxrt::cpu::limits::cuda_version) {
    EXPECT_EQ(ptxrt::cpu::device_attribute_end, CU_DEVICE_ATTRIBUTE_MAX);
  }
}

TEST(driver_api, structures_match_cuda_h) {
  using ours = cu::context_parameters;
  EXPECT_EQ(sizeof(cu::uuid), sizeof(CUuuid));
  EXPECT_EQ(sizeof(ours), sizeof(CUctxCreateParams));
  EXPECT_EQ(offsetof(ours, affinity_count), offsetof(CUctxCreateParams, numExecAffinityParams));
  EXPECT_EQ(offsetof(ours, graphics), offsetof(CUctxCreateParams, cigParams));

  EXPECT_EQ(sizeof(cu::copy_3d), sizeof(CUDA_MEMCPY3D));
  EXPECT_EQ(sizeof(cu::copy_3d), sizeof(CUDA_MEMCPY3D_PEER));
  EXPECT_EQ(offsetof(cu::volume_side, owner), offsetof(CUDA_MEMCPY3D_PEER, srcContext));
  EXPECT_EQ(offsetof(cu::pool_properties, max_size), offsetof(CUmemPoolProps, maxSize));
  EXPECT_EQ(offsetof(cu::pool_properties, usage), offsetof(CUmemPoolProps, usage));
  EXPECT_EQ(sizeof(cu::pool_access), sizeof(CUmemAccessDesc));
}

} // namespace
#else
TEST(driver_api, matches_cuda_h) { GTEST_SKIP() << "the build found no CUDA toolkit"; }
#endif
