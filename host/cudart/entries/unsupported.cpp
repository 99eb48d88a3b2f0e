// The rest of the runtime API, so that a program links whatever it mentions.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

namespace {

cudaError_t refuse(std::string_view name, std::atomic_flag &has_reported) {
  return entry([&] {
    if (!has_reported.test_and_set()) {
      // The program's source has the name without the suffix of a per-thread form.
      report_problem(std::runtime_error(fmt::format("{} is not supported by ptxrt's CUDA runtime",
                                                    name.substr(0, name.rfind("_pt")))));
    }
    throw api_error{cudaErrorNotSupported};
  });
}

} // namespace

// The caller cleans up the arguments, so none need be declared.
#define PTXRT_UNSUPPORTED(name)                                                                    \
  PTXRT_CUDART_API cudaError_t name() {                                                            \
    static std::atomic_flag has_reported;                                                          \
    return refuse(#name, has_reported);                                                            \
  }
#include "cudart/entries/unsupported.def"
#undef PTXRT_UNSUPPORTED

/// cudaChannelFormatDesc.
struct channel_format {
  int x, y, z, w, kind;
};

/// Only textures have a use for the result, but this function has no way to fail.
PTXRT_CUDART_API channel_format cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
  return {x, y, z, w, kind};
}
