// Decodes the records that <ptxrt/detail/abi/ring.hpp> specifies, and formats their calls. It
// trusts nothing in them: a kernel can write anywhere, even while a record is being read.
#pragma once

#include "format/parsed_format.hpp"
#include "loader/printf/site_registry.hpp"

#include <array>
#include <memory>
#include <optional>
#include <ptxrt/detail/abi/ring.hpp>
#include <ptxrt/host/assertion.hpp>
#include <unordered_map>

namespace ptxrt::loader {

/// One call from each of a warp's active lanes. A call's rank is its index among them.
class record {
public:
  record(const abi::record_header &header, std::string_view bytes,
         const format::parsed_format &parsed, const call_site *site)
      : header_(header), bytes_(bytes), parsed_(&parsed), site_(site) {}

  const abi::record_header &header() const { return header_; }
  /// Null if unknown. It lasts as long as the decoder.
  const source_location *where() const {
    return site_ != nullptr && site_->where.line != 0 ? &site_->where : nullptr;
  }

  /// These return how many calls were truncated. `last` is exclusive.
  uint32_t print_ranks(uint32_t first, uint32_t last, format::text_buffer &out) const;
  uint32_t print_all(format::text_buffer &out) const;
  /// For an assertion record. The caller fills in the block and the thread.
  assertion read_assertion(uint32_t rank) const;

private:
  bool is_format_truncated() const {
    return (header_.flags & abi::record_format_is_truncated) != 0;
  }

  abi::record_header header_;
  std::string_view bytes_;
  const format::parsed_format *parsed_;
  const call_site *site_; ///< A general record may have none.
};

/// Null if the header is damaged.
std::optional<abi::record_header> read_header(std::string_view bytes);

/// Parses each distinct format once.
class record_decoder {
public:
  /// Null if the record is damaged. The result lasts until the next call.
  std::optional<record> decode(const abi::record_header &header, std::string_view bytes);

  site_registry &sites() { return sites_; }

private:
  std::optional<record> decode_compiled(const abi::record_header &header, std::string_view bytes);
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
