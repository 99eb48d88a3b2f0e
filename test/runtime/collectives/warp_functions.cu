// Every typed warp function against a model, on sparse masks, partial warps and several groups at
// once. sm_80 is the first to take the path through redux.sync.
// RUN: %python %S/Inputs/warp_cases.py make %t.cases
// DEFINE: %{launch} = --grid 24 --block 5,3,5 --arg file:%t.cases --arg zeros:u64:576000 --dump 1=%t.out
// DEFINE: %{check} = %python %S/Inputs/warp_cases.py check c++ %t.out
// RUN: %run %kernel{--arch sm_75} %{launch} && %{check}
// RUN: %run %kernel{--arch sm_75 -O0} %{launch} && %{check}
// RUN: %ptxrt devices | grep -qE "^$PTXRT_DEVICE .*sm_75" || { %run %kernel{--arch sm_80} %{launch} && %{check}; }
#include "Inputs/warp_cases.h"

#include <ptxrt/warp.hpp>

using namespace ptxrt;

namespace {

/// x -> scale * x + shift. It has no default constructor, and a size that is no power of two.
struct affine_map {
  __device__ affine_map(uint32_t scale, uint32_t shift, uint32_t parts)
      : scale(scale), shift(shift), parts(parts) {}
  uint32_t scale;
  uint32_t shift;
  uint32_t parts;
};

struct seven_bytes {
  uint8_t bytes[7];
};

struct wide_key {
  uint32_t words[3];
};

/// Its parts stay out of line, because one huge function takes minutes to compile.
struct tester {
  lane_case own;
  uint64_t *out;

  template <class T> __device__ void put(T result) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &result, sizeof(T));
    *out++ = bits;
  }

  __device__ void put(affine_map result) {
    put(uint64_t{result.scale} << 32 | result.shift);
    put(result.parts);
  }

  template <class T> [[gnu::noinline]] __device__ void shuffles(T value) {
    put(shuffle(own.mask, value, own.operand, own.width));
    put(shuffle_up(own.mask, value, own.operand, own.width));
    put(shuffle_down(own.mask, value, own.operand, own.width));
    put(shuffle_xor(own.mask, value, own.operand, own.width));
    put(read_first_lane(own.mask, value));
  }

  template <class T> __device__ void matches(T value) {
    put(match_any(own.mask, value));
    put(match_all(own.mask, value));
  }

  template <class T, class Op, class... Initial>
  [[gnu::noinline]] __device__ void folds(T value, Op operation, Initial... initial) {
    put(warp_reduce(own.mask, value, operation));
    put(warp_inclusive_scan(own.mask, value, operation));
    put(warp_exclusive_scan(own.mask, value, operation, initial...));
  }

  template <class T> __device__ void number(T value) {
    shuffles(value);
    matches(value);
    folds(value, op::add{});
    folds(value, op::min{});
    folds(value, op::max{});
  }

  template <class T> __device__ void integer() {
    const auto value = static_cast<T>(own.bits);
    number(value);
    folds(value, op::bit_and{});
    folds(value, op::bit_or{});
    folds(value, op::bit_xor{});
  }

  __device__ void classes() {
    const auto low = static_cast<uint32_t>(own.bits);
    const auto high = static_cast<uint32_t>(own.bits >> 32);
    const auto then = [](const affine_map &first, const affine_map &second) {
      return affine_map(first.scale * second.scale, first.shift * second.scale + second.shift,
                        first.parts + second.parts);
    };
    folds(affine_map(low | 1, high, 1), then, affine_map(3, 5, 1));

    seven_bytes odd = {};
    __builtin_memcpy(&odd, &own.bits, sizeof odd);
    shuffles(odd);
    matches(wide_key{{low, 7, high}});
  }
};

} // namespace

PTXRT_KERNEL void warp_functions(const lane_case *cases, uint64_t *out) {
  __shared__ uint64_t posted[96];
  const uint32_t thread = threadIdx.x + 5 * threadIdx.y + 15 * threadIdx.z;
  const uint32_t index = blockIdx.x * 75 + thread;
  tester test = {cases[index], out + index * results_per_thread};
  const lane_mask mask = test.own.mask;
  const uint64_t bits = test.own.bits;

  test.put(lane_id());
  test.put(warp_id());
  test.put(warp_mask());
  if (mask == 0) {
    exit_thread();
  }
  test.put(first_lane(mask));
  test.put(last_lane(mask));
  test.put(is_first_lane(mask));
  test.put(lane_rank(mask));
  test.put(ballot(mask, (bits & 2) != 0));
  test.put(warp_any(mask, (bits & 2) != 0));
  test.put(warp_all(mask, (bits & 2) != 0));
  posted[thread] = bits;
  syncwarp(mask);
  test.put(posted[thread / 32 * 32 + last_lane(mask)]);

  test.integer<int32_t>();
  test.integer<uint32_t>();
  test.integer<int64_t>();
  test.integer<uint64_t>();
  test.number(static_cast<float>(static_cast<int16_t>(bits)) / 4);
  test.number(static_cast<double>(static_cast<int16_t>(bits)) / 4);
  test.integer<int8_t>();
  test.integer<uint16_t>();
  test.classes();
}
