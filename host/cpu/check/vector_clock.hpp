// A vector clock for millions of threads: an immutable trie from a key to `lane_times`.
//
// Clocks that descend from one another share nearly all their nodes, and a join skips what is
// shared. So passing a lock along costs the logarithm of its past holders, not their number.
#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstdint>

namespace ptxrt::cpu::check {

/// For each lane of a warp, the time before which all its accesses are known.
using lane_times = std::array<uint32_t, 32>;

inline void join_times(lane_times &times, const lane_times &other) {
  const lane_times copy = other; // So that the loop needs no test for overlap.
  for (size_t lane = 0; lane < times.size(); ++lane) {
    times[lane] = copy[lane] > times[lane] ? copy[lane] : times[lane];
  }
}

class vector_clock {
public:
  vector_clock() = default;
  vector_clock(uint64_t key, const lane_times &times);

  bool is_empty() const { return root_ == nullptr; }
  /// Null if nothing is known of `key`.
  const lane_times *find(uint64_t key) const;

  vector_clock &operator|=(const vector_clock &other) {
    if (other.root_ != nullptr && other.root_ != root_) {
      root_ = root_ == nullptr ? other.root_ : join_roots(root_, other.root_);
    }
    return *this;
  }

private:
  /// Holds the keys that agree with `key` from bit `shift` up. A leaf's shift is zero.
  struct node : boost::intrusive_ref_counter<node> {
    node(uint64_t key, uint32_t shift) : shift(shift), key(key) {}
    virtual ~node() = default;

    uint32_t shift;
    uint64_t key;
  };
  using link = boost::intrusive_ptr<const node>;
  struct leaf;
  struct branch;

  /// Remembers its recent results, because the lanes of a warp tend to make the same joins.
  static link join_roots(const link &a, const link &b);

  // Each returns one of its operands, or a new node that nothing holds yet. Counting references
  // would take most of their time.
  static const node *join(const node *a, const node *b);
  static const node *join_leaves(const leaf &a, const leaf &b);
  static const node *join_branches(const branch &a, const branch &b);

  link root_;
};

} // namespace ptxrt::cpu::check
