// Decodes the records that <ptxrt/detail/abi/ring.hpp> specifies, and formats their calls. It
// trusts nothing in them: a kernel can write anywhere, even while a record is being read.
#pragma once

#include "format/parsed_format.hpp"
#include "loader/printf/site_registry.hpp"

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/host/assertion.hpp>
#include <unordered_map>

namespace ptxrt::loader {

inline size_t arguments_offset(const abi::record_header &header) {
  return sizeof header + (size_t{header.format_size} + 3) / 4 * 4;
}

/// One call from each of a warp's active lanes. A call's rank is its index among them.
class record {
public:
  /// `header` must outlive the record.
  record(const abi::record_header &header, std::string_view bytes,
         const format::parsed_format &parsed, const call_site *site)
      : header_(&header), bytes_(bytes), parsed_(&parsed), site_(site),
        count_(std::popcount(header.lanes)) {}

  /// Whether the bytes hold the arguments that the format takes.
  bool is_whole() const {
    return arguments_offset(*header_) + size_t{parsed_->word_count()} * row_size() <= bytes_.size();
  }

  /// These return how many calls were truncated. `last` is exclusive.
  uint32_t print_ranks(uint32_t first, uint32_t last, format::text_buffer &out) const;
  uint32_t print_all(format::text_buffer &out) const;
  /// For an assertion record. The caller fills in the block and the thread.
  assertion read_assertion(uint32_t rank) const;

private:
  size_t row_size() const { return count_ * sizeof(uint32_t); }
  bool is_format_truncated() const {
    return (header_->flags & abi::record_format_is_truncated) != 0;
  }

  const abi::record_header *header_;
  std::string_view bytes_;
  const format::parsed_format *parsed_;
  const call_site *site_; ///< Only of a compiled record.
  uint32_t count_;
};

/// Returns false if the header is damaged. It is inline, and the header is copied
/// once: a short record takes less time to print than a few copies that stall on earlier stores.
inline bool read_header(std::string_view bytes, abi::record_header &header) {
  constexpr uint32_t max_threads = 1024;
  if (bytes.size() < sizeof header) {
    return false;
  }
  std::memcpy(&header, bytes.data(), sizeof header);
  const uint32_t plane = uint32_t{header.block_dim_x} * header.block_dim_y;
  return header.lanes != 0 && plane != 0 && plane <= max_threads && header.first_thread % 32 == 0 &&
         header.first_thread < max_threads && header.kind <= abi::record_kind::error_print &&
         arguments_offset(header) <= bytes.size();
}

/// Parses each distinct format once.
class record_decoder {
public:
  /// Null if the record is damaged. The result lasts until the next call.
  std::optional<record> decode(const abi::record_header &header, std::string_view bytes);

  /// Prints records up to the first that is not a sound record of a compiled printf, and returns
  /// how many. It adds the calls that were cut to `truncated`. This is the usual path, as one loop.
  size_t print_compiled(std::span<const std::string_view> records, format::text_buffer &out,
                        uint64_t &truncated);

  /// The place of a record's calls in the source, which lasts as long as the decoder. Null if
  /// unknown.
  const source_location *place_of(const abi::record_header &header, std::string_view bytes);

  site_registry &sites() { return sites_; }

private:
  // These two give null if the record is damaged.
  const format::parsed_format *compiled_format(const abi::record_header &header);
  const format::parsed_format *own_format(const abi::record_header &header, std::string_view bytes);
  const format::parsed_format &parse(std::string_view text, format::grammar rules);

  struct known_formats {
    /// Keys refer to their values' text.
    std::unordered_map<std::string_view, std::unique_ptr<format::parsed_format>> all;
    const format::parsed_format *last = nullptr; ///< Most records repeat it, and need no hash.
  };

  std::array<known_formats, 3> formats_; ///< Indexed by grammar.
  size_t format_bytes_ = 0;
  site_registry sites_;
};

} // namespace ptxrt::loader
