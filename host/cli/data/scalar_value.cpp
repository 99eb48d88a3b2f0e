#include "cli/data/scalar_value.hpp"

#include "narrow_float.hpp"
#include "toolchain/support/text.hpp"

#include <bit>

namespace ptxrt::cli {
namespace {

narrow_float format_of(const scalar_type &type) {
  return type.name == "f16" ? half_format : type.name == "bf16" ? bfloat_format : single_format;
}

uint64_t encode(const scalar_type &type, long double value, rounding mode = rounding::nearest) {
  return type.size == 8 ? std::bit_cast<uint64_t>(static_cast<double>(value))
                        : format_of(type).encode(value, mode);
}

double decode(const scalar_type &type, uint64_t bits) {
  return type.size == 8 ? std::bit_cast<double>(bits) : format_of(type).decode(bits);
}

std::optional<uint64_t> parse_float(const scalar_type &type, std::string_view text) {
  const std::optional<double> value = to_number<double>(text);
  if (!value || (std::isfinite(*value) && std::isinf(decode(type, encode(type, *value))))) {
    return std::nullopt;
  }
  return encode(type, *value);
}

std::optional<uint64_t> parse_integer(const scalar_type &type, std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const std::optional<uint64_t> magnitude =
      to_number<uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
  const uint64_t all_ones = UINT64_MAX >> (64 - 8 * type.size);
  // Hexadecimal may spell a signed value's bits.
  const uint64_t limit = is_negative                   ? (type.kind == 'i' ? all_ones / 2 + 1 : 0)
                         : type.kind == 'i' && !is_hex ? all_ones / 2
                                                       : all_ones;
  if (!magnitude || *magnitude > limit) {
    return std::nullopt;
  }
  return is_negative ? -*magnitude : *magnitude;
}

std::optional<uint64_t> parse_bool(std::string_view text) {
  if (text == "true" || text == "1") {
    return 1;
  }
  return text == "false" || text == "0" ? std::optional<uint64_t>(0) : std::nullopt;
}

} // namespace

uint64_t parse_scalar(const scalar_type &type, std::string_view text) {
  const std::string_view unsigned_text =
      text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  const std::optional<uint64_t> bits = type.kind == 'f'   ? parse_float(type, unsigned_text)
                                       : type.kind == 'b' ? parse_bool(text)
                                                          : parse_integer(type, unsigned_text);
  if (!bits) {
    throw error("'{}' is not a value that {} can hold", text, type.name);
  }
  return *bits;
}

uint64_t scalar_from_index(const scalar_type &type, uint64_t index) {
  if (type.name == "f32") {
    return std::bit_cast<uint32_t>(static_cast<float>(index));
  }
  return type.kind == 'f' ? encode(type, index) : type.kind == 'b' ? index % 2 : index;
}

uint64_t scalar_from_random(const scalar_type &type, uint64_t random) {
  if (type.name == "f32") {
    return std::bit_cast<uint32_t>(static_cast<float>(random >> 40) * 0x1p-24F);
  }
  return type.kind == 'f'
             ? encode(type, static_cast<double>(random >> 11) * 0x1p-53, rounding::zero)
             : scalar_from_index(type, random);
}

std::string scalar_to_text(const scalar_type &type, uint64_t bits) {
  if (type.kind == 'f') {
    return type.size == 8 ? fmt::format("{}", decode(type, bits))
                          : fmt::format("{}", static_cast<float>(decode(type, bits)));
  }
  const uint32_t unused = 64 - 8 * type.size;
  return type.kind == 'i' ? std::to_string(static_cast<int64_t>(bits << unused) >> unused)
                          : std::to_string(bits);
}

} // namespace ptxrt::cli
