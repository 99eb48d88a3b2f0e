#include "fatbin/executable.hpp"

#include "fatbin/bytes.hpp"
#include "fatbin/container.hpp"

#include <algorithm>
#include <elf.h>

namespace ptxrt::fatbin {
namespace {

std::string_view string_in(std::string_view table, uint64_t offset) {
  table = table.substr(std::min<uint64_t>(offset, table.size()));
  return table.substr(0, table.find('\0'));
}

class elf_sections {
public:
  explicit elf_sections(std::string_view file) : file_(file) {
    const auto header = read_at<Elf64_Ehdr>(file, 0, "the ELF header");
    constexpr std::string_view what = "the table of ELF sections";
    const std::string_view table =
        slice(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), what);
    for (size_t at = 0; at < table.size(); at += sizeof(Elf64_Shdr)) {
      headers_.push_back(read_at<Elf64_Shdr>(table, at, what));
    }
    if (header.e_shstrndx < headers_.size()) {
      names_ = contents(headers_[header.e_shstrndx]);
    }
  }

  /// Empty if there is none of that name.
  std::string_view find(std::string_view name) const {
    for (const Elf64_Shdr &each : headers_) {
      if (string_in(names_, each.sh_name) == name) {
        return contents(each);
      }
    }
    return {};
  }

private:
  std::string_view contents(const Elf64_Shdr &section) const {
    return section.sh_type == SHT_NOBITS
               ? std::string_view()
               : slice(file_, section.sh_offset, section.sh_size, "an ELF section");
  }

  std::string_view file_;
  std::vector<Elf64_Shdr> headers_;
  std::string_view names_;
};

/// The linker has joined the containers of all objects, with zeros between them for alignment.
bool section_has_ptx(std::string_view section) {
  for (;; section.remove_prefix(container_size(section))) {
    section.remove_prefix(std::min(section.find_first_not_of('\0'), section.size()));
    if (section.empty()) {
      return false;
    }
    if (std::ranges::any_of(read_entries(section), &entry::is_ptx)) {
      return true;
    }
  }
}

/// Stripping removes the library's symbols, but not its text for cudaErrorInsufficientDriver.
bool has_cudart_text(std::string_view constants) {
  // In two pieces, or any program that links this function would match.
  const std::string text =
      fmt::format("CUDA driver version is {} for CUDA runtime version", "insufficient");
  return constants.find(text) != std::string_view::npos &&
         constants.find("cuGetExportTable") != std::string_view::npos;
}

} // namespace

executable read_executable(std::string_view bytes) {
  executable found;
  if (!bytes.starts_with(ELFMAG) || bytes.size() <= EI_DATA || bytes[EI_CLASS] != ELFCLASS64 ||
      bytes[EI_DATA] != ELFDATA2LSB) {
    return found;
  }
  const elf_sections sections(bytes);
  const std::string_view dynamic = sections.find(".dynamic");
  const std::string_view dynamic_names = sections.find(".dynstr");
  bool needs_driver = false;
  for (size_t at = 0; at < dynamic.size(); at += sizeof(Elf64_Dyn)) {
    const auto item = read_at<Elf64_Dyn>(dynamic, at, "the ELF section .dynamic");
    const std::string_view library =
        item.d_tag == DT_NEEDED ? string_in(dynamic_names, item.d_un.d_val) : "";
    found.has_rpath |= item.d_tag == DT_RPATH;
    needs_driver |= library.starts_with("libcuda.so");
    if (library.starts_with("libcudart.so")) {
      found.shared_cudart = library;
    }
  }
  // nvcc's link step adds a wrapper of version 2 to every program, and a source file one of 1.
  found.has_device_code =
      sections.find(".nvFatBinSegment").find(std::string_view("\xB1\x43\x62\x46\1\0\0\0", 8)) !=
      std::string_view::npos;
  // Some programs hold a copy that they never call: a static cuBLAS may bring its own, and nvcc
  // links one even into a program on the driver API.
  const bool is_served_otherwise =
      (needs_driver && !found.has_device_code) ||
      (!found.shared_cudart.empty() &&
       dynamic_names.find("__cudaRegisterFatBinary") != std::string_view::npos);
  found.has_static_cudart = !is_served_otherwise && has_cudart_text(sections.find(".rodata"));
  found.has_ptx = section_has_ptx(sections.find(".nv_fatbin")) ||
                  section_has_ptx(sections.find("__nv_relfatbin"));
  return found;
}

} // namespace ptxrt::fatbin
