// Entry points that find the others by name and CUDA version.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/entries/first_versions.hpp"
#include "cpu/driver/entries/per_thread.hpp"

#include <fmt/core.h>

using namespace ptxrt::cpu;

namespace {

void *find_supported(std::string_view wanted) {
#define PTXRT_ROW(symbol, ...)                                                                     \
  std::pair(std::string_view(#symbol), reinterpret_cast<void *>(symbol)),
  static const std::array all = {PTXRT_DRIVER_FUNCTIONS(PTXRT_ROW)
                                     PTXRT_CLIENT_FUNCTIONS(PTXRT_ROW)};
#undef PTXRT_ROW
  for (const auto &[symbol, function] : all) {
    if (symbol == wanted) {
      return function;
    }
  }
  return nullptr;
}

std::optional<int> first_version(std::string_view symbol) {
  for (const auto &[known, version] : first_versions) {
    if (known == symbol) {
      return version;
    }
  }
  return symbol.ends_with("_v2") && find_supported(symbol) != nullptr ? std::optional(3020)
                                                                      : std::nullopt;
}

/// The latest revision that `version` has, and a status.
std::pair<void *, unsigned> look_up(std::string_view name, int version, bool is_per_thread) {
  std::string latest;
  unsigned otherwise = cu::lookup_not_found;
  for (int revision = 1; name.find('_') == std::string_view::npos; ++revision) {
    const std::string symbol =
        revision == 1 ? std::string(name) : fmt::format("{}_v{}", name, revision);
    const std::optional<int> since = first_version(symbol);
    if (!since && revision != 1) {
      break;
    }
    if (since.value_or(2000) <= version) {
      latest = symbol;
    } else if (find_supported(symbol) != nullptr) {
      otherwise = cu::lookup_needs_later_version;
    }
  }
  void *twin = is_per_thread ? per_thread_twin(latest) : nullptr;
  void *function = twin != nullptr ? twin : find_supported(latest);
  return {function, function != nullptr ? cu::lookup_found : otherwise};
}

} // namespace

cu::result cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
                               cu::lookup_status *status) {
  return early_entry([&] {
    out(function) = nullptr;
    set_optional(status, cu::lookup_status{cu::lookup_not_found});
    require(name != nullptr && version <= limits::cuda_version &&
            flags <= cu::lookup_per_thread_stream);
    const auto [found, why] = look_up(name, version, flags == cu::lookup_per_thread_stream);
    *function = found;
    set_optional(status, cu::lookup_status{why});
  });
}

/// Having no status to give, this one fails when it finds nothing.
cu::result cuGetProcAddress(const char *name, void **function, int version, uint64_t flags) {
  const cu::result status = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return status == cu::result::success && *function == nullptr ? cu::result::not_found : status;
}
