#include "cpu/exec/spin_tracker.hpp"

#include <algorithm>
#include <utility>

namespace ptxrt::cpu {
namespace {

constexpr uint32_t min_repeats = 4;

template <class Word> uint64_t peek_as(const std::byte *address) {
  return __atomic_load_n(reinterpret_cast<const Word *>(address), __ATOMIC_RELAXED);
}

uint64_t peek(const std::byte *address, uint32_t size) {
  return size == 1   ? peek_as<uint8_t>(address)
         : size == 2 ? peek_as<uint16_t>(address)
         : size == 4 ? peek_as<uint32_t>(address)
                     : peek_as<uint64_t>(address);
}

} // namespace

void spin_tracker::mark_working(uint32_t lanes) {
  repeating_ &= ~lanes;
  spinning_ &= ~lanes;
  has_changed_ = true;
}

void spin_tracker::record_poll(uint32_t lane, const std::byte *word, uint32_t size) {
  const uint32_t bit = 1U << lane;
  if (word == nullptr) {
    polling_ &= ~bit;
    mark_working(bit);
    return;
  }
  lane_polls &own = lanes_[lane];
  if ((std::exchange(polling_, polling_ | bit) & bit) == 0) {
    own = {};
  }
  const uint64_t value = peek(word, size);
  auto *known = std::ranges::find(own.words, word, &polled_word::address);
  if (known != own.words.end() && known->value == value && known->size == size) {
    known->is_repeated = true;
    if (++own.repeats >= min_repeats) {
      repeating_ |= bit;
      spinning_ |= bit;
    }
    return;
  }
  if (known == own.words.end()) {
    known = std::shift_right(own.words.begin(), own.words.end(), 1) - 1;
  }
  *known = {word, value, size};
  mark_working(bit);
  own.repeats = 0;
  for (polled_word &each : own.words) {
    each.is_repeated = false;
  }
}

uint32_t spin_tracker::confirm(uint32_t lanes) const {
  const uint32_t changed = lanes_where(lanes & repeating_, [&](uint32_t lane) {
    return std::ranges::any_of(lanes_[lane].words, [](const polled_word &each) {
      return each.is_repeated && peek(each.address, each.size) != each.value;
    });
  });
  return lanes & spinning_ & ~changed;
}

bool spin_tracker::take_change() { return std::exchange(has_changed_, false); }

} // namespace ptxrt::cpu
