#include "cpu/driver/entries/per_thread.hpp"

#include "cpu/driver/entries/entry.hpp"

// X(entry point, its twin's suffix)
#define PTXRT_TWINS(X)                                                                             \
  X(cuMemcpy, _ptds)                                                                               \
  X(cuMemcpyHtoD_v2, _ptds)                                                                        \
  X(cuMemcpyDtoH_v2, _ptds)                                                                        \
  X(cuMemcpyDtoD_v2, _ptds)                                                                        \
  X(cuMemcpyPeer, _ptds)                                                                           \
  X(cuMemcpy2D_v2, _ptds)                                                                          \
  X(cuMemcpy2DUnaligned_v2, _ptds)                                                                 \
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
  X(cuMemsetD8Async, _ptsz)                                                                        \
  X(cuMemsetD16Async, _ptsz)                                                                       \
  X(cuMemsetD32Async, _ptsz)                                                                       \
  X(cuMemsetD2D8Async, _ptsz)                                                                      \
  X(cuMemsetD2D16Async, _ptsz)                                                                     \
  X(cuMemsetD2D32Async, _ptsz)                                                                     \
  X(cuLaunchKernel, _ptsz)                                                                         \
  X(cuLaunchKernelEx, _ptsz)                                                                       \
  X(cuLaunchHostFunc, _ptsz)                                                                       \
  X(cuStreamAddCallback, _ptsz)                                                                    \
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

template <auto entry_point, class... Arguments> cu::result twin(Arguments... arguments) {
  bool &is_in_twin = ptxrt::cpu::calling_thread::get().has_own_default_stream;
  is_in_twin = true;
  const cu::result status = entry_point(arguments...);
  is_in_twin = false;
  return status;
}

template <auto entry_point> constexpr decltype(entry_point) twin_of = twin<entry_point>;

} // namespace

// An indirect function gives a template's instance a name in C, whatever its parameters.
#define PTXRT_EXPORT(symbol, suffix)                                                               \
  extern "C" decltype(&(symbol)) ptxrt_find_##symbol() { return twin_of<symbol>; }                 \
  extern "C" [[gnu::ifunc("ptxrt_find_" #symbol),                                                  \
               gnu::visibility("default")]] decltype(symbol) symbol##suffix;
PTXRT_TWINS(PTXRT_EXPORT)
#undef PTXRT_EXPORT

void *ptxrt::cpu::per_thread_twin(std::string_view symbol) {
#define PTXRT_ROW(name, suffix)                                                                    \
  std::pair(std::string_view(#name), reinterpret_cast<void *>(twin_of<name>)),
  for (const auto &[name, function] : {PTXRT_TWINS(PTXRT_ROW)}) {
    if (name == symbol) {
      return function;
    }
  }
#undef PTXRT_ROW
  return nullptr;
}
