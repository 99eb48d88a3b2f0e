// The CPU device as a CUDA driver, with one kernel that can block a stream.
#pragma once

#include "cpu/driver/client_api.hpp"

#include <array>
#include <atomic>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <unistd.h>

namespace ptxrt::driver_test {

using enum cu::result;

inline void *bind(const char *symbol) {
  static void *const library = dlopen(PTXRT_CPU_DRIVER, RTLD_NOW | RTLD_LOCAL);
  return library == nullptr ? nullptr : dlsym(library, symbol);
}

struct entry_points {
#define PTXRT_BIND(symbol, ...)                                                                    \
  cu::result (*symbol)(__VA_ARGS__) = reinterpret_cast<cu::result (*)(__VA_ARGS__)>(bind(#symbol));
#define PTXRT_BIND_CLIENT(symbol, version, ...) PTXRT_BIND(symbol, __VA_ARGS__)
  PTXRT_DRIVER_FUNCTIONS(PTXRT_BIND)
  PTXRT_CLIENT_FUNCTIONS(PTXRT_BIND_CLIENT)
#undef PTXRT_BIND_CLIENT
#undef PTXRT_BIND
};

#define ASSERT_OK(call) ASSERT_EQ(call, success)
#define EXPECT_OK(call) EXPECT_EQ(call, success)

/// `relay` waits until one word is not zero, and then stores one more than that in another.
inline constexpr const char *relay_ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.entry relay(.param .u64 from, .param .u64 to) {
  .reg .u64 %from, %to;
  .reg .u32 %word;
  .reg .pred %is_zero;
  ld.param.u64 %from, [from];
  ld.param.u64 %to, [to];
again:
  ld.acquire.sys.u32 %word, [%from];
  setp.eq.u32 %is_zero, %word, 0;
  @%is_zero bra again;
  add.u32 %word, %word, 1;
  st.release.sys.u32 [%to], %word;
  ret;
})";

using word = std::atomic<uint32_t>;

inline cu::address address_of(const void *host) { return reinterpret_cast<cu::address>(host); }

/// Words that the host and the kernels share.
struct shared_words {
  word one = 1;
  word gate = 0; ///< A relay from here holds its stream until the test opens it.
  word first = 100;
  word second = 100;
  word flag = 0;
  word spare = 0;
};

/// A new context, made current, with the kernel loaded.
struct test_context : entry_points {
  test_context() {
    EXPECT_OK(cuInit(0));
    EXPECT_OK(cuCtxCreate_v2(&context, 0, 0));
    EXPECT_OK(cuModuleLoadData(&module, relay_ptx));
    EXPECT_OK(cuModuleGetFunction(&kernel, module, "relay"));
    void *pinned = nullptr;
    EXPECT_OK(cuMemAllocHost_v2(&pinned, sizeof(shared_words)));
    words = new (pinned) shared_words;
  }

  ~test_context() {
    if (cu::context owner = nullptr; owner_of(words, owner) == success && owner == context) {
      words->gate = 1;
      EXPECT_OK(cuCtxDestroy_v2(context));
    }
  }

  cu::result owner_of(const void *host, cu::context &owner) const {
    return cuPointerGetAttribute(static_cast<void *>(&owner), cu::pointer_attribute::context,
                                 address_of(host));
  }

  cu::result relay(cu::address from, cu::address to, cu::stream stream = nullptr) const {
    std::array<void *, 2> parameters = {&from, &to};
    return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters.data(), nullptr);
  }

  cu::result relay(word &from, word &to, cu::stream stream = nullptr) const {
    return relay(address_of(&from), address_of(&to), stream);
  }

  cu::stream new_stream(unsigned flags = cu::stream_non_blocking) const {
    cu::stream stream = nullptr;
    EXPECT_OK(cuStreamCreate(&stream, flags));
    return stream;
  }

  cu::event new_event(unsigned flags = 0) const {
    cu::event event = nullptr;
    EXPECT_OK(cuEventCreate(&event, flags));
    return event;
  }

  cu::address new_memory(size_t size) const {
    cu::address address = 0;
    EXPECT_OK(cuMemAlloc_v2(&address, size));
    return address;
  }

  cu::context current() const {
    cu::context handle = nullptr;
    EXPECT_OK(cuCtxGetCurrent(&handle));
    return handle;
  }

  /// Runs other kernels to completion, so that work which should be blocked has time to start.
  void let_others_run() const {
    const cu::stream other = new_stream();
    for (int round = 0; round < 20; ++round) {
      EXPECT_OK(relay(words->one, words->spare, other));
      EXPECT_OK(cuStreamSynchronize(other));
    }
  }

  /// A relay in `later` must see what one in `earlier` stores, though that one is held up.
  template <class Between>
  void expect_order(cu::stream earlier, cu::stream later, Between between) {
    new (words) shared_words;
    EXPECT_OK(relay(words->gate, words->first, earlier));
    between();
    EXPECT_OK(relay(words->first, words->second, later));
    let_others_run();
    words->gate = 1;
    EXPECT_OK(cuCtxSynchronize());
    EXPECT_EQ(words->second, 3U);
  }

  void expect_order(cu::stream earlier, cu::stream later) {
    expect_order(earlier, later, [] {});
  }

  /// The first kernel ends only if the second runs beside it.
  void expect_overlap(cu::stream earlier, cu::stream later) {
    new (words) shared_words;
    EXPECT_OK(relay(words->flag, words->first, earlier));
    EXPECT_OK(relay(words->one, words->flag, later));
    EXPECT_OK(cuCtxSynchronize());
    EXPECT_EQ(words->first, 3U);
  }

  cu::context context = nullptr;
  cu::module module = nullptr;
  cu::function kernel = nullptr;
  shared_words *words = nullptr;
};

class cpu_driver : public testing::Test, protected test_context {
protected:
  // Streams that wait when they should not would hang the suite.
  cpu_driver() { alarm(300); }
  ~cpu_driver() override { alarm(0); }
};

} // namespace ptxrt::driver_test
