// Entry points that find the others by name and CUDA version, and the per-thread variants.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/entries/first_versions.hpp"

#include <algorithm>
#include <fmt/core.h>

using namespace ptxrt::cpu;

// X(entry point, suffix) for each that has a variant for CUDA_API_PER_THREAD_DEFAULT_STREAM. In a
// variant, the null stream is the calling thread's own.
#define PTXRT_PER_THREAD_VARIANTS(X)                                                               \
  X(cuMemcpy, _ptds)                                                                               \
  X(cuMemcpyHtoD_v2, _ptds)                                                                        \
  X(cuMemcpyDtoH_v2, _ptds)                                                                        \
  X(cuMemcpyDtoD_v2, _ptds)                                                                        \
  X(cuMemcpyPeer, _ptds)                                                                           \
  X(cuMemcpy2D_v2, _ptds)                                                                          \
  X(cuMemcpy2DUnaligned_v2, _ptds)                                                                 \
  X(cuMemcpy3D_v2, _ptds)                                                                          \
  X(cuMemcpy3DPeer, _ptds)                                                                         \
  X(cuMemsetD8_v2, _ptds)                                                                          \
  X(cuMemsetD16_v2, _ptds)                                                                         \
  X(cuMemsetD32_v2, _ptds)                                                                         \
  X(cuMemsetD2D8_v2, _ptds)                                                                        \
  X(cuMemsetD2D16_v2, _ptds)                                                                       \
  X(cuMemsetD2D32_v2, _ptds)                                                                       \
  X(cuMemcpyAsync, _ptsz)                                                                          \
  X(cuMemcpyHtoDAsync_v2, _ptsz)                                                                   \
  X(cuMemcpyDtoHAsync_v2, _ptsz)                                                                   \
  X(cuMemcpyDtoDAsync_v2, _ptsz)                                                                   \
  X(cuMemcpyPeerAsync, _ptsz)                                                                      \
  X(cuMemcpy2DAsync_v2, _ptsz)                                                                     \
  X(cuMemcpy3DAsync_v2, _ptsz)                                                                     \
  X(cuMemcpy3DPeerAsync, _ptsz)                                                                    \
  X(cuMemPrefetchAsync, _ptsz)                                                                     \
  X(cuMemPrefetchAsync_v2, _ptsz)                                                                  \
  X(cuMemAllocAsync, _ptsz)                                                                        \
  X(cuMemAllocFromPoolAsync, _ptsz)                                                                \
  X(cuMemFreeAsync, _ptsz)                                                                         \
  X(cuMemsetD8Async, _ptsz)                                                                        \
  X(cuMemsetD16Async, _ptsz)                                                                       \
  X(cuMemsetD32Async, _ptsz)                                                                       \
  X(cuMemsetD2D8Async, _ptsz)                                                                      \
  X(cuMemsetD2D16Async, _ptsz)                                                                     \
  X(cuMemsetD2D32Async, _ptsz)                                                                     \
  X(cuLaunchKernel, _ptsz)                                                                         \
  X(cuLaunchKernelEx, _ptsz)                                                                       \
  X(cuLaunchCooperativeKernel, _ptsz)                                                              \
  X(cuLaunchHostFunc, _ptsz)                                                                       \
  X(cuStreamAddCallback, _ptsz)                                                                    \
  X(cuStreamAttachMemAsync, _ptsz)                                                                 \
  X(cuStreamCopyAttributes, _ptsz)                                                                 \
  X(cuStreamGetAttribute, _ptsz)                                                                   \
  X(cuStreamSetAttribute, _ptsz)                                                                   \
  X(cuStreamGetDevice, _ptsz)                                                                      \
  X(cuStreamGetId, _ptsz)                                                                          \
  X(cuStreamGetCtx, _ptsz)                                                                         \
  X(cuStreamGetFlags, _ptsz)                                                                       \
  X(cuStreamGetPriority, _ptsz)                                                                    \
  X(cuStreamIsCapturing, _ptsz)                                                                    \
  X(cuStreamQuery, _ptsz)                                                                          \
  X(cuStreamSynchronize, _ptsz)                                                                    \
  X(cuStreamWaitEvent, _ptsz)                                                                      \
  X(cuEventRecord, _ptsz)                                                                          \
  X(cuEventRecordWithFlags, _ptsz)

namespace {

template <auto entry_point, class... Arguments> cu::result call_per_thread(Arguments... arguments) {
  bool &is_per_thread = calling_thread::get().has_own_default_stream;
  is_per_thread = true;
  const cu::result status = entry_point(arguments...);
  is_per_thread = false;
  return status;
}

template <auto entry_point>
constexpr decltype(entry_point) per_thread_variant = call_per_thread<entry_point>;

template <class Table> auto find_in(const Table &table, std::string_view symbol) {
  const auto found = std::ranges::find(table, symbol, &Table::value_type::first);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

/// Null if the entry point has no such variant.
void *find_per_thread_variant(std::string_view wanted) {
#define PTXRT_ROW(symbol, suffix)                                                                  \
  std::pair(std::string_view(#symbol), reinterpret_cast<void *>(per_thread_variant<symbol>)),
  return find_in(std::array{PTXRT_PER_THREAD_VARIANTS(PTXRT_ROW)}, wanted).value_or(nullptr);
#undef PTXRT_ROW
}

void *find_supported(std::string_view wanted) {
#define PTXRT_ROW(symbol, ...)                                                                     \
  std::pair(std::string_view(#symbol), reinterpret_cast<void *>(symbol)),
  static const std::array all = {PTXRT_DRIVER_FUNCTIONS(PTXRT_ROW)
                                     PTXRT_CLIENT_FUNCTIONS(PTXRT_ROW)};
#undef PTXRT_ROW
  return find_in(all, wanted).value_or(nullptr);
}

std::optional<int> first_version(std::string_view symbol) {
  const std::optional<int> listed = find_in(first_versions, symbol);
  return !listed && symbol.ends_with("_v2") && find_supported(symbol) != nullptr ? 3020 : listed;
}

/// The latest revision that `version` has, and a status.
std::pair<void *, unsigned> look_up(std::string_view name, int version, bool is_per_thread) {
  std::string latest;
  unsigned status_if_missing = cu::lookup_not_found;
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
      status_if_missing = cu::lookup_needs_later_version;
    }
  }
  void *variant = is_per_thread ? find_per_thread_variant(latest) : nullptr;
  void *function = variant != nullptr ? variant : find_supported(latest);
  return {function, function != nullptr ? cu::lookup_found : status_if_missing};
}

} // namespace

// An indirect function gives a template's instance a name in C, whatever its parameters.
#define PTXRT_EXPORT(symbol, suffix)                                                               \
  extern "C" decltype(&(symbol)) ptxrt_find_##symbol() { return per_thread_variant<symbol>; }      \
  extern "C" [[gnu::ifunc("ptxrt_find_" #symbol),                                                  \
               gnu::visibility("default")]] decltype(symbol) symbol##suffix;
PTXRT_PER_THREAD_VARIANTS(PTXRT_EXPORT)
#undef PTXRT_EXPORT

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
