#include "cli/data/type_check.hpp"

#include "cli/data/file_format.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ptxrt::cli {
namespace {

/// Integers that differ only in signedness match.
bool is_same_number(const scalar_type &given, const scalar_type &wanted) {
  return &given == &wanted ||
         (given.size == wanted.size && given.kind != 'f' && wanted.kind != 'f');
}

/// The first part of `type` that would misread `given`, which is null for bytes that are no
/// numbers.
const source_type *first_mismatched_part(const source_type &type, const scalar_type *given,
                                         bool is_member = false) {
  const source_type &inner = type.innermost();
  if (inner.form == source_type::kind::pointer) {
    return &inner;
  }
  if (inner.form == source_type::kind::number) {
    // A lone char in a struct is a number, while an array of them may be padding or storage.
    if (inner.is_storage && (!is_member || type.form == source_type::kind::array)) {
      return nullptr;
    }
    // NumPy has no bf16, and keeps its bits in integers.
    const bool agrees = given == nullptr ? inner.size == 1
                                         : is_same_number(*given, *inner.number) ||
                                               (inner.number->name == "bf16" &&
                                                is_same_number(*given, scalar_type::named("u16")));
    return agrees ? nullptr : &inner;
  }
  const source_type *first = nullptr;
  for (const member &each : inner.members) {
    const source_type *found = first_mismatched_part(*each.type, given, true);
    if (found == nullptr && inner.form == source_type::kind::union_type) {
      return nullptr;
    }
    first = first != nullptr ? first : found;
  }
  return first;
}

/// Whether all numbers in `whole` have the type of `part`.
bool is_only_number_type(const source_type &part, const source_type &whole) {
  return part.number != nullptr && first_mismatched_part(whole, part.number) == nullptr;
}

std::string conversion_to(const scalar_type &number) {
  if (number.name == "bf16") {
    return "save its bf16 bits as u16";
  }
  return fmt::format("convert it with astype('{}{}')", number.kind, number.size);
}

} // namespace

mismatch check_buffer(const spec_value &buffer, const source_type &type, std::string_view subject) {
  using enum spec_value::kind;
  const scalar_type &given = *buffer.contents.type;
  if (buffer.is_raw || buffer.form == zeros || (buffer.form == generated && given.name == "u8")) {
    return std::nullopt;
  }
  const source_type *part =
      first_mismatched_part(type, buffer.form == other_file ? nullptr : &given);
  if (part == nullptr) {
    return std::nullopt;
  }
  const std::string wanted = part->number != nullptr ? to_spec(*part) : "pointers";
  constexpr std::string_view otherwise = "or put raw: before it to pass its bytes as they are";
  if (buffer.form == other_file) {
    const std::optional<file_format> format =
        encoded_format(buffer.file, buffer.contents.bytes, part->size);
    if (!format) {
      return std::nullopt;
    }
    return fmt::format(
        "{} is {}, and '{}' would read its bytes as {}; load it with {} and save the "
        "numbers as .npy, {}",
        buffer.file.string(), format->name, subject, wanted, format->reader, otherwise);
  }
  const bool has_one_type = is_only_number_type(*part, type);
  const std::string advice = !has_one_type ? "give zeros or a file of raw structs"
                             : buffer.form == npy_file
                                 ? conversion_to(*part->number)
                                 : fmt::format("write {} for {}", wanted, given.name);
  return fmt::format("{} holds {}, and '{}' would read {} as {}; {}, {}",
                     buffer.form == npy_file ? buffer.file.string() : "the buffer", given.name,
                     subject, has_one_type ? "it" : "some", wanted, advice, otherwise);
}

const scalar_type *retyped_zeros(const spec_value &buffer, const source_type &type) {
  if (buffer.form != spec_value::kind::zeros || buffer.is_raw ||
      buffer.contents.type->name == "u8") {
    return nullptr;
  }
  const source_type *part = first_mismatched_part(type, buffer.contents.type);
  return part != nullptr && is_only_number_type(*part, type) ? part->number : nullptr;
}

mismatch check_value(const spec_value &value, const source_type &type, std::string_view name) {
  const std::string subject = to_declaration(type, name);
  const bool is_pointer = type.form == source_type::kind::pointer;
  if (value.size() == type.size) {
    if (is_pointer && value.is_buffer()) {
      return check_buffer(value, *type.target, subject);
    }
    if (value.is_raw || (!value.is_scalar() && (is_pointer || type.is_address))) {
      return std::nullopt;
    }
    if (value.is_scalar() && !is_pointer && is_same_number(*value.contents.type, *type.number) &&
        (type.number->kind != 'b' || value.bits() <= 1)) {
      return std::nullopt;
    }
  }
  return fmt::format("'{}' needs {}, and is given {}", subject,
                     is_pointer ? "a buffer or null" : type.number->name, describe_value(value));
}

std::string describe_value(const spec_value &value) {
  if (value.is_buffer()) {
    return fmt::format("a buffer of {}", value.contents.type->name);
  }
  return std::string(value.is_scalar() ? value.contents.type->name : "null");
}

} // namespace ptxrt::cli
