// Entry points for libraries. Those that describe their kernels are in function.cpp.
#include "cpu/driver/library.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/image.hpp"
#include "cpu/driver/jit_options.hpp"

using namespace ptxrt;
using namespace ptxrt::cpu;

namespace {

/// A library always copies its image, so the promise to keep that changes nothing.
void check_library_options(const cu::library_option *keys, unsigned count) {
  require(count == 0 || keys != nullptr);
  for (const cu::library_option key : std::span(keys, count)) {
    require(key <= cu::library_option{cu::library_keeps_image});
    require(key == cu::library_option{cu::library_keeps_image}, cu::result::not_supported);
  }
}

void return_variable(const module &owner, const char *name, bool must_be_managed,
                     cu::address *address, size_t *size) {
  require(address != nullptr || size != nullptr);
  const auto found = owner.data().find(&out(name));
  if (!found || (must_be_managed && !found->is_managed)) {
    throw failure{cu::result::not_found};
  }
  set_optional(address, found->address);
  set_optional(size, found->size);
}

template <class ReadPtx>
cu::result load_library(cu::library *handle, cu::jit_option *jit_keys, void **jit_values,
                        unsigned jit_count, cu::library_option *keys, unsigned count,
                        ReadPtx read_ptx) {
  return entry([&] {
    require(handle != nullptr);
    check_library_options(keys, count);
    jit_options(jit_options::use::load, jit_count, jit_keys, jit_values).run([&] {
      *handle = library::load(read_ptx());
    });
  });
}

} // namespace

cu::result cuLibraryLoadData(cu::library *handle, const void *image, cu::jit_option *jit_keys,
                             void **jit_values, unsigned jit_count, cu::library_option *keys,
                             void ** /*values*/, unsigned count) {
  return load_library(handle, jit_keys, jit_values, jit_count, keys, count,
                      [&] { return ptx_of(image); });
}

cu::result cuLibraryLoadFromFile(cu::library *handle, const char *path, cu::jit_option *jit_keys,
                                 void **jit_values, unsigned jit_count, cu::library_option *keys,
                                 void ** /*values*/, unsigned count) {
  return load_library(handle, jit_keys, jit_values, jit_count, keys, count,
                      [&] { return ptx_of_file(path); });
}

cu::result cuLibraryUnload(cu::library handle) {
  return entry([&] { library::unload(handle); });
}

cu::result cuLibraryGetKernel(cu::kernel *handle, cu::library owner, const char *name) {
  return entry([&] { out(handle) = library::at(owner)->kernel_named(&out(name)); });
}

cu::result cuLibraryGetKernelCount(unsigned *count, cu::library owner) {
  return entry([&] { out(count) = library::at(owner)->original().outline().kernels().size(); });
}

cu::result cuLibraryEnumerateKernels(cu::kernel *handles, unsigned capacity, cu::library owner) {
  return entry([&] {
    const std::shared_ptr<library> loaded = library::at(owner);
    const auto kernels = loaded->original().outline().kernels();
    require(handles != nullptr);
    for (size_t at = 0; at < std::min<size_t>(capacity, kernels.size()); ++at) {
      handles[at] = loaded->kernel_named(kernels[at]->name);
    }
  });
}

cu::result cuLibraryGetModule(cu::module *handle, cu::library owner) {
  return entry([&](context &current) { out(handle) = library::at(owner)->module_in(current); });
}

cu::result cuLibraryGetGlobal(cu::address *address, size_t *size, cu::library owner,
                              const char *name) {
  return entry([&](context &current) {
    return_variable(*current.modules.at(library::at(owner)->module_in(current)), name, false,
                    address, size);
  });
}

cu::result cuLibraryGetManaged(cu::address *address, size_t *size, cu::library owner,
                               const char *name) {
  return entry([&] { return_variable(library::at(owner)->original(), name, true, address, size); });
}

cu::result cuKernelGetFunction(cu::function *function, cu::kernel handle) {
  return entry([&](context &current) {
    out(function) = current.kernels.add_once(library_kernel::at(handle)->function_in(current));
  });
}

cu::result cuKernelGetLibrary(cu::library *owner, cu::kernel handle) {
  return entry([&] { out(owner) = library_kernel::at(handle)->owner_handle; });
}
