#include "toolchain/binding.hpp"

#include "loader/rewrite/bind.hpp"
#include "ptx/text.hpp"
#include "toolchain/recipe/clang_flags.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::toolchain {
namespace {

/// The library's own heap functions keep each block's size for realloc. A module that uses any of
/// them must have its calls of NVIDIA's heap do the same.
loader::program with_block_sizes(loader::program code, const ptx::outline &library) {
  constexpr std::string_view suffix = "_ptxrt";
  std::vector<const ptx::function *> imported;
  for (const std::string_view name : code.use_by_any_function().undefined) {
    if (const ptx::function *found = library.find_function(name)) {
      imported.push_back(found);
    }
  }
  if (!library.reachable_from(imported).contains("free")) {
    return code;
  }
  ptx::name_set heap_calls;
  for (const ptx::function &each : code.outline().functions) {
    if (!each.body && library.find_function(std::string(each.name).append(suffix)) != nullptr) {
      heap_calls.insert(each.name);
    }
  }
  return {code.name(), ptx::renamed(code.outline().source(), heap_calls, suffix)};
}

} // namespace

loader::program with_runtime(loader::program code, const build_options &build) {
  const auto notify = [&](std::string_view notice) { build.notify(notice); };
  if (!build.driver_runtime) {
    return loader::bind_system_calls(std::move(code), notify);
  }
  if (code.use_by_any_function().undefined.empty()) {
    return code;
  }
  // This supplies the C ABI, and leaves the system calls to NVIDIA.
  const ptx::outline library(read_file(device_library(library_dir(), true, ".ptx")));
  return loader::bind_to_library(with_block_sizes(std::move(code), library), library, notify);
}

} // namespace ptxrt::toolchain
