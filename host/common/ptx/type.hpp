// PTX's fundamental types, and the further types that only instructions have.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ptxrt::ptx {

enum class type_kind : uint8_t { bits, unsigned_integer, signed_integer, floating, predicate };

struct type {
  std::string_view name; ///< With its dot.
  type_kind kind = type_kind::bits;
  uint32_t width = 0;

  constexpr uint32_t size() const { return (width + 7) / 8; }
  constexpr bool is_signed() const { return kind == type_kind::signed_integer; }
  constexpr bool is_float() const { return kind == type_kind::floating; }
  constexpr bool is_integer() const { return is_signed() || kind == type_kind::unsigned_integer; }
  /// Two for a packed type, such as .f16x2.
  constexpr uint32_t lanes() const { return name.ends_with("x2") ? 2 : 1; }
  constexpr type lane() const {
    return lanes() == 1 ? *this : type{name.substr(0, name.size() - 2), kind, width / 2};
  }
  constexpr bool operator==(const type &) const = default;
};

constexpr std::optional<type> find_among(std::span<const type> types, std::string_view name) {
  const auto found = std::ranges::find(types, name, &type::name);
  return found == types.end() ? std::nullopt : std::optional(*found);
}

/// A type that a variable may have.
constexpr std::optional<type> find_type(std::string_view name) {
  using enum type_kind;
  constexpr auto all = std::to_array<type>({
      {".b8", bits, 8},
      {".b16", bits, 16},
      {".b32", bits, 32},
      {".b64", bits, 64},
      {".b128", bits, 128},
      {".u8", unsigned_integer, 8},
      {".u16", unsigned_integer, 16},
      {".u32", unsigned_integer, 32},
      {".u64", unsigned_integer, 64},
      {".s8", signed_integer, 8},
      {".s16", signed_integer, 16},
      {".s32", signed_integer, 32},
      {".s64", signed_integer, 64},
      {".f16", floating, 16},
      {".f32", floating, 32},
      {".f64", floating, 64},
      {".f16x2", floating, 32},
      {".pred", predicate, 1},
  });
  return find_among(all, name);
}

/// Instructions have more types, whose values are kept in untyped registers.
constexpr std::optional<type> find_instruction_type(std::string_view name) {
  using enum type_kind;
  constexpr auto more = std::to_array<type>({
      {".bf16", floating, 16},
      {".bf16x2", floating, 32},
      {".f32x2", floating, 64},
      {".tf32", floating, 32},
      {".e4m3x2", floating, 16},
      {".e5m2x2", floating, 16},
      {".u16x2", unsigned_integer, 32},
      {".s16x2", signed_integer, 32},
      {".u2", unsigned_integer, 2},
      {".u4", unsigned_integer, 4},
      {".s2", signed_integer, 2},
      {".s4", signed_integer, 4},
  });
  const std::optional<type> fundamental = find_type(name);
  return fundamental ? fundamental : find_among(more, name);
}

/// For names that are known to be types.
constexpr type type_named(std::string_view name) {
  return find_instruction_type(name).value_or(type{});
}

inline constexpr type pred = type_named(".pred");
inline constexpr type b32 = type_named(".b32");
inline constexpr type b64 = type_named(".b64");
inline constexpr type u32 = type_named(".u32");
inline constexpr type u64 = type_named(".u64");
inline constexpr type s32 = type_named(".s32");
inline constexpr type f16 = type_named(".f16");
inline constexpr type bf16 = type_named(".bf16");
inline constexpr type tf32 = type_named(".tf32");
inline constexpr type f32 = type_named(".f32");
inline constexpr type f64 = type_named(".f64");

} // namespace ptxrt::ptx
