// The CPU device as a CUDA driver: contexts, their handles and their failures.
#include "driver_fixture.hpp"

#include <future>
#include <thread>

namespace ptxrt::driver_test {
namespace {

TEST_F(cpu_driver, contexts_form_a_stack_on_each_thread) {
  const test_context inner;
  EXPECT_EQ(current(), inner.context);
  std::thread([&] {
    EXPECT_EQ(current(), nullptr);
    EXPECT_EQ(cuCtxSynchronize(), invalid_context);
    EXPECT_EQ(cuCtxPopCurrent_v2(nullptr), invalid_context);
    EXPECT_OK(cuCtxPushCurrent_v2(context));
    EXPECT_OK(cuCtxSetCurrent(inner.context));
    EXPECT_OK(cuCtxSetCurrent(nullptr));
    EXPECT_EQ(current(), nullptr);
  }).join();
  cu::context popped = nullptr;
  EXPECT_OK(cuCtxPopCurrent_v2(&popped));
  EXPECT_EQ(popped, inner.context);
  EXPECT_OK(cuCtxPushCurrent_v2(popped));
  EXPECT_OK(cuCtxDestroy_v2(popped));
  EXPECT_EQ(current(), context);
  EXPECT_EQ(cuCtxPushCurrent_v2(popped), invalid_context);
  EXPECT_EQ(cuCtxDestroy_v2(popped), invalid_context);
}

TEST_F(cpu_driver, handles_and_addresses_of_one_context_are_refused_in_another) {
  const cu::stream stream = new_stream();
  const cu::event event = new_event();
  const cu::address memory = new_memory(4);
  const test_context other;
  other.new_memory(4);
  EXPECT_EQ(relay(words->one, words->first), invalid_handle);
  EXPECT_EQ(other.relay(words->one, words->first, stream), invalid_handle);
  EXPECT_EQ(cuEventRecord(event, nullptr), invalid_handle);
  EXPECT_EQ(cuModuleUnload(module), invalid_handle);
  EXPECT_EQ(cuMemsetD8_v2(memory, 0, 4), invalid_value);
  EXPECT_OK(other.relay(address_of(&other.words->one), memory));
  EXPECT_EQ(cuCtxSynchronize(), illegal_address);
}

TEST_F(cpu_driver, another_context_may_wait_for_objects_and_destroy_them) {
  const cu::stream stream = new_stream();
  const cu::event event = new_event();
  const cu::address memory = new_memory(4);
  word portable = 6;
  ASSERT_OK(cuMemHostRegister_v2(&portable, sizeof portable, cu::host_register_portable));
  ASSERT_OK(relay(address_of(&words->gate), memory, stream));
  ASSERT_OK(cuEventRecord(event, stream));

  const test_context other;
  float time = 1;
  EXPECT_EQ(cuStreamQuery(stream), not_ready);
  words->gate = 1;
  EXPECT_OK(cuStreamSynchronize(stream));
  EXPECT_OK(cuEventElapsedTime(&time, event, event));
  EXPECT_EQ(time, 0);
  EXPECT_OK(cuStreamDestroy_v2(stream));
  EXPECT_OK(cuEventDestroy_v2(event));
  EXPECT_OK(cuMemFree_v2(memory));
  EXPECT_EQ(cuMemFree_v2(memory), invalid_value);

  cu::address on_device = 0;
  ASSERT_OK(cuMemHostGetDevicePointer_v2(&on_device, &portable, 0));
  ASSERT_OK(other.relay(on_device, on_device));
  EXPECT_OK(cuMemHostUnregister(&portable));
  EXPECT_EQ(portable, 7U);
}

TEST_F(cpu_driver, stale_handles_are_refused) {
  const cu::stream stream = new_stream();
  const cu::event event = new_event();
  ASSERT_OK(cuStreamDestroy_v2(stream));
  ASSERT_OK(cuEventDestroy_v2(event));
  ASSERT_OK(cuModuleUnload(module));
  new_stream();
  new_event();
  ASSERT_OK(cuModuleLoadData(&module, relay_ptx));
  EXPECT_EQ(cuStreamQuery(stream), invalid_handle);
  EXPECT_EQ(cuEventQuery(event), invalid_handle);
  EXPECT_EQ(relay(words->one, words->first), invalid_handle);
  EXPECT_EQ(cuStreamDestroy_v2(nullptr), invalid_handle);
}

TEST_F(cpu_driver, a_failure_ends_every_stream_of_its_context_and_no_other) {
  const test_context failing;
  const cu::stream idle = new_stream();
  const cu::stream faulty = new_stream();
  shared_words &shared = *failing.words;
  ASSERT_OK(failing.relay(shared.flag, shared.first, new_stream()));
  ASSERT_OK(failing.relay(address_of(&shared.gate), 0, faulty));
  ASSERT_OK(failing.relay(shared.one, shared.second, faulty));
  EXPECT_OK(cuStreamQuery(idle));
  shared.gate = 1;
  EXPECT_EQ(cuCtxSynchronize(), illegal_address);
  EXPECT_EQ(shared.second, 100U);
  EXPECT_EQ(cuStreamQuery(idle), illegal_address);
  cu::address memory = 0;
  EXPECT_EQ(cuMemAlloc_v2(&memory, 4), illegal_address);

  ASSERT_OK(cuCtxPopCurrent_v2(nullptr));
  EXPECT_OK(relay(words->one, words->first));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(words->first, 2U);
}

TEST_F(cpu_driver, a_failure_is_described_for_the_context_that_reported_it) {
  ASSERT_OK(relay(0, 0));
  const test_context other;
  ASSERT_OK(other.relay(address_of(&other.words->one), 0));
  for (const auto &[owner, access] :
       {std::pair(context, "load"), {other.context, "store"}, {context, "load"}}) {
    const char *text = nullptr;
    ASSERT_OK(cuGetErrorString(cuCtxSynchronize_v2(owner), &text));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, access, text);
  }
}

TEST_F(cpu_driver, a_context_can_be_destroyed_under_a_thread_that_uses_it) {
  std::promise<void> has_started;
  std::thread user([&] {
    EXPECT_OK(cuCtxSetCurrent(context));
    const cu::address memory = new_memory(4);
    has_started.set_value();
    cu::result status = success;
    while (status == success) {
      status = cuMemsetD32_v2(memory, 1, 1);
      status = status == success ? relay(memory, memory) : status;
      status = status == success ? cuStreamSynchronize(nullptr) : status;
    }
    EXPECT_EQ(status, context_is_destroyed);
    EXPECT_EQ(current(), context);
  });
  has_started.get_future().wait();
  EXPECT_OK(cuCtxDestroy_v2(context));
  user.join();
}

TEST_F(cpu_driver, registered_memory_has_an_owner_until_the_last_kernel_has_ended) {
  word gate = 0;
  cu::address on_device = 0;
  ASSERT_OK(cuMemHostRegister_v2(&gate, sizeof gate, cu::host_register_device_map));
  ASSERT_OK(cuMemHostGetDevicePointer_v2(&on_device, &gate, 0));
  ASSERT_OK(relay(on_device, on_device));
  {
    const test_context other;
    EXPECT_EQ(cuMemHostRegister_v2(&gate, 1, 0), host_memory_already_registered);
  }
  ASSERT_OK(cuCtxPopCurrent_v2(nullptr));
  std::thread destroyer([&] { EXPECT_OK(cuCtxDestroy_v2(context)); });
  for (unsigned version = 0; cuCtxGetApiVersion(context, &version) == success;) {
    std::this_thread::yield();
  }
  cu::context owner = nullptr;
  EXPECT_OK(owner_of(&gate, owner));
  EXPECT_EQ(owner, context);
  gate = 1;
  destroyer.join();
  EXPECT_EQ(gate, 2U);
  EXPECT_EQ(owner_of(&gate, owner), invalid_value);
}

TEST_F(cpu_driver, the_primary_context_is_counted_and_can_be_reset) {
  cu::context primary = nullptr;
  cu::context again = nullptr;
  uint32_t registered = 0;
  ASSERT_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_EQ(current(), context);
  EXPECT_EQ(cuCtxDestroy_v2(primary), invalid_context);
  ASSERT_OK(cuCtxPushCurrent_v2(primary));
  ASSERT_OK(cuMemHostRegister_v2(&registered, sizeof registered, 0));

  ASSERT_OK(cuDevicePrimaryCtxReset_v2(0));
  EXPECT_EQ(owner_of(&registered, again), invalid_value);
  EXPECT_EQ(cuCtxSynchronize(), context_is_destroyed);
  ASSERT_OK(cuDevicePrimaryCtxRetain(&again, 0));
  EXPECT_EQ(again, primary);
  ASSERT_OK(cuMemHostRegister_v2(&registered, sizeof registered, 0));

  ASSERT_OK(cuDevicePrimaryCtxRelease_v2(0));
  EXPECT_OK(owner_of(&registered, again));
  ASSERT_OK(cuDevicePrimaryCtxRelease_v2(0));
  EXPECT_EQ(owner_of(&registered, again), invalid_value);
  EXPECT_EQ(cuDevicePrimaryCtxRelease_v2(0), invalid_context);
  EXPECT_EQ(current(), primary);
  EXPECT_OK(cuCtxPopCurrent_v2(nullptr));
}

TEST_F(cpu_driver, threads_work_at_once_in_a_shared_context_and_in_their_own) {
  const auto count_up = [](const test_context &place) {
    const cu::stream stream = place.new_stream(0);
    for (uint32_t round = 1; round <= 25; ++round) {
      const cu::address memory = place.new_memory(4);
      const cu::event event = place.new_event();
      uint32_t result = 0;
      EXPECT_OK(place.cuMemcpyHtoDAsync_v2(memory, &round, 4, stream));
      EXPECT_OK(place.relay(memory, memory, stream));
      EXPECT_OK(place.cuEventRecord(event, stream));
      EXPECT_OK(place.cuMemcpyDtoH_v2(&result, memory, 4));
      EXPECT_EQ(result, round + 1);
      EXPECT_OK(place.cuEventQuery(event));
      EXPECT_OK(place.cuEventDestroy_v2(event));
      EXPECT_OK(place.cuMemFree_v2(memory));
    }
    EXPECT_OK(place.cuStreamDestroy_v2(stream));
  };
  std::array<std::jthread, 6> threads;
  for (std::jthread &each : threads) {
    each = std::jthread([&] {
      EXPECT_OK(cuCtxSetCurrent(context));
      count_up(test_context());
      count_up(*this);
    });
  }
}

} // namespace
} // namespace ptxrt::driver_test
