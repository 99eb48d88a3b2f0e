// Kernels for libcu++'s atomics, and for what it builds on them.
#pragma once

#include "tile.hpp"

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

using cuda::std::memory_order;

constexpr int threads = 40;

template <class T> __device__ T cells[8];

/// All threads contend. atomic_ref reaches a narrow cell through the word that holds it.
template <class T, cuda::thread_scope Scope, memory_order Order>
__global__ __launch_bounds__(threads) void updates() {
  const tile<T, threads> x;
  const auto cell = [](int index) { return cuda::atomic_ref<T, Scope>(cells<T>[index]); };
  if (x.lane < 8) {
    cell(x.lane).store(x[0], memory_order::relaxed);
  }
  __syncthreads();
  const T own = x[x.lane];
  cell(0).fetch_add(own, Order);
  cell(1).fetch_sub(own, Order);
  cell(2).fetch_min(own, Order);
  cell(3).fetch_max(own, Order);
  T seen = own;
  while (!cell(4).compare_exchange_weak(seen, T(seen + own), Order)) {
  }
  if constexpr (cuda::std::is_integral_v<T>) {
    cell(5).fetch_and(own | T(0x55555555), Order);
    cell(6).fetch_or(own & T(0x55555555), Order);
    cell(7).fetch_xor(own, Order);
  }
  __syncthreads();
  if (x.lane < 5) {
    x.expect_each("[total(x + x[:1]), wrap(x[0] - sum(x)), min(x), max(x), total(x + x[:1])]",
                  cells<T>[x.lane]);
  } else if (cuda::std::is_integral_v<T> && x.lane < 8) {
    x.expect_at("[x[0] & wrap(total(x, op.and_) | 0x55555555), "
                "x[0] | wrap(total(x, op.or_) & 0x55555555), total(x[1:], op.xor)]",
                x.lane - 5, cells<T>[x.lane]);
  }
}

/// What each operation returns, under every order, in the order of one thread's program.
template <class T, cuda::thread_scope Scope> __global__ __launch_bounds__(threads) void results() {
  static __device__ cuda::atomic<T, Scope> own_cells[threads];
  const tile<T, 1, 4> x;
  cuda::atomic<T, Scope> &cell = own_cells[x.group];
  constexpr memory_order orders[][3] = {
      {memory_order::relaxed, memory_order::relaxed, memory_order::relaxed},
      {memory_order::release, memory_order::acquire, memory_order::acquire},
      {memory_order::release, memory_order::release, memory_order::consume},
      {memory_order::release, memory_order::acq_rel, memory_order::acquire},
      {memory_order::seq_cst, memory_order::seq_cst, memory_order::seq_cst}};
  const auto [store, update, load] = orders[x.group % 5];
  cell.store(x[0], store);
  const T old = cell.exchange(x[1], update);
  T expected = x[1] == T(0) ? T(1) : T(0);
  const bool wrongly = cell.compare_exchange_strong(expected, x[3], update, load);
  const bool rightly = cell.compare_exchange_strong(expected, x[2], update, load);
  const T before_sum = cell.fetch_add(x[3], update);
  cuda::atomic_thread_fence(update, Scope);
  const T values[] = {old, T(wrongly), expected, T(rightly), before_sum, cell.load(load)};
  for (int i = 0; i < 6; ++i) {
    x.expect_at("[x[0], 0, x[1], 1, x[2], total(x[2:])]", i, values[i]);
  }
}

/// Each thread adds to a plain variable and passes it on: by a flag, then by fences.
template <class T> __global__ __launch_bounds__(threads) void message_passing() {
  static __device__ cuda::atomic<int, cuda::thread_scope_device> ticket;
  const tile<T, threads> x;
  T &message = cells<T>[0];
  for (int seen = 0; (seen = ticket.load(memory_order::acquire)) != x.lane;) {
    ticket.wait(seen, memory_order::relaxed);
  }
  message = x[x.lane] + (x.lane == 0 ? 0 : message);
  x.expect_each("scan(x)", message);
  ticket.store(x.lane + 1, memory_order::release);
  ticket.notify_all();

  while (ticket.load(memory_order::relaxed) != 2 * threads - 1 - x.lane) {
  }
  cuda::atomic_thread_fence(memory_order::acquire, cuda::thread_scope_device);
  x.expect_each("list(scan(x))", message);
  message -= x[x.lane];
  cuda::atomic_thread_fence(memory_order::release, cuda::thread_scope_device);
  ticket.fetch_add(1, memory_order::relaxed);
}

template <class T> __global__ __launch_bounds__(threads) void locks() {
  static __device__ cuda::std::atomic_flag flag;
  static __device__ cuda::binary_semaphore<cuda::thread_scope_device> mutex(1);
  static __device__ cuda::counting_semaphore<cuda::thread_scope_device> done(0);
  static __device__ T sums[2];
  const tile<T, threads> x;
  while (flag.test_and_set(memory_order::acquire)) {
  }
  sums[0] += x[x.lane];
  flag.clear(memory_order::release);
  mutex.acquire();
  sums[1] += x[x.lane];
  mutex.release();
  done.release();
  if (x.lane == 0) {
    for (int i = 0; i < threads; ++i) {
      done.acquire();
    }
    x.expect_at("[sum(x)] * 2", 0, sums[0]);
    x.expect_at("[sum(x)] * 2", 1, sums[1]);
  }
}

/// A barrier of block scope is an mbarrier, and any other is made of atomics.
template <cuda::thread_scope Scope> __global__ __launch_bounds__(threads) void barriers() {
  static __device__ cuda::latch<Scope> latch(threads);
  using barrier_type = cuda::barrier<Scope>;
  __shared__ alignas(barrier_type) char storage[sizeof(barrier_type)];
  __shared__ int values[threads];
  auto &barrier = reinterpret_cast<barrier_type &>(storage);
  const tile<int, threads> x;
  if (x.lane == 0) {
    init(&barrier, threads);
  }
  values[x.lane] = x[x.lane];
  latch.arrive_and_wait();
  for (int round = 0; round < 3; ++round) {
    const int next = values[(x.lane + 1) % threads];
    barrier.arrive_and_wait();
    values[x.lane] = next;
    barrier.wait(barrier.arrive());
  }
  x.expect_each("(x[3:] + x[:3])[::-1]", values[threads - 1 - x.lane]);
}

struct alignas(16) two_words {
  i64 sum, count;
  bool operator==(const two_words &) const = default;
};

/// CUDA 13.0's atomic_ref does not compile for 16 bytes. Its atomic takes a lock.
template <class T> __global__ __launch_bounds__(threads) void sixteen_bytes() {
  static __device__ cuda::atomic<two_words, cuda::thread_scope_device> cell;
  const tile<T, threads> x;
  two_words seen = cell.load();
  while (!cell.compare_exchange_weak(seen, {seen.sum + x[x.lane], seen.count + 1})) {
  }
  __syncthreads();
  x.expect_each("[sum(x) + width] * width", cell.load().sum + cell.load().count);
#ifdef __NVCC__
  for (two_words expected = {-1, -1};; expected = seen) {
    seen = atomicCAS(cells<two_words>, expected, {expected.sum + x[x.lane], expected.count + 1});
    if (seen == expected) {
      break;
    }
  }
  __syncthreads();
  if (x.lane == 0) {
    seen = atomicExch(cells<two_words>, seen);
    x.expect_first("[sum(x) + width]", seen.sum + seen.count);
  }
#endif
}

/// Two copies are in flight while the thread reads a third.
template <class T> __global__ __launch_bounds__(threads) void pipeline() {
  static __device__ T source[threads][6];
  __shared__ T stages[3][threads];
  const tile<T, 1, 6> x;
  x.load(source[x.group]);
  cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
  for (int used = 0, fetched = 0; used < 6; ++used) {
    for (; fetched < 6 && fetched < used + 3; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(&stages[fetched % 3][x.group], &source[x.group][fetched], sizeof(T), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    x.expect_at("x", used, stages[used % 3][x.group]);
    pipe.consumer_release();
  }
}
