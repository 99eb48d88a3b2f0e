#include "cpu/check/vector_clock.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace ptxrt::cpu::check {
namespace {

constexpr uint32_t digit_bits = 3;
constexpr uint32_t fan_out = 1U << digit_bits;

/// Picks an operand that equals the join. Of two, always the same, so that clocks share it.
template <class Node> const Node *either(const Node &a, bool is_a, const Node &b, bool is_b) {
  return is_a && is_b ? std::min(&a, &b, std::less{}) : is_a ? &a : is_b ? &b : nullptr;
}

} // namespace

struct vector_clock::leaf : node {
  leaf(uint64_t key, const lane_times &times) : node(key, 0), times(times) {}

  lane_times times;
};

struct vector_clock::branch : node {
  using node::node;

  size_t digit(uint64_t of) const { return (of >> (shift - digit_bits)) % fan_out; }

  std::array<link, fan_out> children;
};

vector_clock::vector_clock(uint64_t key, const lane_times &times) : root_(new leaf(key, times)) {}

const lane_times *vector_clock::find(uint64_t key) const {
  const node *at = root_.get();
  while (at != nullptr && at->shift != 0) {
    const auto &inner = static_cast<const branch &>(*at);
    at = inner.children[inner.digit(key)].get();
  }
  return at != nullptr && at->key == key ? &static_cast<const leaf *>(at)->times : nullptr;
}

vector_clock::link vector_clock::join_roots(const link &a, const link &b) {
  // It holds its operands, so that no other node can get their addresses.
  struct known_join {
    link a, b, result;
  };
  constexpr int index_bits = 10;
  static thread_local std::vector<known_join> recent(1U << index_bits);
  const uint64_t mixed = std::bit_cast<uint64_t>(a.get()) * 31 + std::bit_cast<uint64_t>(b.get());
  known_join &known = recent[mixed * 0x9E37'79B9'7F4A'7C15 >> (64 - index_bits)];
  if (known.a != a || known.b != b) {
    known = {a, b, join(a.get(), b.get())};
  }
  return known.result;
}

const vector_clock::node *vector_clock::join_leaves(const leaf &a, const leaf &b) {
  uint32_t a_is_later = 0;
  uint32_t b_is_later = 0;
  for (size_t lane = 0; lane < a.times.size(); ++lane) {
    a_is_later |= a.times[lane] > b.times[lane] ? 1 : 0;
    b_is_later |= b.times[lane] > a.times[lane] ? 1 : 0;
  }
  if (const leaf *known = either(a, b_is_later == 0, b, a_is_later == 0)) {
    return known;
  }
  auto *created = new leaf(a);
  join_times(created->times, b.times);
  return created;
}

const vector_clock::node *vector_clock::join_branches(const branch &a, const branch &b) {
  std::array<const node *, fan_out> joined;
  bool is_a = true;
  bool is_b = true;
  for (size_t index = 0; index < fan_out; ++index) {
    if (a.children[index] != b.children[index]) {
      __builtin_prefetch(a.children[index].get());
      __builtin_prefetch(b.children[index].get());
    }
  }
  for (size_t index = 0; index < fan_out; ++index) {
    const node *from_a = a.children[index].get();
    const node *from_b = b.children[index].get();
    joined[index] = from_a == from_b ? from_a : join(from_a, from_b);
    is_a &= joined[index] == from_a;
    is_b &= joined[index] == from_b;
  }
  if (const branch *known = either(a, is_a, b, is_b)) {
    return known;
  }
  auto *created = new branch(a.key, a.shift);
  std::ranges::copy(joined, created->children.begin());
  return created;
}

const vector_clock::node *vector_clock::join(const node *a, const node *b) {
  if (a == nullptr || b == nullptr || a == b) {
    return a == nullptr ? b : a;
  }
  if (a->shift < b->shift) {
    return join(b, a);
  }
  if (const uint32_t differing = std::bit_width(a->key ^ b->key); differing > a->shift) {
    auto *above = new branch(a->key, (differing + digit_bits - 1) / digit_bits * digit_bits);
    above->children[above->digit(a->key)] = a;
    above->children[above->digit(b->key)] = b;
    return above;
  }
  if (a->shift == 0) {
    return join_leaves(static_cast<const leaf &>(*a), static_cast<const leaf &>(*b));
  }
  const auto &outer = static_cast<const branch &>(*a);
  if (a->shift == b->shift) {
    return join_branches(outer, static_cast<const branch &>(*b));
  }
  const size_t index = outer.digit(b->key);
  const node *child = join(outer.children[index].get(), b);
  if (child == outer.children[index]) {
    return a;
  }
  auto *created = new branch(outer);
  created->children[index] = child;
  return created;
}

} // namespace ptxrt::cpu::check
