// Prints one number that depends on every result of an operation, to compare with the host's.
#pragma once

#include <stdio.h>

class digest {
public:
  template <class T> __device__ void add(T value) {
    unsigned long long words[2] = {};
    // The host and a GPU make different NaNs.
    if (value == value) { // NOLINT(misc-redundant-expression)
      __builtin_memcpy(words, &value, sizeof value);
    }
    for (const unsigned long long word : words) {
      state_ = (state_ ^ word) * 0x9E3779B97F4A7C15;
      state_ ^= state_ >> 29;
    }
  }

  __device__ void print(const char *type, const char *operation) const {
    printf("%s %s %llx\n", type, operation, state_);
  }

private:
  unsigned long long state_ = 1;
};
