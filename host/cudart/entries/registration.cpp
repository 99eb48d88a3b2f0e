// What a compiler's start-up code calls to register a unit's device code. It passes more arguments
// than are declared here, which the calling convention allows.
#include "cudart/entries/entry.hpp"

using namespace ptxrt::cudart;

PTXRT_CUDART_API image *__cudaRegisterFatBinary(const void *wrapper) {
  return &registry::get().add_image(wrapper);
}

PTXRT_CUDART_API void __cudaRegisterFatBinaryEnd(image * /*owner*/) {}

PTXRT_CUDART_API void __cudaUnregisterFatBinary(image *owner) {
  entry([&] { unregister(*owner); });
}

PTXRT_CUDART_API void __cudaRegisterFunction(image *owner, const void *host_function,
                                             const char * /*unused*/, const char *name) {
  registry::get().add_symbol(host_function, {owner, name, symbol_kind::kernel});
}

PTXRT_CUDART_API void __cudaRegisterVar(image *owner, const void *shadow, const char * /*unused*/,
                                        const char *name) {
  registry::get().add_symbol(shadow, {owner, name, symbol_kind::variable});
}

PTXRT_CUDART_API void __cudaRegisterManagedVar(image *owner, void **pointer,
                                               const char * /*unused*/, const char *name) {
  registry::get().add_managed(*owner, {pointer, name});
}

/// Host code calls this before it uses a managed variable, until the result is true.
PTXRT_CUDART_API char __cudaInitModule(image *owner) {
  const cudaError_t result = entry([&] {
    // It may run in a host function, where the variables work but driver calls do not.
    std::unique_lock lock(owner->managed_mutex);
    if (owner->managed_home == nullptr) {
      lock.unlock();
      current_context().load(*owner);
    }
  });
  return result == cudaSuccess ? 1 : 0;
}
