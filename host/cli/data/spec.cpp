#include "cli/data/spec.hpp"

#include "cli/data/array_file.hpp"
#include "cli/support/option_values.hpp"
#include "ptx/declaration.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/text.hpp"

#include <algorithm>
#include <cstring>
#include <random>

namespace ptxrt::cli {
namespace {

constexpr int max_struct_depth = 16;

/// Splits at the first colon.
std::pair<std::string_view, std::string_view> split_head(std::string_view spec) {
  const size_t colon = spec.find(':');
  if (colon == std::string_view::npos) {
    throw error(
        "it is not like i32:5, zeros:f32:1024, list:f32:1,2,3, file:data.npy, null or struct(...)");
  }
  return {spec.substr(0, colon), spec.substr(colon + 1)};
}

template <class Generate>
array generate(const scalar_type &type, std::vector<uint64_t> shape, Generate value_at) {
  size_t size = type.size;
  for (const uint64_t extent : shape) {
    if (__builtin_mul_overflow(size, extent, &size) || size > max_buffer_size()) {
      throw error("it is larger than half the host's memory");
    }
  }
  array result = {&type, std::move(shape), std::string(size, '\0')};
  for (size_t index = 0; index < size / type.size; ++index) {
    const uint64_t bits = value_at(index);
    std::memcpy(&result.bytes[index * type.size], &bits, type.size);
  }
  return result;
}

array make_array(std::string_view how, std::string_view spec, uint64_t seed) {
  const auto [type_name, rest] = split_head(spec);
  const scalar_type &type = scalar_type::named(type_name);
  if (how == "list") {
    const std::vector<std::string> values =
        rest.empty() ? std::vector<std::string>{} : split(rest, ",");
    return generate(type, {values.size()},
                    [&](size_t index) { return parse_scalar(type, values[index]); });
  }
  if (rest.starts_with("0x")) {
    throw error("its count must be decimal: '{}' would be the shape of an empty buffer", rest);
  }
  std::vector<uint64_t> shape;
  for (const std::string &extent : split(rest, "x")) {
    shape.push_back(parse_size(extent));
  }
  if (how == "iota") {
    return generate(type, shape, [&](size_t index) { return scalar_from_index(type, index); });
  }
  if (how == "random") {
    std::mt19937_64 random(seed);
    return generate(type, shape, [&](size_t) { return scalar_from_random(type, random()); });
  }
  return generate(type, shape, [](size_t) { return 0; });
}

spec_value parse_value(std::string_view text, uint64_t seed) {
  using enum spec_value::kind;
  if (text == "null") {
    return {};
  }
  const auto [head, rest] = split_head(text);
  if (head == "file") {
    auto [contents, is_npy] = load_array(rest);
    return {is_npy ? npy_file : other_file, std::move(contents), rest};
  }
  if (head == "zeros" || head == "iota" || head == "random" || head == "list") {
    return {head == "zeros" ? zeros : generated, make_array(head, rest, seed)};
  }
  if (rest.find(':') != std::string_view::npos) {
    throw error("'{}' is not zeros, iota, random, list or file", head);
  }
  const scalar_type &type = scalar_type::named(head);
  const uint64_t bits = parse_scalar(type, rest);
  return {scalar, generate(type, {}, [&](size_t) { return bits; })};
}

} // namespace

uint64_t spec_value::bits() const {
  uint64_t result = 0;
  std::memcpy(&result, contents.bytes.data(), size());
  return result;
}

spec::spec(std::string_view text, uint64_t seed, int depth) {
  constexpr std::string_view raw = "raw:";
  constexpr std::string_view opener = "struct(";
  const bool is_raw = text.starts_with(raw);
  text.remove_prefix(is_raw ? raw.size() : 0);
  if (!text.starts_with(opener)) {
    size = alignment = values.emplace_back(parse_value(text, seed)).size();
  } else if (text.ends_with(')')) {
    parse_members(text.substr(opener.size(), text.size() - opener.size() - 1), seed, depth);
  } else {
    throw error("the struct has no closing parenthesis");
  }
  for (spec_value &each : values) {
    each.is_raw |= is_raw;
  }
}

void spec::parse_members(std::string_view members, uint64_t seed, int depth) {
  if (depth == max_struct_depth) {
    throw error("structs are nested more than {} deep", max_struct_depth);
  }
  size_t buffers = 0;
  for (const std::string &text : split_outside(members, ';', "(", ")")) {
    spec inner(text, (seed + 1) * 1000 + buffers, depth + 1);
    const size_t offset = ptx::align_up(size, inner.alignment);
    size = offset + inner.size;
    alignment = std::max(alignment, inner.alignment);
    for (const auto &[first, end] : inner.structs) {
      structs.emplace_back(values.size() + first, values.size() + end);
    }
    for (spec_value &each : inner.values) {
      buffers += each.is_buffer() ? 1 : 0;
      each.offset += offset;
      values.push_back(std::move(each));
    }
  }
  structs.emplace_back(0, values.size());
  // An empty struct has one byte in C++.
  size = ptx::align_up(std::max<size_t>(size, 1), alignment);
}

} // namespace ptxrt::cli
