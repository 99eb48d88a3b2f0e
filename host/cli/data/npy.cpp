#include "cli/data/npy.hpp"

#include "toolchain/support/text.hpp"

#include <algorithm>
#include <cstring>
#include <regex>

namespace ptxrt::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// NumPy's own default limit.
constexpr size_t max_header_size = 10000;

/// The first group of `pattern`, which follows `key` in the header's dictionary.
std::string field(const std::string &header, const char *key, const char *pattern) {
  std::smatch found;
  if (!std::regex_search(header, found,
                         std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
    throw error("its header has no '{}'", key);
  }
  return found[1];
}

/// Leaves the data in `file`.
std::string take_header(std::string &file) {
  constexpr size_t length_at = 8;
  size_t start = length_at + sizeof(uint32_t);
  size_t size = 0;
  if (file.size() >= start) {
    const int version = static_cast<uint8_t>(file[magic.size()]);
    if (version < 1 || version > 3) {
      throw error("it has version {} of the .npy format, and ptxrt knows 1 to 3", version);
    }
    start = version == 1 ? length_at + sizeof(uint16_t) : start;
    std::memcpy(&size, &file[length_at], start - length_at);
  }
  if (start + size > file.size() || size > max_header_size) {
    throw error("its header is cut short, or longer than {} bytes", max_header_size);
  }
  std::string header = file.substr(start, size);
  file.erase(0, start + size);
  return header;
}

const scalar_type &type_for(const std::string &description) {
  for (const scalar_type &type : scalar_type::all()) {
    if (description.substr(1) == fmt::format("{}{}", type.kind, type.size)) {
      return type;
    }
  }
  throw error("its type is '{}'; save it as integers, booleans or floats of at most 64 bits",
              description);
}

std::string to_c_order(const array &fortran) {
  const size_t size = fortran.type->size;
  std::string bytes(fortran.bytes.size(), '\0');
  for (size_t from = 0; from < bytes.size() / size; ++from) {
    size_t to = 0;
    size_t rest = from;
    for (const uint64_t extent : fortran.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&bytes[to * size], &fortran.bytes[from * size], size);
  }
  return bytes;
}

} // namespace

bool is_npy(std::string_view file) { return file.starts_with(magic); }

array decode_npy(std::string file) {
  const std::string header = take_header(file);
  if (std::regex_search(header, std::regex(R"(['"]descr['"]\s*:\s*\[)"))) {
    throw error("it is a structured array; save one field, or its bytes with tofile()");
  }
  const std::string description = field(header, "descr", R"(['"]([^'"]+)['"])");
  array result = {.type = &type_for(description), .bytes = std::move(file)};
  size_t expected = result.type->size;
  for (const std::string &text : split(field(header, "shape", R"(\(([^)]*)\))"), ",")) {
    if (text.empty()) {
      continue;
    }
    // Python 2 wrote 4L.
    const std::optional<uint64_t> extent =
        to_number<uint64_t>(text.substr(0, text.size() - (text.ends_with('L') ? 1 : 0)));
    if (!extent || __builtin_mul_overflow(expected, *extent, &expected)) {
      throw error("its shape has the extent '{}'", text);
    }
    result.shape.push_back(*extent);
  }
  if (expected != result.bytes.size()) {
    throw error("its shape needs {} bytes of data, and it has {}", expected, result.bytes.size());
  }

  if (description[0] == '>') {
    for (size_t at = 0; at < expected; at += result.type->size) {
      std::ranges::reverse(std::span(result.bytes).subspan(at, result.type->size));
    }
  }
  if (field(header, "fortran_order", "(True|False)") == "True") {
    result.bytes = to_c_order(result);
  }
  return result;
}

std::string encode_npy(const array &values) {
  std::string extents;
  for (const uint64_t extent : values.shape) {
    extents += fmt::format("{},", extent);
  }
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({})}}",
                                   values.type->size == 1 ? '|' : '<', values.type->kind,
                                   values.type->size, extents);
  // The data starts at a multiple of 64, behind ten bytes of magic, version and length.
  header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
  const std::string preamble = {1, 0, static_cast<char>(header.size()),
                                static_cast<char>(header.size() >> 8)};
  return std::string(magic) + preamble + header + values.bytes;
}

} // namespace ptxrt::cli
