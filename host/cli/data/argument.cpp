#include "cli/data/argument.hpp"

#include "cli/data/file_format.hpp"
#include "cli/data/type_check.hpp"
#include "cli/support/standard_streams.hpp"
#include "loader/program/parameters.hpp"
#include "toolchain/support/input_file.hpp"

#include <cstring>

namespace ptxrt::cli {
namespace {

bool is_known(const typed_name &target) {
  return target.type && target.type->form != source_type::kind::opaque;
}

/// Even where the target type is unknown, a table or a pickle is still likely a mistake.
void warn_of_encoded_files(const spec &given) {
  for (const spec_value &each : given.values) {
    if (each.form != spec_value::kind::other_file || each.is_raw) {
      continue;
    }
    const std::optional<file_format> format =
        encoded_format(each.file, each.contents.bytes, sizeof(float));
    if (format && (format->name == "a pickle" || has_extension(each.file, {".csv", ".tsv"}))) {
      report(fmt::format("{} is passed as {}; for its numbers, save it as .npy", each.file.string(),
                         format->name));
    }
  }
}

void store_bit_field(std::vector<std::byte> &bytes, const value_location &place, uint64_t bits) {
  for (uint64_t index = 0; index < std::min<uint64_t>(place.bit_count, 64); ++index) {
    const uint64_t at = place.bit_offset + index;
    bytes[at / 8] |= std::byte((bits >> index) & 1) << (at % 8);
  }
}

} // namespace

void argument::check_against_ptx(const ptx::declaration &declared) const {
  using enum loader::argument_kind;
  const loader::argument_kind given = given_.is_struct()                            ? structure
                                      : !given_.values[0].is_scalar()               ? pointer
                                      : given_.values[0].contents.type->kind == 'f' ? real
                                                                                    : integer;
  const bool is_raw = !given_.values.empty() && given_.values[0].is_raw;
  if (is_raw ? given_.size != declared.size() : !loader::fits(declared, given, given_.size)) {
    throw error("it is {}, and must be {}", loader::describe(given, given_.size),
                declared.is_pointer ? "a buffer or null" : loader::describe(declared));
  }
}

void argument::lay_out_for(const ptx::declaration &declared, const typed_name &target) {
  if (!is_known(target) || declared.is_pointer) {
    check_against_ptx(declared);
  }
  std::vector<value_location> locations =
      is_known(target) ? lay_out_values(given_, target) : c_layout(given_);
  if (size_ && (size_ != declared.size() || locations != locations_)) {
    throw error("an earlier kernel lays it out in another way, and all get the same bytes");
  }
  if (!size_ && (!is_known(target) || target.type->is_untyped_pointer())) {
    warn_of_encoded_files(given_);
  }
  // The last kernel that gives a pointer a type decides what its buffer ends up holding.
  for (size_t index = 0; index < locations_.size(); ++index) {
    if (type_ref &pointee = locations[index].pointee;
        !pointee || pointee->form == source_type::kind::opaque) {
      pointee = locations_[index].pointee;
    }
  }
  size_ = declared.size();
  locations_ = std::move(locations);
}

std::optional<std::string_view> argument::fill_for(const ptx::declaration &declared,
                                                   const typed_name &target) const {
  const bool takes_address =
      is_known(target) ? target.type->form == source_type::kind::pointer || target.type->is_address
                       : !declared.is_aggregate && !declared.element.is_float() &&
                             declared.size() == sizeof(cu::address);
  if (!given_.is_buffer() || takes_address) {
    return std::nullopt;
  }
  const spec_value &filling = given_.values[0];
  if (!is_known(target)) {
    warn_of_encoded_files(given_);
  } else if (const mismatch problem =
                 check_buffer(filling, *target.type, to_declaration(*target.type, target.name))) {
    throw error("{}", *problem);
  }
  return filling.contents.bytes;
}

std::vector<std::byte> argument::upload(const loader::context &owner) {
  std::vector<std::byte> bytes(size_.value());
  for (size_t index = 0; index < locations_.size(); ++index) {
    const value_location &place = locations_[index];
    spec_value &value = given_.values[index];
    const std::span contents = std::as_bytes(std::span(value.contents.bytes));
    std::byte *start = bytes.data() + place.bit_offset / 8;
    if (place.bit_count != 0) {
      store_bit_field(bytes, place, value.bits());
    } else if (value.is_scalar() || place.is_inline) {
      std::ranges::copy(contents, start);
    } else if (value.is_buffer()) {
      buffers_.push_back({value.contents.type, value.contents.shape,
                          loader::buffer(owner, contents.size(), "a buffer"),
                          place.pointee ? retyped_zeros(value, *place.pointee) : nullptr});
      const loader::device_span &memory = buffers_.back().memory.span();
      memory.write(contents);
      std::memcpy(start, &memory.address, sizeof memory.address);
      std::string().swap(value.contents.bytes);
    }
  }
  return bytes;
}

} // namespace ptxrt::cli
