// What PTXRT_CHECK_BOUNDS adds to a grid view. Without it, all of this is empty.
#pragma once

#include <ptxrt/key.hpp>

#ifdef PTXRT_CHECK_BOUNDS
#include <cstdio>
#include <cstdlib>
#include <ptxrt/detail/fixed_text.hpp>
#endif

namespace ptxrt::detail {

#ifdef PTXRT_CHECK_BOUNDS

/// As a default argument, this is the place in the user's code that made the access.
struct call_site {
  PTXRT_HOST_DEVICE explicit constexpr call_site(const char *in_file = __builtin_FILE(),
                                                 uint32_t at_line = __builtin_LINE(),
                                                 const char *in_function = __builtin_FUNCTION())
      : file(in_file), function(in_function), line(at_line) {}

  const char *file;
  const char *function;
  uint32_t line;
};

template <size_t Capacity, size_t Rank>
PTXRT_HOST_DEVICE void append_axes(fixed_text<Capacity> &text, const key<Rank> &axes) {
  for (size_t axis = 0; axis < Rank; ++axis) {
    text.append(axis != 0 ? ", " : Rank == 1 ? "" : "(");
    text.append_number(axes[axis]);
  }
  text.append(Rank == 1 ? "" : ")");
}

/// NDEBUG does not turn this off. It stays out of line, so that a checked access stays small.
template <size_t Rank, size_t LimitRank>
[[noreturn]] PTXRT_HOST_DEVICE __attribute__((noinline)) void
out_of_bounds(const char *what, key<Rank> index, const char *within, key<LimitRank> limit,
              call_site site) {
  constexpr size_t longest_axis = sizeof(", -9223372036854775808");
  fixed_text<64 + 2 * Rank * longest_axis> condition;
  condition.append(what);
  append_axes(condition, index);
  condition.append(within);
  append_axes(condition, limit);
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
  __assert_fail(condition.chars, site.file, site.line, site.function);
  __builtin_unreachable();
#elif defined(__CUDA_ARCH__)
  ptxrt_assert_fail(condition.chars, site.file, site.line, site.function);
#else
  std::fprintf(stderr, "%s:%u: %s: Assertion `%s` failed.\n", site.file, site.line, site.function,
               condition.chars);
  std::abort();
#endif
}

template <size_t Rank>
PTXRT_HOST_DEVICE constexpr void check_key(bool is_inside, const key<Rank> &position,
                                           const key<Rank> &shape, call_site site) {
  if (!is_inside) {
    out_of_bounds("key ", position, " is inside shape ", shape, site);
  }
}

PTXRT_HOST_DEVICE constexpr void check_linear_id(uint64_t id, uint64_t count, call_site site) {
  if (id >= count) {
    out_of_bounds("linear id ", key(id), " is below storage size ", key(count), site);
  }
}

template <size_t Rank>
PTXRT_HOST_DEVICE constexpr void check_shape(bool fits, const key<Rank> &shape, uint64_t limit,
                                             call_site site) {
  if (!fits) {
    out_of_bounds("shape ", shape, " is not negative, and its size is at most ", key(limit), site);
  }
}

#else

struct call_site {};

template <size_t Rank>
PTXRT_HOST_DEVICE constexpr void check_key(bool, const key<Rank> &, const key<Rank> &, call_site) {}
PTXRT_HOST_DEVICE constexpr void check_linear_id(uint64_t, uint64_t, call_site) {}
template <size_t Rank>
PTXRT_HOST_DEVICE constexpr void check_shape(bool, const key<Rank> &, uint64_t, call_site) {}

#endif

} // namespace ptxrt::detail
