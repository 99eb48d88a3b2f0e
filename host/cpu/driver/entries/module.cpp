// Entry points for modules.
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/image.hpp"
#include "cpu/driver/jit_options.hpp"

#include <algorithm>

using namespace ptxrt::cpu;

namespace {

cu::module load(context &current, std::string_view ptx) {
  return current.add_module(compile_image(current.memory, current.mode, ptx));
}

bool belongs_to_library(context &current, cu::module handle) {
  const std::scoped_lock lock(current.mutex);
  return std::ranges::any_of(current.libraries,
                             [&](const auto &each) { return each.second == handle; });
}

} // namespace

cu::result cuModuleLoadDataEx(cu::module *handle, const void *image, unsigned option_count,
                              cu::jit_option *options, void **values) {
  return entry([&](context &current) {
    require(handle != nullptr);
    jit_options(jit_options::use::load, option_count, options, values).run([&] {
      *handle = load(current, ptx_of(image));
    });
  });
}

cu::result cuModuleLoadData(cu::module *handle, const void *image) {
  return cuModuleLoadDataEx(handle, image, 0, nullptr, nullptr);
}

cu::result cuModuleLoadFatBinary(cu::module *handle, const void *image) {
  return cuModuleLoadData(handle, image);
}

cu::result cuModuleLoad(cu::module *handle, const char *path) {
  return entry([&](context &current) {
    require(handle != nullptr);
    *handle = load(current, ptx_of_file(path));
  });
}

/// All of a module is checked, and its memory is taken, when it loads.
cu::result cuModuleGetLoadingMode(cu::loading_mode *mode) {
  return entry([&] { out(mode) = cu::loading_mode{cu::eager_loading}; });
}

cu::result cuModuleUnload(cu::module handle) {
  return entry([&](context &current) {
    current.modules.at(handle);
    if (belongs_to_library(current, handle)) {
      throw failure{cu::result::not_permitted, "a library's module is unloaded by cuLibraryUnload"};
    }
    current.synchronize();
    current.remove_module(handle);
  });
}

cu::result cuModuleGetFunction(cu::function *handle, cu::module owner, const char *name) {
  return entry([&](context &current) {
    const std::shared_ptr<module> loaded = current.modules.at(owner);
    kernel *found = loaded->find_kernel(&out(name));
    require(found != nullptr, cu::result::not_found);
    out(handle) = current.kernels.add_once({loaded, found});
  });
}

cu::result cuModuleGetFunctionCount(unsigned *count, cu::module owner) {
  return entry([&](context &current) {
    out(count) = current.modules.at(owner)->outline().kernels().size();
  });
}

cu::result cuModuleEnumerateFunctions(cu::function *handles, unsigned capacity, cu::module owner) {
  return entry([&](context &current) {
    const std::shared_ptr<module> loaded = current.modules.at(owner);
    const auto kernels = loaded->outline().kernels();
    require(handles != nullptr);
    for (size_t at = 0; at < std::min<size_t>(capacity, kernels.size()); ++at) {
      handles[at] = current.kernels.add_once({loaded, loaded->find_kernel(kernels[at]->name)});
    }
  });
}

cu::result cuModuleGetGlobal_v2(cu::address *address, size_t *size, cu::module owner,
                                const char *name) {
  return entry([&](context &current) {
    const auto found = current.modules.at(owner)->data().find(&out(name));
    require(found.has_value(), cu::result::not_found);
    require(address != nullptr || size != nullptr);
    set_optional(address, found->address);
    set_optional(size, found->size);
  });
}
