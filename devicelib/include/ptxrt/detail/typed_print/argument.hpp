// The argument types of `print`: scalars, and sequences of scalars or of other sequences. Each
// scalar becomes one printf argument.
#pragma once

#include <ptxrt/detail/grid/array_ref.hpp>
#include <ptxrt/detail/typed_print/field.hpp>
#include <ptxrt/thread_context.hpp>

namespace ptxrt::detail::printing {

/// A sequence has `size` values of type `element`, with `text(i)` before each and after the last.
template <class T> struct sequence {};

template <class Element, size_t Size, bool IsPoint = false> struct list {
  using element = std::remove_cv_t<Element>;
  static constexpr size_t size = Size;

  static consteval const char *text(size_t index) {
    return index == 0 ? (IsPoint ? "(" : "[") : index < Size ? ", " : IsPoint ? ")" : "]";
  }
  template <class T> static PTXRT_HOST_DEVICE decltype(auto) at(const T &values, size_t index) {
    return values[index];
  }
};

template <class T>
concept is_char_array =
    std::is_array_v<T> && std::is_same_v<std::remove_cv_t<std::remove_extent_t<T>>, char>;

template <class T>
concept std_array = std::is_trivially_copyable_v<T> && std::tuple_size<T>::value > 0 &&
                    sizeof(T) == std::tuple_size<T>::value * sizeof(typename T::value_type);

template <class Element, size_t Size>
  requires(!is_char_array<Element[Size]>)
struct sequence<Element[Size]> : list<Element, Size> {};

template <std_array Array>
struct sequence<Array> : list<typename Array::value_type, std::tuple_size<Array>::value> {
  /// Under nvcc, the array's own functions are the host's.
  static PTXRT_HOST_DEVICE const auto &at(const Array &values, size_t index) {
    return reinterpret_cast<const Array::value_type *>(&values)[index];
  }
};

template <class Array>
  requires(!is_char_array<Array>)
struct sequence<array_ref<Array>>
    : list<std::remove_cvref_t<decltype(array_ref<Array>(nullptr, 0)[0])>, std::extent_v<Array>> {};

template <size_t Rank> struct sequence<key<Rank>> : list<int64_t, Rank, true> {};

template <> struct sequence<dim3> : list<uint32_t, 3, true> {};

template <cuda_triple Triple> struct sequence<Triple> : sequence<dim3> {
  static PTXRT_HOST_DEVICE uint32_t at(const Triple &axes, size_t index) {
    return dim3(axes)[index];
  }
};

template <> struct sequence<thread_context> {
  using element = dim3;
  static constexpr size_t size = 4;

  static consteval const char *text(size_t index) {
    return index == 0 ? "block " : index == 2 ? ", thread " : index < size ? " of " : "";
  }
  static PTXRT_HOST_DEVICE dim3 at(const thread_context &thread, size_t index) {
    return index < 2 ? (index == 0 ? thread.block_idx : thread.grid_dim)
                     : (index == 2 ? thread.thread_idx : thread.block_dim);
  }
};

template <class T>
concept is_sequence = requires { sequence<T>::size; };

/// The elements of a `char` array property need not be adjacent, so they are printed from a copy.
template <class T> inline constexpr size_t copied_chars = 0;
template <is_char_array Array>
inline constexpr size_t copied_chars<array_ref<Array>> = sizeof(Array);
template <is_sequence T>
inline constexpr size_t copied_chars<T> =
    // NOLINTNEXTLINE(readability-redundant-typename): a template's argument needs it
    sequence<T>::size * copied_chars<typename sequence<T>::element>;

template <class T>
concept is_string = (copied_chars<T> != 0 && !is_sequence<T>) || is_char_array<T> ||
                    std::is_same_v<T, char *> || std::is_same_v<T, const char *>;

/// Half-precision types are numbers too, though the standard's traits do not say so.
template <class T>
concept is_real =
    std::is_floating_point_v<T> || (sizeof(T) == 2 && !std::is_integral_v<T> &&
                                    !std::is_enum_v<T> && std::is_convertible_v<T, float>);

template <class T> consteval bool is_printable() {
  if constexpr (is_sequence<T>) {
    return is_printable<typename sequence<T>::element>();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return sizeof(T) <= sizeof(uint64_t);
  } else {
    return is_string<T> || std::is_pointer_v<T> || std::is_null_pointer_v<T> || is_real<T>;
  }
}

template <class T> consteval size_t scalar_count() {
  if constexpr (is_sequence<T>) {
    return sequence<T>::size * scalar_count<typename sequence<T>::element>();
  } else {
    return 1;
  }
}

/// Appends the printf format of a `T`. In a sequence, the field applies to each scalar.
template <class T, size_t Capacity>
consteval void append_format(printf_format<Capacity> &out, field spec) {
  using enum scalar_kind;
  if constexpr (is_sequence<T>) {
    for (size_t index = 0; index < sequence<T>::size; ++index) {
      out.append(sequence<T>::text(index));
      append_format<typename sequence<T>::element>(out, spec);
    }
    out.append(sequence<T>::text(sequence<T>::size));
  } else if constexpr (std::is_enum_v<T>) {
    constexpr bool is_signed = std::is_signed_v<std::underlying_type_t<T>>;
    append_conversion(out, spec, {is_signed ? signed_integer : unsigned_integer, sizeof(T)});
  } else if constexpr (std::is_same_v<T, bool>) {
    append_conversion(out, spec, {boolean});
  } else if constexpr (std::is_same_v<T, char>) {
    append_conversion(out, spec, {character, 1});
  } else if constexpr (std::is_integral_v<T>) {
    append_conversion(out, spec,
                      {std::is_signed_v<T> ? signed_integer : unsigned_integer, sizeof(T)});
  } else if constexpr (is_string<T>) {
    append_conversion(out, spec, {string, std::extent_v<T> + copied_chars<T>});
  } else {
    append_conversion(out, spec, {is_real<T> ? real : pointer});
  }
}

/// Lays printf's arguments out in zeroed words, each at its own alignment.
struct packer {
  uint64_t *words;
  char *chars;
  size_t halves = 0;

  PTXRT_HOST_DEVICE void put_32(uint32_t bits) {
    words[halves / 2] |= uint64_t{bits} << halves % 2 * 32;
    ++halves;
  }
  PTXRT_HOST_DEVICE void put_64(uint64_t bits) {
    halves += halves % 2 + 2;
    words[halves / 2 - 1] = bits;
  }

  template <class T> PTXRT_HOST_DEVICE void put(const T &value) {
    using plain = std::remove_cv_t<T>;
    if constexpr (is_sequence<plain>) {
      for (size_t index = 0; index < sequence<plain>::size; ++index) {
        put(sequence<plain>::at(value, index));
      }
    } else if constexpr (copied_chars<plain> != 0) {
      put(chars);
      for (const char ch : value) {
        *chars++ = ch;
      }
    } else if constexpr (std::is_enum_v<plain>) {
      put(+static_cast<std::underlying_type_t<plain>>(value));
    } else if constexpr (std::is_same_v<plain, bool>) {
      put_64(reinterpret_cast<uintptr_t>(value ? "true" : "false"));
    } else if constexpr (std::is_integral_v<plain> && sizeof(T) <= sizeof(uint32_t)) {
      put_32(static_cast<uint32_t>(+value));
    } else if constexpr (std::is_integral_v<plain>) {
      put_64(static_cast<uint64_t>(value));
    } else if constexpr (std::is_floating_point_v<plain>) {
      put_64(__builtin_bit_cast(uint64_t, static_cast<double>(value)));
    } else if constexpr (is_string<plain> || std::is_pointer_v<plain> ||
                         std::is_null_pointer_v<plain>) {
      put_64(reinterpret_cast<uintptr_t>(value));
    } else if constexpr (is_real<plain>) {
      put(static_cast<float>(value));
    }
  }
};

template <class... Args> struct packed_arguments {
  static constexpr size_t scalars = (scalar_count<std::remove_cv_t<Args>>() + ... + 0);
  static constexpr size_t word_count = scalars == 0 ? 1 : scalars;
  static constexpr size_t char_count = (copied_chars<std::remove_cv_t<Args>> + ... + 0);

  PTXRT_HOST_DEVICE explicit packed_arguments(const Args &...args) {
    [[maybe_unused]] packer out = {words, reinterpret_cast<char *>(words + word_count)};
    (out.put(args), ...);
  }

  /// The arguments, and then the characters that were copied for them.
  uint64_t words[word_count + divide_up(char_count, sizeof(uint64_t))] = {};
};

} // namespace ptxrt::detail::printing
