// The public C++ API, on the CPU device.
#include "../host_fixture.hpp"

#include <fstream>
#include <regex>
#include <sstream>

namespace ptxrt {
namespace {

std::string text_of(const std::filesystem::path &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(host_api, buffers_and_variables_reach_a_kernel_that_is_found_by_its_cpp_name) {
  const test_device on;
  buffer values(on.gpu, std::vector{1.0F, 2.0F, 3.0F});
  buffer<float> offsets = on.kernels.find_variable<float>("maths::offsets");
  EXPECT_EQ(offsets.read(), (std::vector{10.0F, 20.0F}));
  offsets.write(std::array{30.0F}, 1);
  on["scale<float>"].launch({1, 3}, values, 2.0F);
  EXPECT_EQ(values.read(), (std::vector{12.0F, 34.0F, 16.0F}));
  EXPECT_EQ(buffer<int>(on.gpu, 2).read(), (std::vector{0, 0}));
  EXPECT_TRUE(buffer<int>(on.gpu, 0).read().empty());
}

TEST(host_api, braces_give_items_and_never_a_count) {
  const device gpu("cpu");
  buffer numbers(gpu, {1, 2, 3});
  numbers.write({7}, 1);
  EXPECT_EQ(numbers.read(), (std::vector{1, 7, 3}));
  EXPECT_EQ(buffer<int>(gpu, {5}).read(), std::vector{5});
  EXPECT_EQ(buffer(gpu, {true, false}).read(), (std::vector{true, false}));
}

TEST(host_api, a_bad_name_or_copy_is_refused) {
  const test_device on;
  buffer<int> four(on.gpu, 4);
  EXPECT_TRUE(error_of([&] { on["scale"]; }).starts_with("'scale' could be any of these kernels"));
  EXPECT_TRUE(
      error_of([&] { on["absent"]; }).ends_with("\n  maths::scale<double>(double*, double)"));
  EXPECT_EQ(error_of([&] { on.kernels.find_variable<std::array<char, 3>>("offsets"); }),
            "variable 'offsets' has 8 bytes, which are no whole number of 3-byte items");
  EXPECT_EQ(error_of([&] { four.write(std::array{1, 2}, 3); }),
            "cannot write 8 bytes at byte 12 of 16 bytes of device memory");
  EXPECT_NE(error_of([&] { four.write(std::array{1}, size_t{1} << 62); }), "no error");
  EXPECT_EQ(error_of([&] { buffer<int>(on.gpu, size_t{1} << 62); }),
            "cannot allocate 4611686018427387904 items of 4 bytes for a buffer");
  EXPECT_EQ(error_of([&] { module::from_file(on.gpu, "/absent.ptx"); }),
            "cannot read /absent.ptx: No such file or directory");
  EXPECT_EQ(error_of([&] { module::from_file(on.gpu, "/"); }), "cannot read /: Is a directory");
  EXPECT_NE(error_of([&] { on[""]; }).find("has no kernel ''; it has:"), std::string::npos);
  EXPECT_EQ(error_of([] { device("tpu"); }),
            "cannot open a device: 'tpu' is not auto, gpu, gpu:N or cpu");
}

TEST(host_api, a_launch_checks_its_arguments) {
  const test_device on;
  const test_device other;
  const buffer<float> values(on.gpu, 1);
  const kernel scale = on["scale<float>"];
  EXPECT_EQ(error_of([&] { scale.launch({}, values); }),
            "kernel 'maths::scale<float>' takes 2 parameter(s) (pointer, f32), but 1 argument(s) "
            "were given");
  EXPECT_EQ(error_of([&] { scale.launch({}, values, 2.0); }),
            "argument 1 of kernel 'maths::scale<float>' is a float of 8 bytes, and must be f32");
  EXPECT_EQ(error_of([&] { scale.launch({}, values, 2); }),
            "argument 1 of kernel 'maths::scale<float>' is an integer of 4 bytes, and must be f32");
  EXPECT_EQ(
      error_of([&] { scale.launch({}, 8UL, 2.0F); }),
      "argument 0 of kernel 'maths::scale<float>' is an integer of 8 bytes, and must be pointer");
  EXPECT_EQ(error_of([&] { scale.launch({}, buffer<float>(other.gpu, 1), 2.0F); }),
            "argument 0 of kernel 'maths::scale<float>' lies on another device");
  EXPECT_EQ(error_of([&] { scale.launch(stream(other.gpu), {}, values, 2.0F); }),
            "cannot launch kernel 'maths::scale<float>' on a stream of another device");
}

TEST(host_api, a_bad_shape_names_its_axis) {
  const test_device on;
  const auto launch_error = [&](launch_shape shape) {
    return error_of([&] { on["take"].launch(shape, nullptr); });
  };
  EXPECT_EQ(launch_error({{4, 0}, 1}),
            "cannot launch kernel 'take': the grid's y axis is 0, and must be from 1 to 65535");
  EXPECT_EQ(launch_error({1, {1, 1, 65}}),
            "cannot launch kernel 'take': the block's z axis is 65, and must be from 1 to 64");
  EXPECT_EQ(launch_error({(uint64_t{1} << 32) + 1, 1}),
            "cannot launch kernel 'take': the grid's x axis "
            "is 4294967295, and must be from 1 to 2147483647");
}

TEST(host_api, a_cooperative_grid_must_be_resident) {
  const test_device on;
  // An H100 has 132 SMs. Each holds 2,048 threads, 32 blocks and 228 KiB of shared memory.
  EXPECT_EQ(on["take"].resident_blocks(1), 132 * 32);
  EXPECT_EQ(on["take"].resident_blocks(1, 100 << 10), 132 * 2);
  const buffer<void *> cell(on.gpu, 1);
  on["give_back"].cooperative().launch({132 * 2, 1, 100 << 10}, cell);
  on.gpu.synchronize();
  EXPECT_EQ(error_of([&] { on["take"].cooperative().launch({265, 1, 100 << 10}, cell); }),
            "cannot launch kernel 'take': a cooperative launch needs all 265 blocks resident at "
            "once, and the device holds 264 of this size");
}

TEST(host_api, modules_share_one_ring_and_one_heap) {
  test_device on({.heap_size = size_t{1} << 20});
  const ptxrt::module second = module::from_file(on.gpu, PTXRT_LOADER_KERNELS);
  const buffer<void *> cell(on.gpu, 1);
  // Each block is most of the heap, so the second fits only if the first was freed into it.
  on["take"].launch({}, cell);
  for (const char *name : {"take", "give_back", "take"}) {
    second.find_kernel(name).launch({}, cell);
  }
  on.gpu.synchronize();
  EXPECT_EQ(on.text, "took 1\ntook 0\ntook 1\n");
}

TEST(host_api, the_newest_build_that_runs_is_chosen) {
  const device gpu("cpu");
  const auto build = [](const std::string &target) {
    return ".version 8.8\n.target " + target + "\n.address_size 64\n.entry " + target +
           "() { ret; }";
  };
  const std::array texts = {build("sm_75"), build("sm_80"), build("sm_100f"), build("sm_120")};
  const char *const builds[] = {texts[0].c_str(), texts[1].c_str(), texts[2].c_str(),
                                texts[3].c_str()};
  EXPECT_EQ(ptxrt::module(gpu, builds).find_kernel("sm_80").name(), "sm_80");
  // The CPU device also takes the newer targets that it knows.
  EXPECT_EQ(ptxrt::module(gpu, std::span(builds).last(2)).find_kernel("sm_100f").name(), "sm_100f");
  EXPECT_TRUE(error_of([&] {
                ptxrt::module(gpu, build("sm_990"), "blur");
              }).starts_with("cannot load blur: it is built for sm_990, and "));
}

TEST(host_api, ptx_that_cannot_take_the_runtime_is_reported) {
  test_device on;
  const ptxrt::module old(on.gpu, R"(.version 6.0
    .target sm_60
    .address_size 64
    .extern .func free(.param .b64 block);
    .entry lockstep(.param .u64 cell) {
      .reg .b64 %cell;
      .param .b64 block;
      ld.param.u64 %cell, [cell];
      ld.volatile.u64 %cell, [%cell];
      st.param.b64 [block], %cell;
      call free, (block);
      ret;
    })",
                          "old");
  EXPECT_TRUE(on.diagnostics.starts_with("ptxrt: old keeps NVIDIA's printf")) << on.diagnostics;
}

TEST(host_api, another_abi_version_is_refused) {
  const std::string newer = std::regex_replace(
      text_of(PTXRT_LOADER_KERNELS), std::regex(R"((ptxrt_state\[\d+\] = \{)3)"), "$0177");
  EXPECT_EQ(
      error_of([&] { ptxrt::module(device("cpu"), newer, "newer"); }),
      "cannot attach newer: it is built for ptxrt ABI version 77, and this loader knows version 3");
}

TEST(host_api, output_goes_to_a_file_by_the_time_the_last_object_dies) {
  const std::filesystem::path path = testing::TempDir() + "ptxrt é " + std::to_string(getpid());
  std::optional<kernel> say;
  {
    const device gpu("cpu", {.output = to_file(path)});
    say = module::from_file(gpu, PTXRT_LOADER_KERNELS).find_kernel("say");
  }
  say->launch({}, 1, 2);
  say.reset();
  EXPECT_EQ(text_of(path), "1 2\n");
  std::filesystem::remove(path);
  EXPECT_EQ(error_of([] { to_file("/absent/log"); }),
            "cannot create /absent/log: No such file or directory");
}

TEST(host_api, a_full_disk_is_an_error_and_does_not_stall_the_kernel) {
  const device gpu("cpu", {.output = to_file("/dev/full"), .buffer_size = size_t{64} << 10});
  module::from_file(gpu, PTXRT_LOADER_KERNELS).find_kernel("flood").launch({1, 64}, nullptr);
  EXPECT_EQ(error_of([&] { gpu.synchronize(); }),
            "cannot write /dev/full: No space left on device");
}

TEST(host_api, a_failure_carries_its_assert_and_stays) {
  test_device on;
  const buffer<void *> cell(on.gpu, 1);
  on["refuse"].launch({3, {1, 2}}, cell);
  try {
    cell.read();
    FAIL() << "the assert held";
  } catch (const kernel_failure &failure) {
    EXPECT_EQ(failure.why, kernel_failure::cause::assertion);
    ASSERT_TRUE(failure.assertion);
    EXPECT_EQ(failure.assertion->expression, "cell == nullptr || threadIdx.y + blockIdx.x < 3");
    EXPECT_EQ(failure.assertion->block, dim3(2, 0, 0));
    EXPECT_EQ(failure.assertion->thread, dim3(0, 1, 0));
    std::istringstream source(text_of(failure.assertion->file));
    std::string line;
    for (uint32_t number = 0; number < failure.assertion->line; ++number) {
      std::getline(source, line);
    }
    EXPECT_NE(line.find("assert(cell == nullptr"), std::string::npos) << line;
  }
  EXPECT_TRUE(on.diagnostics.ends_with("< 3` failed.\n")) << on.diagnostics;
  EXPECT_TRUE(
      error_of([&] { on.gpu.synchronize(); }).starts_with("kernel 'refuse' failed an assert"));
}

TEST(host_api, a_fault_names_the_kernels_since_the_last_sync_and_spares_other_devices) {
  test_device on;
  test_device other;
  on["say"].launch({}, 0, 0);
  on.gpu.synchronize();
  on["give_back"].launch({}, buffer<void *>(on.gpu, 1));
  on["fault"].launch({}, nullptr);
  EXPECT_TRUE(error_of([&] {
                on.gpu.synchronize();
              }).starts_with("one of the kernels 'fault', 'give_back' used a bad address"));
  EXPECT_EQ(on.text, "0 0\nbefore the fault\n");
  other["say"].launch({}, 1, 1);
  other.gpu.synchronize();
  EXPECT_EQ(other.text, "1 1\n");
}

using plane = grid<2, aggregate<char, int>, struct_of_arrays, morton>;

TEST(host_api, a_grid_is_copied_each_way_on_request) {
  const test_device on;
  plane cells(on.gpu, {70'001, 3});
  cells.host().get<0>({70'000, 2}) = 5;
  cells.copy_to_device();
  const box_launch<2> box = cells.view().launch_for({69'999, 1}, {70'000, 2});
  on["number"].launch({box.grid, box.block}, cells, box);
  on.gpu.synchronize();
  EXPECT_EQ(cells.host().get<1>({70'000, 2}), 0);
  cells.copy_to_host();
  EXPECT_EQ(cells.host().get<1>({70'000, 2}), 700'002 + 5);
  EXPECT_EQ(cells.host().get<1>({69'999, 1}), 699'991);
  EXPECT_EQ(cells.host().get<1>({69'999, 0}), 0);
}

TEST(host_api, an_empty_grid_can_be_copied_and_launched) {
  const test_device on;
  plane cells(on.gpu, {0, 3});
  cells.copy_to_device();
  const box_launch<2> box = cells.view().launch_for_all();
  on["number"].launch({box.grid, box.block}, cells.view(), box);
  cells.copy_to_host();
  EXPECT_EQ(cells.view().storage_bytes(), 0);
}

TEST(host_api, a_grid_of_a_bad_shape_is_refused) {
  const device gpu("cpu");
  using floats = grid<2, aggregate<float>>;
  EXPECT_TRUE(
      error_of([&] { floats(gpu, {4, -1}); }).starts_with("cannot make a grid of shape (4, -1): "));
  EXPECT_TRUE(
      error_of([&] {
        floats(gpu, {1 << 20, 1 << 20});
      }).starts_with("cannot allocate 4398046511104 bytes for a grid of shape (1048576, 1048576)"));
}

} // namespace
} // namespace ptxrt
