// The CPU device as a CUDA driver: copies and fills, and what a launch or a load is given.
#include "driver_fixture.hpp"

namespace ptxrt::driver_test {
namespace {

TEST_F(cpu_driver, async_copies_read_pinned_memory_in_stream_order_and_pageable_memory_at_once) {
  const cu::stream stream = new_stream();
  const cu::address memory = new_memory(16);
  uint32_t pageable = 7;
  ASSERT_OK(relay(words->gate, words->spare, stream));
  EXPECT_OK(cuMemsetD16Async(memory, 0x0102, 8, stream));
  EXPECT_OK(cuMemcpyHtoDAsync_v2(memory, &pageable, 4, stream));
  EXPECT_OK(cuMemcpyHtoDAsync_v2(memory + 4, &words->first, 4, stream));
  EXPECT_OK(cuMemcpyDtoDAsync_v2(memory + 8, memory, 4, stream));
  EXPECT_OK(cuMemcpyDtoHAsync_v2(&words->second, memory + 12, 4, stream));
  let_others_run();
  EXPECT_EQ(words->second, 100U);
  pageable = words->first = 9;
  words->gate = 1;
  std::array<uint32_t, 4> result = {};
  EXPECT_OK(cuMemcpyAsync(address_of(&result), memory, 16, stream));
  EXPECT_EQ(result, (std::array<uint32_t, 4>{7, 9, 7, 0x01020102}));
  EXPECT_EQ(words->second, 0x01020102U);
}

TEST_F(cpu_driver, copies_and_fills_check_both_sides) {
  const cu::address memory = new_memory(64);
  std::array<char, 65> host = {};
  EXPECT_EQ(cuMemcpyHtoD_v2(memory, host.data(), 65), invalid_value);
  EXPECT_EQ(cuMemcpyDtoH_v2(host.data(), memory + 61, 4), invalid_value);
  EXPECT_EQ(cuMemcpyDtoH_v2(words, memory, sizeof *words + 1), invalid_value);
  EXPECT_EQ(cuMemcpyDtoH_v2(reinterpret_cast<void *>(memory), memory, 4), invalid_value);
  EXPECT_EQ(cuMemcpyHtoD_v2(address_of(&host), host.data(), 4), invalid_value);
  EXPECT_EQ(cuMemsetD32_v2(memory + 2, 0, 1), invalid_value);
  EXPECT_EQ(cuMemsetD32_v2(memory, 0, 17), invalid_value);
  EXPECT_EQ(cuMemsetD32_v2(memory, 0, SIZE_MAX / 4 + 2), invalid_value);
  EXPECT_OK(cuMemcpyHtoD_v2(0, nullptr, 0));
  EXPECT_OK(relay(address_of(&words->one), address_of(words + 1)));
  EXPECT_EQ(cuCtxSynchronize(), illegal_address);
}

TEST_F(cpu_driver, contexts_share_the_memory_of_their_device) {
  size_t total = 0;
  size_t before = 0;
  size_t after = 0;
  ASSERT_OK(cuMemGetInfo_v2(&before, &total));
  {
    const test_context other;
    new_memory(1 << 20);
    ASSERT_OK(cuCtxPopCurrent_v2(nullptr));
    ASSERT_OK(cuMemGetInfo_v2(&after, &total));
    EXPECT_LE(after, before - (1 << 20));
    cu::address memory = 0;
    EXPECT_EQ(cuMemAlloc_v2(&memory, after + 1), out_of_memory);
  }
  ASSERT_OK(cuMemGetInfo_v2(&after, &total));
  EXPECT_EQ(after, before);
}

TEST_F(cpu_driver, packed_parameters_must_have_the_exact_size) {
  std::array<cu::address, 3> packed = {address_of(&words->one), address_of(&words->first)};
  const auto launch = [&](size_t size, void **parameters = nullptr) {
    std::array<void *, 5> extra = {reinterpret_cast<void *>(cu::launch_buffer_size), &size,
                                   reinterpret_cast<void *>(cu::launch_buffer), &packed, nullptr};
    return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, parameters, extra.data());
  };
  std::array<void *, 2> parameters = {packed.data(), packed.data() + 1};
  EXPECT_EQ(launch(8), invalid_value);
  EXPECT_EQ(launch(24), launch_out_of_resources);
  EXPECT_EQ(launch(16, parameters.data()), invalid_value);
  EXPECT_OK(launch(16));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(words->first, 2U);
}

TEST_F(cpu_driver, only_ptx_text_loads) {
  cu::module loaded = nullptr;
  EXPECT_EQ(cuModuleLoad(&loaded, PTXRT_CPU_DRIVER), no_binary_for_gpu);
  EXPECT_EQ(cuModuleLoad(&loaded, PTXRT_CPU_DRIVER ".absent"), file_not_found);
  EXPECT_EQ(cuModuleLoad(&loaded, "/"), invalid_image);
  EXPECT_EQ(cuModuleLoadData(&loaded, "not PTX"), invalid_ptx);
}

} // namespace
} // namespace ptxrt::driver_test
