// The CPU device as a CUDA driver: the order of streams, events and host functions.
#include "driver_fixture.hpp"

#include <thread>

namespace ptxrt::driver_test {
namespace {

TEST_F(cpu_driver, a_stream_keeps_its_order) {
  const cu::stream stream = new_stream();
  expect_order(stream, stream);
  expect_order(nullptr, reinterpret_cast<cu::stream>(cu::legacy_stream));
}

TEST_F(cpu_driver, the_legacy_stream_is_ordered_with_blocking_streams) {
  expect_order(nullptr, new_stream(0));
  expect_order(new_stream(0), nullptr);
  expect_order(reinterpret_cast<cu::stream>(cu::per_thread_stream), nullptr);
  const cu::stream destroyed = new_stream(0);
  expect_order(destroyed, nullptr, [&] { EXPECT_OK(cuStreamDestroy_v2(destroyed)); });
}

TEST_F(cpu_driver, other_streams_overlap) {
  expect_overlap(new_stream(0), new_stream(0));
  expect_overlap(nullptr, new_stream());
  expect_overlap(new_stream(), nullptr);
}

TEST_F(cpu_driver, more_kernels_than_cores_run_at_once) {
  const size_t count = std::thread::hardware_concurrency() + 4;
  const cu::address chain = new_memory((count + 1) * 4);
  ASSERT_OK(cuMemsetD32_v2(chain, 0, count + 1));
  for (size_t link = count; link-- != 0;) {
    const cu::address from = link == 0 ? address_of(&words->one) : chain + link * 4;
    ASSERT_OK(relay(from, chain + (link + 1) * 4, new_stream(0)));
  }
  uint32_t last = 0;
  ASSERT_OK(cuMemcpyDtoH_v2(&last, chain + count * 4, 4));
  EXPECT_EQ(last, count + 1);
}

TEST_F(cpu_driver, an_event_stands_for_its_last_record) {
  const cu::stream held = new_stream();
  const cu::event start = new_event();
  const cu::event stop = new_event();
  float time = 0;
  EXPECT_OK(cuEventQuery(stop));
  EXPECT_EQ(cuEventElapsedTime(&time, start, stop), invalid_handle);
  ASSERT_OK(cuEventRecord(start, held));
  ASSERT_OK(relay(words->gate, words->first, held));
  ASSERT_OK(cuEventRecord(stop, held));
  EXPECT_OK(cuEventSynchronize(start));
  EXPECT_EQ(cuEventQuery(stop), not_ready);
  EXPECT_EQ(cuStreamQuery(held), not_ready);
  EXPECT_EQ(cuEventElapsedTime(&time, start, stop), not_ready);
  words->gate = 1;
  EXPECT_OK(cuEventSynchronize(stop));
  EXPECT_EQ(words->first, 2U);
  EXPECT_OK(cuEventElapsedTime(&time, start, stop));
  EXPECT_GT(time, 0);

  const cu::event untimed = new_event(cu::event_without_timing);
  ASSERT_OK(cuEventRecord(untimed, held));
  EXPECT_EQ(cuEventElapsedTime(&time, start, untimed), invalid_handle);
}

TEST_F(cpu_driver, a_stream_waits_for_what_an_event_held_at_the_time) {
  const cu::stream earlier = new_stream();
  const cu::stream later = new_stream();
  const cu::event event = new_event();
  expect_order(earlier, later, [&] {
    EXPECT_OK(cuEventRecord(event, earlier));
    EXPECT_OK(cuStreamWaitEvent(later, event, 0));
    EXPECT_OK(cuEventRecord(event, new_stream()));
    EXPECT_OK(cuEventDestroy_v2(event));
  });
}

TEST_F(cpu_driver, a_stream_waits_for_an_event_of_another_context_to_copy_from_it) {
  const cu::address source = new_memory(4);
  const cu::event event = new_event();
  ASSERT_OK(relay(address_of(&words->gate), source));
  ASSERT_OK(cuEventRecord(event, nullptr));
  const test_context other;
  const cu::address target = new_memory(4);
  EXPECT_OK(cuStreamWaitEvent(nullptr, event, 0));
  EXPECT_EQ(cuMemcpyPeerAsync(target, context, source, context, 4, nullptr), invalid_value);
  EXPECT_OK(cuMemcpyPeerAsync(target, other.context, source, context, 4, nullptr));
  other.let_others_run();
  words->gate = 1;
  uint32_t result = 0;
  EXPECT_OK(cuMemcpyDtoH_v2(&result, target, 4));
  EXPECT_EQ(result, 2U);
}

TEST_F(cpu_driver, a_host_function_runs_in_stream_order_and_cannot_call_the_driver) {
  struct observation {
    const test_context &place;
    uint32_t first = 0;
    cu::result status = success;
  } seen = {*this};
  const cu::host_function observe = [](void *argument) {
    auto &self = *static_cast<observation *>(argument);
    self.first = self.place.words->first;
    self.status = self.place.cuCtxSynchronize();
  };
  ASSERT_OK(relay(words->gate, words->first));
  ASSERT_OK(cuLaunchHostFunc(nullptr, observe, &seen));
  words->gate = 1;
  ASSERT_OK(cuStreamSynchronize(nullptr));
  EXPECT_EQ(seen.first, 2U);
  EXPECT_EQ(seen.status, not_permitted);
}

} // namespace
} // namespace ptxrt::driver_test
