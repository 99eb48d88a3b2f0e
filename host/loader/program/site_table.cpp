#include "loader/program/site_table.hpp"

#include <array>
#include <cstring>

namespace ptxrt::loader {

std::string write_site_table(std::span<const call_site> sites) {
  std::string table(offset_of_entry(sites.size()), '\0');
  for (const call_site &site : sites) {
    const std::array words = {static_cast<uint32_t>(site.kind), site.where.line, site.ptx_line};
    table.append(reinterpret_cast<const char *>(words.data()), sizeof words);
    for (const std::string *text : {&site.text, &site.where.file, &site.function}) {
      table.append(*text, 0, text->find('\0')).push_back('\0');
    }
  }
  const abi::site_table_header header = {.size = static_cast<uint32_t>(table.size()),
                                         .site_count = static_cast<uint32_t>(sites.size())};
  std::memcpy(table.data(), &header, sizeof header);
  return table;
}

std::optional<std::vector<call_site>> read_site_descriptions(std::string_view bytes) {
  std::vector<call_site> sites;
  while (!bytes.empty()) {
    std::array<uint32_t, 3> words = {};
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char *>(words.data()), sizeof words));
    const auto [kind, line, ptx_line] = words;
    if (kind > static_cast<uint32_t>(site_kind::assertion)) {
      return std::nullopt;
    }
    call_site site = {
        .kind = static_cast<site_kind>(kind), .where = {.line = line}, .ptx_line = ptx_line};
    for (std::string *text : {&site.text, &site.where.file, &site.function}) {
      const size_t end = bytes.find('\0');
      if (end == std::string_view::npos) {
        return std::nullopt;
      }
      *text = bytes.substr(0, end);
      bytes.remove_prefix(end + 1);
    }
    sites.push_back(std::move(site));
  }
  return sites;
}

} // namespace ptxrt::loader
