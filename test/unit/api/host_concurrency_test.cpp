// The public C++ API under several streams, threads, devices and processes, and at exit.
#include "../host_fixture.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <latch>
#include <ptxrt/print.hpp>
#include <sys/wait.h>
#include <thread>

namespace ptxrt {
namespace {

std::string line(int who, int what) { return formatted("{} {}\n", who, what); }

TEST(host_concurrency, a_streams_sync_delivers_its_output_while_another_still_prints) {
  test_device on({.buffer_size = size_t{64} << 10});
  const buffer<uint32_t> flag(on.gpu, 1);
  const stream noisy(on.gpu);
  const stream quiet(on.gpu);
  const kernel say = on["say"];
  const kernel raise_flag = on["raise_flag"];
  on["print_until"].launch(noisy, {1, 96}, flag);
  for (int round = 0; round < 30; ++round) {
    say.launch(quiet, {}, 7, round);
    quiet.synchronize();
    const std::scoped_lock lock(on.mutex);
    EXPECT_NE(std::exchange(on.text, {}).find(line(7, round)), std::string::npos) << round;
  }
  raise_flag.launch(quiet, {}, flag);
  on.gpu.synchronize();
  EXPECT_EQ(on.diagnostics, "");
}

TEST(host_concurrency, threads_share_devices_and_switch_among_them) {
  constexpr int thread_count = 4;
  constexpr int rounds = 25;
  std::array<test_device, 2> devices;
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (int who = 0; who < thread_count; ++who) {
    threads.emplace_back([&, who] {
      const ptxrt::module own = module::from_file(devices[who % 2].gpu, PTXRT_LOADER_KERNELS);
      for (int round = 0; round < rounds; ++round) {
        for (test_device &on : devices) {
          const stream queue(on.gpu);
          const buffer values(on.gpu, std::vector{1.0 * who});
          on["scale<double>"].launch(queue, {}, values, 1.0 * round);
          (&on == &devices[who % 2] ? own : on.kernels)
              .find_kernel("say")
              .launch(queue, {}, who, round);
          EXPECT_EQ(values.read()[0], who * round + 10);
          const std::scoped_lock lock(on.mutex);
          EXPECT_NE(("\n" + on.text).find("\n" + line(who, round)), std::string::npos);
        }
      }
    });
  }
  threads.clear();
  for (const test_device &on : devices) {
    EXPECT_EQ(std::ranges::count(on.text, '\n'), thread_count * rounds);
  }
}

TEST(host_concurrency, a_sink_that_calls_back_is_refused) {
  const device *self = nullptr;
  const device gpu("cpu", {.output = [&](std::string_view) { self->synchronize(); }});
  self = &gpu;
  module::from_file(gpu, PTXRT_LOADER_KERNELS).find_kernel("say").launch({}, 1, 2);
  EXPECT_EQ(error_of([&] { gpu.synchronize(); }), "a sink must not call ptxrt");
}

TEST(host_concurrency, a_call_that_the_driver_refuses_leaves_the_ring_open) {
  struct attempt {
    test_device on;
    std::string outcome;
  } tried;
  void *const driver = dlopen(PTXRT_CPU_DRIVER, RTLD_NOW);
  const auto make_current = reinterpret_cast<int (*)(CUctx_st *)>(dlsym(driver, "cuCtxSetCurrent"));
  const auto call_on_host = reinterpret_cast<int (*)(void *, void (*)(attempt *), attempt *)>(
      dlsym(driver, "cuLaunchHostFunc"));
  make_current(tried.on.gpu.native_handle());
  call_on_host(
      nullptr, [](attempt *it) { it->outcome = error_of([&] { it->on.gpu.synchronize(); }); },
      &tried);
  make_current(nullptr);
  tried.on["say"].launch({}, 1, 2);
  tried.on.gpu.synchronize();
  EXPECT_TRUE(tried.outcome.starts_with("cannot use the context here: ")) << tried.outcome;
  EXPECT_EQ(tried.on.text, "1 2\n");
}

TEST(host_concurrency, the_child_of_a_fork_waits_for_nothing) {
  std::optional<test_device> on(std::in_place);
  std::optional<buffer<uint32_t>> flag(std::in_place, on->gpu, 1);
  std::optional<stream> queue(on->gpu);
  (*on)["print_until"].launch(*queue, {}, *flag);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const std::string message = error_of([&] { on->gpu.synchronize(); });
    queue.reset();
    flag.reset();
    on.reset();
    _exit(message == "cannot use a device in the child of a fork" ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  (*on)["raise_flag"].launch(stream(on->gpu), {}, *flag);
}

TEST(host_concurrency, the_child_of_a_fork_is_told_why_it_cannot_open_a_device) {
  const device parents("cpu");
  const pid_t child = fork();
  if (child == 0) {
    const std::string message = error_of([] { device("cpu"); });
    _exit(message.find("in the child of a fork") != std::string::npos ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// Each runs in a new process, so its static objects are older than the driver.
class host_exit : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(host_exit, objects_that_outlive_the_driver_die_quietly) {
  const auto program = [] {
    static std::optional<kernel> say;
    const device gpu("cpu", {.output = to_file(stderr)});
    say = module::from_file(gpu, PTXRT_LOADER_KERNELS).find_kernel("say");
    say->launch({}, 1, 2);
  };
  EXPECT_EXIT((program(), std::exit(0)), testing::ExitedWithCode(0), "^1 2\n$");
}

TEST_F(host_exit, a_static_objects_destructor_may_find_and_launch_a_kernel) {
  struct launch_at_exit {
    ptxrt::module kernels =
        module::from_file(device("cpu", {.output = to_file(stderr)}), PTXRT_LOADER_KERNELS);
    ~launch_at_exit() { kernels.find_kernel("say").launch({}, 3, 4); }
  };
  const auto program = [] {
    static const launch_at_exit last;
    last.kernels.find_kernel("say").launch({}, 1, 2);
  };
  EXPECT_EXIT((program(), std::exit(0)), testing::ExitedWithCode(0), "^1 2\n3 4\n$");
}

/// The launch fails an assertion, and the sink that is told so exits with 9.
void exit_from_a_sink(const launch_shape &shape) {
  alarm(20);
  // Exit destroys these objects, so this thread must be done with them first.
  static std::latch launched(1);
  static const device gpu("cpu", {.diagnostics = [](std::string_view) {
                            launched.wait();
                            std::exit(9);
                          }});
  static const buffer<void *> cell(gpu, 1);
  static const kernel refuse = module::from_file(gpu, PTXRT_LOADER_KERNELS).find_kernel("refuse");
  refuse.launch(shape, cell);
  launched.count_down();
  pause();
}

TEST_F(host_exit, a_sink_may_end_the_program) {
  EXPECT_EXIT(exit_from_a_sink({1, {1, 4}}), testing::ExitedWithCode(9), "");
}

TEST_F(host_exit, a_sink_may_end_the_program_while_blocks_run_on_helper_threads) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer calls a helper that is not yet joined at exit a leak";
#endif
  EXPECT_EXIT(exit_from_a_sink({4, 1}), testing::ExitedWithCode(9), "");
}

TEST_F(host_exit, a_sinks_failure_does_not_hide_a_later_kernels) {
  const auto program = [] {
    const device gpu("cpu", {.output = to_file("/dev/full")});
    const ptxrt::module kernels = module::from_file(gpu, PTXRT_LOADER_KERNELS);
    kernels.find_kernel("say").launch({}, 1, 2);
    error_of([&] { gpu.synchronize(); });
    kernels.find_kernel("fault").launch({}, nullptr);
  };
  EXPECT_EXIT((program(), std::exit(0)), testing::ExitedWithCode(0),
              "^ptxrt: kernel 'fault' used a bad address[^\n]*\n$");
}

} // namespace
} // namespace ptxrt
