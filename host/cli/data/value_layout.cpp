#include "cli/data/value_layout.hpp"

#include "cli/data/type_check.hpp"

#include <algorithm>
#include <set>

namespace ptxrt::cli {
namespace {

bool takes_one_value(const source_type &type) {
  return type.form == source_type::kind::number || type.form == source_type::kind::pointer;
}

std::string member_path(const std::string &whole, const member &part) {
  return whole.empty() || part.name.empty() ? whole + part.name : whole + "." + part.name;
}

/// Walks a type, and gives each number and pointer the next value. A step returns its mismatch.
class member_initializer {
public:
  explicit member_initializer(const spec &given) : given_(&given) {}

  mismatch fill_whole(const typed_name &target) {
    if (mismatch problem = fill(*target.type, 0, target.name)) {
      return problem;
    }
    if (next() != nullptr) {
      return fmt::format("'{}' is full after {} of its {} values",
                         to_declaration(*target.type, target.name), locations.size(),
                         given_->values.size());
    }
    for (const value_range &range : given_->structs) {
      if (range.first != range.second && !objects_.contains(range)) {
        return fmt::format("a struct(...) holds its values {} to {}, which are not one member",
                           range.first, range.second - 1);
      }
    }
    return std::nullopt;
  }

  std::vector<value_location> locations;

private:
  const spec_value *next() const {
    return locations.size() < given_->values.size() ? &given_->values[locations.size()] : nullptr;
  }

  mismatch fill(const source_type &type, uint64_t offset, const std::string &path) {
    const size_t first = locations.size();
    mismatch problem = takes_one_value(type)       ? fill_value(type, offset, path)
                       : is_filled_by_buffer(type) ? fill_inline(type, offset, path)
                                                   : fill_parts(type, offset, path);
    objects_.emplace(first, locations.size());
    return problem;
  }

  mismatch fill_value(const source_type &type, uint64_t offset, const std::string &path) {
    const spec_value *value = next();
    if (value == nullptr) {
      return fmt::format("there is no value for '{}'", to_declaration(type, path));
    }
    locations.push_back({.bit_offset = offset * 8, .pointee = type.target});
    return check_value(*value, type, path);
  }

  mismatch fill_bit_field(const member &field, uint64_t offset, const std::string &path) {
    const spec_value *value = next();
    if (field.type->number == nullptr) {
      return fmt::format("no SPEC has the type of '{}'", path);
    }
    if (mismatch problem = fill_value(*field.type, 0, path)) {
      return problem;
    }
    locations.back() = {offset * 8 + field.bit_offset, field.bit_count};
    objects_.emplace(locations.size() - 1, locations.size());
    // The bits that are dropped must be zeros, or copies of the sign.
    const uint64_t unused = 64 - value->size() * 8;
    const int64_t extended = static_cast<int64_t>(value->bits() << unused) >> unused;
    const uint64_t top = std::min<uint64_t>(field.bit_count, 64) - 1;
    if (!value->is_scalar() || (value->bits() >> top > 1 && extended >> top != -1)) {
      return fmt::format("the {} bits of '{}' cannot hold its value", field.bit_count, path);
    }
    return std::nullopt;
  }

  /// A buffer fills an array of numbers from its start, and anything else without pointers whole.
  bool is_filled_by_buffer(const source_type &type) const {
    return next() != nullptr && next()->is_buffer() && !type.holds_pointer() &&
           (next()->contents.bytes.size() == type.size ||
            (type.innermost().number != nullptr && !type.innermost().is_address));
  }

  mismatch fill_inline(const source_type &type, uint64_t offset, const std::string &path) {
    const spec_value &buffer = *next();
    const std::string subject = to_declaration(type, path);
    locations.push_back({.bit_offset = offset * 8, .is_inline = true});
    mismatch problem = check_buffer(buffer, type, subject);
    if (!problem && buffer.contents.bytes.size() > type.size) {
      return fmt::format("the buffer is {} bytes, and '{}' holds {}", buffer.contents.bytes.size(),
                         subject, type.size);
    }
    return problem;
  }

  mismatch fill_parts(const source_type &type, uint64_t offset, const std::string &path) {
    if (type.form == source_type::kind::opaque) {
      return fmt::format("'{}' must be spelled out as {} bytes, with any padding before it",
                         to_declaration(type, path), type.size);
    }
    if (type.form == source_type::kind::union_type) {
      return fill_union(type, offset, path);
    }
    mismatch problem;
    for (uint64_t index = 0; index < type.count && !problem; ++index) {
      problem = fill(*type.target, offset + index * type.target->size,
                     path.empty() ? "" : fmt::format("{}[{}]", path, index));
    }
    for (auto each = type.members.begin(); each != type.members.end() && !problem; ++each) {
      problem = fill_member(*each, offset, path);
    }
    return problem;
  }

  mismatch fill_member(const member &part, uint64_t offset, const std::string &whole) {
    if (part.may_be_padding && !is_byte_next(part.type->size)) {
      return std::nullopt;
    }
    const std::string path = member_path(whole, part);
    return part.bit_count != 0 ? fill_bit_field(part, offset, path)
                               : fill(*part.type, offset + part.offset(), path);
  }

  bool is_byte_next(uint64_t room) const {
    const spec_value *value = next();
    return value != nullptr && value->contents.type != nullptr && value->contents.type->size == 1 &&
           value->contents.bytes.size() <= room;
  }

  /// The member that takes a whole struct(...), or else the first that fits.
  mismatch fill_union(const source_type &type, uint64_t offset, const std::string &path) {
    std::optional<member_initializer> best;
    mismatch first_problem;
    for (const member &each : type.members) {
      member_initializer trial = *this;
      mismatch problem = trial.fill_member(each, offset, path);
      const value_range taken = {locations.size(), trial.locations.size()};
      if (!problem && (!best || (taken.second > best->locations.size() &&
                                 std::ranges::count(given_->structs, taken) != 0))) {
        best = std::move(trial);
      }
      first_problem = first_problem ? first_problem : std::move(problem);
    }
    if (!best) {
      return first_problem;
    }
    *this = std::move(*best);
    return std::nullopt;
  }

  const spec *given_;
  std::set<value_range> objects_; ///< The values that each member, element and base has taken.
};

/// Checks that C's layout of a SPEC puts the right value at each number and pointer of a type.
class c_layout_matcher {
public:
  explicit c_layout_matcher(const spec &given)
      : locations(c_layout(given)), given_(given), is_used_(given.values.size()) {}

  bool matches_whole(const source_type &type) {
    if (given_.size != type.size || !matches(type, 0)) {
      return false;
    }
    for (size_t index = 0; index < is_used_.size(); ++index) {
      const spec_value &value = given_.values[index];
      if (!is_used_[index] && (!value.is_scalar() || value.bits() != 0)) {
        return false;
      }
    }
    return true;
  }

  std::vector<value_location> locations;

private:
  bool matches(const source_type &type, uint64_t offset) {
    if (takes_one_value(type)) {
      const auto found = std::ranges::find(given_.values, offset, &spec_value::offset);
      if (found == given_.values.end()) {
        return false;
      }
      const size_t index = found - given_.values.begin();
      is_used_[index] = true;
      locations[index].pointee = type.target;
      return !check_value(*found, type, "");
    }
    if (type.form == source_type::kind::union_type) {
      return std::ranges::any_of(type.members, [&](const member &each) {
        c_layout_matcher trial = *this;
        const bool fits = trial.matches_member(each, offset);
        if (fits) {
          is_used_ = std::move(trial.is_used_);
          locations = std::move(trial.locations);
        }
        return fits;
      });
    }
    if (type.form == source_type::kind::opaque || type.innermost().is_byte()) {
      return use_all(offset, offset + type.size, !type.innermost().is_byte());
    }
    for (uint64_t index = 0; index < type.count; ++index) {
      if (!matches(*type.target, offset + index * type.target->size)) {
        return false;
      }
    }
    return std::ranges::all_of(type.members,
                               [&](const member &each) { return matches_member(each, offset); });
  }

  bool matches_member(const member &part, uint64_t offset) {
    const uint64_t start = offset + part.offset();
    return part.bit_count != 0
               ? use_all(start, start + (part.bit_offset % 8 + part.bit_count + 7) / 8, false)
               : matches(*part.type, start);
  }

  /// For bytes that any scalars may cover.
  bool use_all(uint64_t start, uint64_t end, bool takes_pointers) {
    for (size_t index = 0; index < is_used_.size(); ++index) {
      const spec_value &value = given_.values[index];
      if (value.offset < end && value.offset + value.size() > start) {
        is_used_[index] = is_used_[index] || takes_pointers || value.is_scalar();
      }
    }
    return true;
  }

  const spec &given_;
  std::vector<bool> is_used_;
};

} // namespace

std::vector<value_location> c_layout(const spec &given) {
  std::vector<value_location> locations;
  locations.reserve(given.values.size());
  for (const spec_value &each : given.values) {
    locations.push_back({each.offset * 8});
  }
  return locations;
}

std::vector<value_location> lay_out_values(const spec &given, const typed_name &target) {
  const source_type &type = *target.type;
  member_initializer filler(given);
  const mismatch problem = filler.fill_whole(target);
  if (!problem) {
    return std::move(filler.locations);
  }
  if (c_layout_matcher matcher(given); matcher.matches_whole(type)) {
    return std::move(matcher.locations);
  }
  if (type.members.empty()) {
    throw error("{}", *problem);
  }
  throw error("{}; its type is {}", *problem, to_spec(type));
}

} // namespace ptxrt::cli
