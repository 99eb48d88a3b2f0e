#include "loader/state_variable.hpp"

#include "loader/support/error.hpp"
#include "ptx/lexer.hpp"

#include <array>

namespace ptxrt::loader {
namespace {

device_span from_offset(const device_span &variable, size_t offset, size_t size) {
  return {variable.api, variable.address + offset, size};
}

std::optional<std::vector<call_site>> read_sites(const device_span &variable, uint32_t offset) {
  abi::site_table_header header = {};
  from_offset(variable, offset, sizeof header).read(std::as_writable_bytes(std::span(&header, 1)));
  const uint32_t start = offset_of_entry(header.site_count);
  if (header.size <= start || header.size > ptx::max_source_bytes) {
    return std::nullopt;
  }
  std::string bytes(header.size - start, '\0');
  from_offset(variable, offset + start, bytes.size())
      .read(std::as_writable_bytes(std::span(bytes)));
  std::optional<std::vector<call_site>> sites = read_site_descriptions(bytes);
  return sites && sites->size() == header.site_count ? std::move(sites) : std::nullopt;
}

} // namespace

state_variable::state_variable(const device_span &variable, std::string_view name)
    : variable_(variable) {
  std::array<uint32_t, 2> start = {};
  variable.read(
      std::as_writable_bytes(std::span(start)).first(std::min(sizeof start, variable.size)));
  const auto [version, sites_offset] = start;
  sites_offset_ = sites_offset;
  variable_.size = sites_offset != 0 ? sites_offset : variable.size;
  if (version != abi::version || variable_.size < abi::first_state_size ||
      variable_.size > sizeof(abi::module_state) || variable_.size > variable.size) {
    throw error(PTXRT_ERROR_ABI_VERSION,
                "cannot attach {}: it is built for ptxrt ABI version {}{}, and this loader knows "
                "version {}",
                name, version, version == abi::version ? " with another layout" : "", abi::version);
  }
  if (sites_offset != 0) {
    std::optional<std::vector<call_site>> sites = read_sites(variable, sites_offset);
    if (!sites) {
      throw error(PTXRT_ERROR_MODULE, "cannot attach {}: its table of printf calls is damaged",
                  name);
    }
    sites_ = std::move(*sites);
  }
}

void state_variable::number_sites(uint32_t first, const std::vector<bool> &silenced,
                                  bool has_filter) {
  entries_.clear();
  for (uint32_t index = 0; index < sites_.size(); ++index) {
    const uint32_t flags =
        (silenced[index] ? abi::site_is_silenced : 0) | (has_filter ? abi::site_is_filtered : 0);
    entries_.push_back((first + index) | (sites_[index].kind == site_kind::assertion ? 0 : flags));
  }
}

void state_variable::write(abi::module_state state) const {
  state.version = abi::version;
  state.sites_offset = sites_offset_;
  variable_.write(std::as_bytes(std::span(&state, 1)).first(variable_.size));
  if (const auto bytes = std::as_bytes(std::span(entries_)); !bytes.empty()) {
    from_offset(variable_, sites_offset_ + offset_of_entry(0), bytes.size()).write(bytes);
  }
}

} // namespace ptxrt::loader
