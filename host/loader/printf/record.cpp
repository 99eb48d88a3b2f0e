#include "loader/printf/record.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ptxrt::loader {
namespace {

/// Formats that a kernel builds at run time must not fill the host's memory.
constexpr size_t max_format_bytes = size_t{4} << 20;
/// The longest constant text that is copied for all lanes at once, with no flush in between.
constexpr size_t longest_repeated = 2048;

/// One lane's column of a record's arguments.
class lane_arguments {
public:
  lane_arguments(std::string_view record, size_t first, size_t stride)
      : record_(record), next_(record.data() + first), stride_(stride), unread_(record.size()) {}

  lane_arguments at_column(uint32_t columns) const {
    lane_arguments other = *this;
    other.next_ += columns * sizeof(uint32_t);
    return other;
  }

  uint32_t word() {
    uint32_t value = 0;
    std::memcpy(&value, next_, sizeof value);
    next_ += stride_;
    return value;
  }

  uint64_t double_word() {
    const uint64_t low = word();
    return low | uint64_t{word()} << 32;
  }

  format::string_value string(const abi::conversion & /*spec*/) {
    const uint32_t first = word();
    const auto [offset, length] = abi::string_location::from_words(first, word());
    const size_t readable = record_.size() - std::min<size_t>(offset, record_.size());
    const size_t size = std::min({size_t{length & abi::string_length_mask}, readable, unread_});
    unread_ -= size;
    return {{record_.end() - readable, size},
            (length & abi::string_is_null) != 0,
            size != (length & ~abi::string_is_null),
            readable};
  }

  std::string whole_string() {
    const format::string_value value = string({});
    return value.is_null
               ? "(null)"
               : std::string(value.text).append(value.is_truncated ? format::truncation_mark : "");
  }

private:
  std::string_view record_;
  const char *next_;
  size_t stride_;
  /// Bounds the total size of a call's strings, so that a damaged call cannot repeat the record.
  size_t unread_;
};

format::grammar grammar_of(const abi::record_header &header) {
  using enum format::grammar;
  return (header.flags & abi::record_has_no_arguments) != 0     ? no_arguments
         : (header.flags & abi::record_format_is_extended) != 0 ? extended
                                                                : basic;
}

} // namespace

uint32_t record::print_all(format::text_buffer &out) const {
  const std::string_view text = parsed_->literals();
  if (parsed_->word_count() != 0 || is_format_truncated() || text.size() > longest_repeated) {
    return print_ranks(0, count_, out);
  }
  // Every call prints the same, so each copy doubles the lines.
  const size_t size = count_ * text.size();
  char *const start = out.room_for(size + format::number_room);
  for (size_t done = parsed_->write_literals(start) - start; done < size; done *= 2) {
    std::memcpy(start + done, start, std::min(done, size - done));
  }
  out.keep_up_to(start + size);
  out.flush_if_full();
  return 0;
}

uint32_t record::print_ranks(uint32_t first, uint32_t last, format::text_buffer &out) const {
  const format::parsed_format &parsed = *parsed_;
  const lane_arguments first_column(bytes_, arguments_offset(*header_), row_size());
  const bool is_truncated = is_format_truncated();
  uint32_t truncated = 0;
  for (uint32_t rank = first; rank < last; ++rank) {
    lane_arguments arguments = first_column.at_column(rank);
    truncated += parsed.print(out, arguments) && !is_truncated ? 0 : 1;
    if (is_truncated) [[unlikely]] {
      out.append(format::truncation_mark);
      out.append("\n");
    }
    out.flush_if_full();
  }
  return truncated;
}

assertion record::read_assertion(uint32_t rank) const {
  if (site_ != nullptr) {
    return {.file = site_->where.file,
            .function = site_->function,
            .expression = site_->text,
            .line = site_->where.line};
  }
  lane_arguments arguments =
      lane_arguments(bytes_, arguments_offset(*header_), row_size()).at_column(rank);
  return {.file = arguments.whole_string(),
          .function = arguments.whole_string(),
          .expression = arguments.whole_string(),
          .line = arguments.word()};
}

const format::parsed_format &record_decoder::parse(std::string_view text, format::grammar rules) {
  auto &[all, last] = formats_[static_cast<size_t>(rules)];
  if (last != nullptr && last->text() == text) {
    return *last;
  }
  if (const auto found = all.find(text); found != all.end()) {
    last = found->second.get();
    return *last;
  }
  if (format_bytes_ > max_format_bytes) {
    formats_ = {};
    format_bytes_ = 0;
  }
  auto parsed = std::make_unique<format::parsed_format>(std::string(text), rules);
  format_bytes_ += parsed->footprint();
  const std::string_view key = parsed->text();
  // A kernel may have changed `text` since the lookup. If it is now a known format, use that one.
  last = all.emplace(key, std::move(parsed)).first->second.get();
  return *last;
}

const format::parsed_format *record_decoder::own_format(const abi::record_header &header,
                                                        std::string_view bytes) {
  const format::parsed_format &parsed =
      parse(bytes.substr(sizeof header, header.format_size), grammar_of(header));
  const bool is_damaged = parsed.word_count() != header.words_per_lane ||
                          (header.kind == abi::record_kind::assertion &&
                           (parsed.text() != abi::assertion_format || parsed.word_count() == 0));
  return is_damaged ? nullptr : &parsed;
}

const format::parsed_format *record_decoder::compiled_format(const abi::record_header &header) {
  const registered_site *const known = sites_.find(header.site);
  const bool is_damaged =
      known == nullptr || known->site.kind == site_kind::general_print ||
      (known->site.kind == site_kind::assertion) != (header.kind == abi::record_kind::assertion);
  return is_damaged ? nullptr : &known->parsed;
}

std::optional<record> record_decoder::decode(const abi::record_header &header,
                                             std::string_view bytes) {
  const bool is_compiled = (header.flags & abi::record_is_compiled) != 0;
  const format::parsed_format *const parsed =
      is_compiled ? compiled_format(header) : own_format(header, bytes);
  if (parsed == nullptr) {
    return std::nullopt;
  }
  const record calls(header, bytes, *parsed,
                     is_compiled ? &sites_.find(header.site)->site : nullptr);
  return calls.is_whole() ? std::optional(calls) : std::nullopt;
}

size_t record_decoder::print_compiled(std::span<const std::string_view> records,
                                      format::text_buffer &out, uint64_t &truncated) {
  // Neighbours mostly share a site. A comparison is predicted, where a lookup must be waited for.
  uint32_t site = 0;
  const format::parsed_format *parsed = nullptr;
  size_t done = 0;
  for (; done < records.size(); ++done) {
    const std::string_view bytes = records[done];
    abi::record_header header;
    if (!read_header(bytes, header) || header.flags != abi::record_is_compiled ||
        header.kind != abi::record_kind::print) {
      break;
    }
    if (parsed == nullptr || header.site != site) [[unlikely]] {
      parsed = compiled_format(header);
      site = header.site;
      if (parsed == nullptr) {
        break;
      }
    }
    if (std::has_single_bit(header.lanes)) {
      if (arguments_offset(header) + size_t{parsed->word_count()} * sizeof(uint32_t) >
          bytes.size()) {
        break;
      }
      lane_arguments arguments(bytes, arguments_offset(header), sizeof(uint32_t));
      if (!parsed->print(out, arguments)) [[unlikely]] {
        ++truncated;
      }
      out.flush_if_full();
    } else if (const record calls(header, bytes, *parsed, nullptr); calls.is_whole()) {
      truncated += calls.print_all(out);
    } else {
      break;
    }
  }
  return done;
}

const source_location *record_decoder::place_of(const abi::record_header &header,
                                                std::string_view bytes) {
  uint32_t number = (header.flags & abi::record_is_compiled) != 0 ? header.site : 0;
  if ((header.flags & abi::record_ends_with_site) != 0) {
    std::memcpy(&number, bytes.end() - sizeof number, sizeof number);
  }
  const registered_site *const known = sites_.find(number);
  return known != nullptr ? known->place : nullptr;
}

} // namespace ptxrt::loader
