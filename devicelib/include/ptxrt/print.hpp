// A type-safe printf with `{}` fields. On the device, a call is one ordinary printf record.
#pragma once

#include <ptxrt/detail/typed_print/format.hpp>
#include <ptxrt/detail/typed_print/on_host.hpp>

namespace ptxrt {
namespace detail::printing {

#ifdef __CUDA_ARCH__
/// A function cannot turn its argument into a static string, so the format goes by way of local
/// memory. `format` is a constant here, and so only the words in use are stored.
template <size_t WordCount, class Format, size_t... Each>
PTXRT_DEVICE_INLINE void call_printf(const Format &format, bool ends_line, const uint64_t *packed,
                                     std::index_sequence<Each...>) {
  alignas(16) uint64_t words[WordCount];
  const uint64_t newline = ends_line ? uint64_t{'\n'} << format.size % 8 * 8 : 0;
#pragma unroll
  for (size_t word = 0; word < WordCount; ++word) {
    if (word * 8 <= format.size + 1) {
      words[word] = format.words[word] | (word == format.size / 8 ? newline : 0);
    }
  }
  const char *const text = reinterpret_cast<const char *>(words);
#ifdef __NVCC__
  // nvcc packs these words back into the same bytes.
  printf(text, packed[Each]...);
#else
  ptxrt_vprintf(text, packed);
#endif
}
#endif

template <class Format, class Packed>
PTXRT_HOST_DEVICE
__attribute__((always_inline)) inline void write(const Format &format, bool ends_line,
                                                 const Packed &packed) {
#ifdef __CUDA_ARCH__
  // Most formats are short, and get a small frame.
  constexpr size_t short_words = 16;
  const std::make_index_sequence<Packed::word_count> each = {};
  if (format.size + 1 < short_words * 8) {
    call_printf<short_words>(format, ends_line, packed.words, each);
  } else {
    call_printf<Format::word_capacity>(format, ends_line, packed.words, each);
  }
#else
  const std::string text = format_on_host(format.words, packed.words) + (ends_line ? "\n" : "");
  std::fwrite(text.data(), 1, text.size(), stdout);
#endif
}

} // namespace detail::printing

template <class... Args>
PTXRT_HOST_DEVICE __attribute__((always_inline)) inline void
print(const print_format<Args...> &format, const Args &...args) {
  detail::printing::write(format, false, detail::printing::packed_arguments<Args...>(args...));
}

/// As `print`, with a newline in the same record.
template <class... Args>
PTXRT_HOST_DEVICE __attribute__((always_inline)) inline void
println(const print_format<Args...> &format, const Args &...args) {
  detail::printing::write(format, true, detail::printing::packed_arguments<Args...>(args...));
}

PTXRT_HOST_DEVICE inline void println() { println(""); }

/// The text that `print` would print. It is for host code.
template <class... Args>
std::string formatted(const print_format<Args...> &format, const Args &...args) {
  return detail::printing::format_on_host(
      format.words, detail::printing::packed_arguments<Args...>(args...).words);
}

} // namespace ptxrt
