#include "cpu/exec/fibers/warp.hpp"

#include <algorithm>

namespace ptxrt::cpu {
namespace {

using services::collective;

/// How long converged lanes wait for siblings that are only slow. Those may be spinning on them.
constexpr uint32_t convergence_patience = 64;

constexpr uint64_t true_predicate = uint64_t{1} << 32;

bool is_shuffle(collective operation) {
  return operation >= collective::shuffle_up && operation <= collective::shuffle_index;
}

/// Null if it is out of bounds, and the reader keeps its own value.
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

uint64_t shuffle(const warp &self, uint32_t members, const fiber &reader) {
  const std::optional<uint32_t> source = source_lane(reader);
  if (!source) {
    return static_cast<uint32_t>(reader.value);
  }
  // PTX leaves an idle lane's value undefined. Sums over part of a warp count on a GPU's zero.
  const bool takes_part = (members >> *source & 1) != 0;
  return true_predicate | (takes_part ? static_cast<uint32_t>(self.lanes[*source]->value) : 0);
}

uint32_t lanes_holding(const warp &self, uint32_t members, uint64_t value) {
  uint32_t found = 0;
  for_each_lane(members, [&](uint32_t lane) {
    found |= (self.lanes[lane]->value == value ? 1U : 0U) << lane;
  });
  return found;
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

/// Orders lanes by their place in the program: the lines of their calls, and then their own.
std::strong_ordering compare_places(const fiber &a, const fiber &b) {
  const auto line = [](const fiber &lane, uint32_t depth) {
    return depth < lane.call_depth ? lane.call_lines[depth] : lane.line;
  };
  for (uint32_t depth = 0; depth <= std::min(a.call_depth, b.call_depth); ++depth) {
    if (line(a, depth) != line(b, depth)) {
      return line(a, depth) <=> line(b, depth);
    }
  }
  return a.call_depth <=> b.call_depth;
}

} // namespace

uint32_t warp::missing_from(const fiber &waiter) const {
  uint32_t missing = waiter.mask & live & ~at_collective;
  for_each_lane(waiter.mask & at_collective, [&](uint32_t lane) {
    const bool agrees =
        lanes[lane]->operation == waiter.operation && lanes[lane]->mask == waiter.mask;
    missing |= (agrees ? 0U : 1U) << lane;
  });
  return missing;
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
  spins.note_collective(members);
  at_collective &= ~members;
  ready |= members;
  return true;
}

void warp::pass_unwritten_bits(const fiber &waiter) const {
  const uint32_t members = waiter.mask & live;
  uint32_t tainted = 0;
  for_each_lane(members, [&](uint32_t lane) {
    tainted |= (lanes[lane]->operand_shadow != 0 ? 1U : 0U) << lane;
  });
  for_each_lane(members, [&](uint32_t lane) {
    fiber &reader = *lanes[lane];
    uint32_t source = std::countr_zero(tainted);
    if (!is_shuffle(waiter.operation)) {
      reader.result_shadow =
          waiter.operation == collective::ballot || tainted == 0 ? tainted : ~0UL;
    } else if (source = source_lane(reader).value_or(lane); (members >> source & 1) == 0) {
      reader.result_shadow = UINT32_MAX;
      reader.origin = {source, reader.line, true, (live >> source & 1) == 0};
      return;
    } else {
      const bool knows_lane = reader.operand_shadow >> 32 == 0;
      reader.result_shadow = knows_lane ? lanes[source]->operand_shadow & UINT32_MAX : ~0UL;
    }
    if (reader.result_shadow != 0 && lanes[source]->origin.line != 0) {
      reader.origin = lanes[source]->origin;
    }
  });
}

bool warp::release_converged(hostility *chance) {
  if (at_active_mask == 0) {
    return false;
  }
  const bool others_run = (yielded | asleep) != 0;
  if (others_run && ++rounds_waited < convergence_patience &&
      (chance == nullptr || !chance->one_in(32))) {
    return false;
  }
  rounds_waited = 0;
  // The earliest group goes first, so that it can catch up with the others, as on a GPU. When
  // patience has run out, all go, so that none starves.
  do {
    const fiber *earliest = lanes[std::countr_zero(at_active_mask)];
    uint32_t group = 0;
    for_each_lane(at_active_mask, [&](uint32_t lane) {
      const std::strong_ordering order = compare_places(*lanes[lane], *earliest);
      if (std::is_lt(order)) {
        earliest = lanes[lane];
        group = 0;
      }
      group |= (std::is_lteq(order) ? 1U : 0U) << lane;
    });
    group = chance != nullptr && chance->one_in(4) ? chance->some_of(group) : group;
    for_each_lane(group, [&](uint32_t lane) { lanes[lane]->result = group; });
    at_active_mask &= ~group;
    ready |= group;
  } while (others_run && at_active_mask != 0);
  return true;
}

} // namespace ptxrt::cpu
