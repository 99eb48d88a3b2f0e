#include "cpu/exec/fibers/warp.hpp"

#include <algorithm>

namespace ptxrt::cpu {
namespace {

using services::collective;

/// How many rounds lanes at an `activemask` wait for lanes that are still running, and that may be
/// spinning on them.
constexpr uint32_t max_rounds_waited = 64;

constexpr uint64_t true_predicate = uint64_t{1} << 32;

uint64_t shuffle(const warp &self, uint32_t members, const fiber &reader) {
  const std::optional<uint32_t> source = source_lane(reader);
  if (!source) {
    return static_cast<uint32_t>(reader.value);
  }
  // PTX leaves an idle lane's value undefined. A GPU gives zero, and partial sums rely on it.
  const bool takes_part = (members >> *source & 1) != 0;
  return true_predicate | (takes_part ? static_cast<uint32_t>(self.lanes[*source]->value) : 0);
}

uint32_t lanes_holding(const warp &self, uint32_t members, uint64_t value) {
  return lanes_where(members, [&](uint32_t lane) { return self.lanes[lane]->value == value; });
}

uint32_t combine(collective operation, uint32_t a, uint32_t b) {
  switch (operation) {
  case collective::sum:
    return a + b;
  case collective::min_signed:
    return std::min(static_cast<int32_t>(a), static_cast<int32_t>(b));
  case collective::max_signed:
    return std::max(static_cast<int32_t>(a), static_cast<int32_t>(b));
  case collective::min_unsigned:
    return std::min(a, b);
  case collective::max_unsigned:
    return std::max(a, b);
  case collective::bit_and:
    return a & b;
  case collective::bit_or:
    return a | b;
  default:
    return a ^ b;
  }
}

/// The result of an operation that gives every lane the same.
uint64_t common_result(const warp &self, uint32_t members, const fiber &first) {
  switch (first.operation) {
  case collective::sync:
  case collective::matrix:
  case collective::matrix_access:
    return 0;
  case collective::ballot:
    return lanes_holding(self, members, 1);
  case collective::elect:
    return std::countr_zero(members);
  case collective::vote_all:
    return lanes_holding(self, members, 0) == 0 ? 1 : 0;
  case collective::vote_any:
    return lanes_holding(self, members, 1) != 0 ? 1 : 0;
  case collective::vote_uniform:
    return lanes_holding(self, members, first.value) == members ? 1 : 0;
  case collective::match_all:
    return lanes_holding(self, members, first.value) == members ? true_predicate | members : 0;
  default:
    auto total = static_cast<uint32_t>(first.value);
    for_each_lane(members & (members - 1), [&](uint32_t lane) {
      total = combine(first.operation, total, self.lanes[lane]->value);
    });
    return total;
  }
}

/// Orders lanes at an `activemask` by their position in the program: the lines of their calls,
/// their own line, and the instruction's offset.
std::strong_ordering compare_positions(const fiber &a, const fiber &b) {
  const auto line = [](const fiber &lane, uint32_t depth) {
    return depth < lane.call_depth ? lane.call_lines[depth] : lane.line;
  };
  for (uint32_t depth = 0; depth <= std::min(a.call_depth, b.call_depth); ++depth) {
    if (line(a, depth) != line(b, depth)) {
      return line(a, depth) <=> line(b, depth);
    }
  }
  return std::pair(a.call_depth, a.value) <=> std::pair(b.call_depth, b.value);
}

} // namespace

std::optional<uint32_t> source_lane(const fiber &reader) {
  const auto lane = static_cast<int>(reader.lane);
  const auto operand = static_cast<int>(reader.value >> 32 & 31);
  const auto segment = static_cast<int>(reader.value >> 48 & 31);
  const int bound = (lane & segment) | (static_cast<int>(reader.value >> 40 & 31) & ~segment);
  const int source = reader.operation == collective::shuffle_up     ? lane - operand
                     : reader.operation == collective::shuffle_down ? lane + operand
                     : reader.operation == collective::shuffle_butterfly
                         ? lane ^ operand
                         : (lane & segment) | (operand & ~segment);
  const bool is_outside =
      reader.operation == collective::shuffle_up ? source < bound : source > bound;
  return is_outside ? std::nullopt : std::optional<uint32_t>(source);
}

uint32_t warp::missing_from(const fiber &waiter) const {
  return (waiter.mask & live & ~at_collective) |
         lanes_where(waiter.mask & at_collective, [&](uint32_t lane) {
           return lanes[lane]->operation != waiter.operation || lanes[lane]->mask != waiter.mask;
         });
}

bool warp::try_complete(const fiber &waiter) {
  const uint32_t members = waiter.mask & live;
  if ((members & ~at_collective) != 0 || missing_from(waiter) != 0) {
    return false;
  }
  if (is_shuffle(waiter.operation)) {
    for_each_lane(members, [&](uint32_t lane) {
      lanes[lane]->result = shuffle(*this, members, *lanes[lane]);
    });
  } else if (waiter.operation == collective::match_any) {
    for (uint32_t rest = members; rest != 0;) {
      const uint32_t peers = lanes_holding(*this, rest, lanes[std::countr_zero(rest)]->value);
      for_each_lane(peers, [&](uint32_t lane) { lanes[lane]->result = peers; });
      rest &= ~peers;
    }
  } else {
    const uint64_t result = common_result(*this, members, *lanes[std::countr_zero(members)]);
    for_each_lane(members, [&](uint32_t lane) { lanes[lane]->result = result; });
  }
  spins.record_collective(members);
  at_collective &= ~members;
  ready |= members;
  return true;
}

bool warp::release_converged(schedule_rng *rng) {
  if (at_active_mask == 0) {
    return false;
  }
  const bool others_run = (yielded | asleep) != 0;
  if (others_run && ++rounds_waited < max_rounds_waited && (rng == nullptr || !rng->one_in(32))) {
    return false;
  }
  rounds_waited = 0;
  // The earliest group goes first, so that it can catch up with the others, as on a GPU. After the
  // timeout all groups go, so that none starves.
  do {
    const fiber *earliest = lanes[std::countr_zero(at_active_mask)];
    uint32_t group = 0;
    for_each_lane(at_active_mask, [&](uint32_t lane) {
      const std::strong_ordering order = compare_positions(*lanes[lane], *earliest);
      if (std::is_lt(order)) {
        earliest = lanes[lane];
        group = 0;
      }
      group |= (std::is_lteq(order) ? 1U : 0U) << lane;
    });
    group = rng != nullptr && rng->one_in(4) ? rng->some_of(group) : group;
    for_each_lane(group, [&](uint32_t lane) { lanes[lane]->result = group; });
    at_active_mask &= ~group;
    ready |= group;
  } while (others_run && at_active_mask != 0);
  return true;
}

} // namespace ptxrt::cpu
