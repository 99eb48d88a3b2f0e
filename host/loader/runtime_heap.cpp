// The part of `runtime` that checks the heap and reports on it.
#include "loader/rewrite/checked_heap.hpp"
#include "loader/runtime.hpp"

#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {

void runtime::attach(const device_span &variable, std::string_view name) {
  // Its blocks would lack the headers that the other modules expect.
  if (checks_ != heap_checks::none) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot check the heap of {}: the checks go into PTX as ptxrt loads it, and this "
                "is already loaded; use ptxrt_module_load",
                name);
  }
  fill_state(variable, name, {.ring = true, .heap = true});
}

heap_stats runtime::measure_heap() {
  synchronize();
  const watched_heap *const made = made_heap_;
  if (made == nullptr) {
    return {};
  }
  const auto current = owner_.enter();
  if (checks_ != heap_checks::none) {
    const program code = quarantine_release_program();
    const loader::module loaded(owner_, code);
    fill_state(loaded.find_variable(abi::state_symbol), code.name(), {.heap = true});
    launch(loaded.find_kernel(*code.outline().kernels()[0], "empty_quarantine"), {}, {});
    synchronize();
  }
  return made->stats();
}

void runtime::report_leaks() {
  watched_heap *const made = made_heap_;
  if (made != nullptr && checks_ == heap_checks::all && !has_listed_leaks_.exchange(true)) {
    const auto current = owner_.enter();
    for (const std::string &line : made->leaks()) {
      notify(line);
    }
  }
}

void runtime::report_heap_notices() noexcept {
  const watched_heap *const made = made_heap_;
  try {
    const std::vector notices = made != nullptr ? made->notices() : std::vector<std::string>();
    if (!notices.empty() && !has_given_heap_notices_.exchange(true)) {
      for (const std::string &sentence : notices) {
        notify(sentence);
      }
    }
  } catch (...) { // NOLINT(bugprone-empty-catch): a sink that fails cannot be told so
  }
}

std::optional<assertion> runtime::heap_fault() const {
  const watched_heap *const made = made_heap_;
  return made != nullptr ? made->fault() : std::nullopt;
}

} // namespace ptxrt::loader
