#include "loader/driver/driver.hpp"

#include "end_of_run.hpp"

#include <dlfcn.h>

namespace ptxrt::loader {
namespace {

template <class Function> void resolve(Function &pointer, void *library, const char *symbol) {
  pointer = reinterpret_cast<Function>(dlsym(library, symbol));
  if (pointer == nullptr) {
    throw error(PTXRT_ERROR_DRIVER, "the CUDA driver lacks {}; update it", symbol);
  }
}

} // namespace

driver::driver(const std::string &library)
    : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr) {
    throw error(PTXRT_ERROR_DRIVER, "{}", dlerror());
  }
#define PTXRT_RESOLVE(symbol, ...) resolve(symbol, library_, #symbol);
  PTXRT_DRIVER_FUNCTIONS(PTXRT_RESOLVE)
#undef PTXRT_RESOLVE

  const cu::result status = cuInit(0);
  if (status == cu::result::stub_library) {
    throw error(PTXRT_ERROR_DRIVER, "{} is the toolkit's stub, not a driver", library);
  }
  check(status, "start the CUDA driver");
}

void *driver::find(const char *symbol) const { return dlsym(library_, symbol); }

bool driver::end_run(bool is_stopping) const {
  auto *const end = reinterpret_cast<end_of_run_function *>(find(end_of_run_symbol));
  return end != nullptr && end(is_stopping);
}

void driver::fail(cu::result status, std::string_view action) const {
  // The constructor has called cuInit, so this result has no other known cause.
  if (status == cu::result::not_initialized) {
    throw forked_error(PTXRT_ERROR_DRIVER,
                       "cannot {}: {}; CUDA does not work in the child of a fork whose parent has "
                       "used it, so fork earlier or start a new program",
                       action, describe(status));
  }
  throw error(PTXRT_ERROR_DRIVER, "cannot {}: {}", action, describe(status));
}

std::string driver::describe(cu::result status) const {
  const char *name = nullptr;
  const char *text = nullptr;
  if (cuGetErrorName(status, &name) != cu::result::success ||
      cuGetErrorString(status, &text) != cu::result::success) {
    return fmt::format("driver error {}", static_cast<int>(status));
  }
  return fmt::format("{} ({}, {})", text, name, static_cast<int>(status));
}

} // namespace ptxrt::loader
