#include "fatbin/fat_binary.hpp"

#include "ptx/whole_program.hpp"
#include "strings.hpp"
#include "target_rank.hpp"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace ptxrt::fatbin {
namespace {

constexpr std::string_view wrapper_magic = "\xB1\x43\x62\x46";

/// `__fatBinC_Wrapper_t` of the toolkit's fatbinary_section.h.
struct wrapper {
  static constexpr uint32_t linked_version = 2;

  uint32_t magic;
  uint32_t version;
  const void *data;
  /// Only in the linked version: the fat binary of each unit, and then null.
  const void *const *units;
};
static_assert(sizeof(wrapper) == wrapper_size);

/// Reads no further than the first byte that differs, so `start` may be a short string.
bool has_magic(const void *start, std::string_view magic) {
  return start != nullptr &&
         std::strncmp(static_cast<const char *>(start), magic.data(), magic.size()) == 0;
}

/// A damaged size usually reaches past the mapped memory, and then must not cause a crash.
std::string_view container_at(const void *start) {
  const auto *first = static_cast<const char *>(start);
  const uint64_t size =
      container_size({first, has_magic(start, container_magic) ? sizeof(container_header) : 0});
  const size_t into_page = reinterpret_cast<uintptr_t>(start) % sysconf(_SC_PAGESIZE);
  if (msync(const_cast<char *>(first - into_page), into_page + size, MS_ASYNC) != 0 &&
      errno == ENOMEM) {
    throw error(fault::damaged, "the fat binary is cut short: it claims {} bytes", size);
  }
  return {first, size};
}

std::string describe_entries(const std::vector<entry> &entries) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view name, auto is_wanted) {
    std::vector<entry> found;
    std::ranges::copy_if(entries, std::back_inserter(found), is_wanted);
    if (!found.empty()) {
      parts.push_back(fmt::format("{} for {}", name, join(found, ", ", &entry::target)));
    }
  };
  const auto is_machine_code = [](const entry &each) {
    return each.header.kind == entry_header::cubin;
  };
  add("PTX", &entry::is_ptx);
  add("machine code", is_machine_code);
  add("other code", [&](const entry &each) { return !each.is_ptx() && !is_machine_code(each); });
  return parts.empty() ? "nothing" : join(parts, "; ");
}

/// `subject` names the container, for the error.
entry best_ptx(std::string_view image, uint32_t architecture, std::string_view subject) {
  const std::vector<entry> entries = read_entries(image);
  const auto best = std::ranges::max_element(entries, {}, [&](const entry &each) {
    return each.is_ptx() ? target_rank(each.header.architecture, each.variant(), architecture)
                         : INT64_MIN;
  });
  if (best == entries.end() || !best->is_ptx()) {
    throw error(fault::no_ptx,
                "{} has no PTX, and holds {}; rebuild it with nvcc's -arch=sm_NN or -gencode "
                "arch=compute_NN,code=compute_NN, or clang's --cuda-include-ptx=all",
                subject, describe_entries(entries));
  }
  return *best;
}

/// nvlink has linked only the units' machine code, so their PTX is linked here.
std::string link_units(const wrapper &program, uint32_t architecture) {
  std::vector<entry> units;
  for (const void *const *each = program.units; *each != nullptr; ++each) {
    units.push_back(best_ptx(container_at(*each), architecture,
                             fmt::format("unit {} of its device link", units.size() + 1)));
  }
  // A library may have machine code for the link's architectures, and PTX only for a later one.
  // libcudadevrt does, and would raise the whole program's target.
  uint32_t newest = architecture;
  for (const entry &each : read_entries(container_at(program.data))) {
    newest = std::max(newest, each.header.architecture);
  }
  const auto is_too_new = [&](const entry &each) { return each.header.architecture > newest; };
  const bool takes_all = std::ranges::all_of(units, is_too_new);

  std::vector<ptx::link_input> inputs;
  for (size_t index = 0; index < units.size(); ++index) {
    const std::string name = fmt::format("unit {}", index + 1);
    try {
      if (takes_all || !is_too_new(units[index])) {
        inputs.push_back({name, ptx::outline(unpack(units[index]))});
      }
    } catch (const ptx::error &problem) {
      throw error(fault::link, "{} of its device link: PTX {}", name, problem.what());
    }
  }
  try {
    return ptx::link_whole_program(std::move(inputs));
  } catch (const std::runtime_error &problem) {
    throw error(fault::link, "the PTX of its units does not link: {}", problem.what());
  }
}

} // namespace

std::string ptx_for(std::string_view image, uint32_t architecture) {
  const entry best = best_ptx(image, architecture, "the fat binary");
  if (is_container(image.substr(container_size(image)))) {
    throw error(fault::damaged, "it holds several fat binaries, and a module is made of one");
  }
  return unpack(best);
}

bool is_at(const void *start) {
  return has_magic(start, container_magic) || has_magic(start, wrapper_magic);
}

std::string ptx_at(const void *start, uint32_t architecture) {
  if (has_magic(start, wrapper_magic)) {
    wrapper found = {};
    std::memcpy(&found, start, sizeof(found));
    if (found.version == wrapper::linked_version && found.units != nullptr &&
        *found.units != nullptr) {
      return link_units(found, architecture);
    }
    start = found.data;
  }
  return ptx_for(container_at(start), architecture);
}

std::string describe(std::string_view image) { return describe_entries(read_entries(image)); }

} // namespace ptxrt::fatbin
