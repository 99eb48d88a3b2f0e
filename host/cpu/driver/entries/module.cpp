// Entry points for modules.
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/image.hpp"
#include "cpu/driver/jit_options.hpp"

using namespace ptxrt::cpu;

namespace {

cu::module load(context &current, const void *image) {
  std::shared_ptr<module> loaded = compile_image(current, text_of(image));
  if (loaded->uses_driver_heap()) {
    current.runtime.fix_heap_limit();
  }
  return current.modules.add(std::move(loaded));
}

} // namespace

cu::result cuModuleLoadDataEx(cu::module *handle, const void *image, unsigned option_count,
                              cu::jit_option *options, void **values) {
  return entry([&](context &current) {
    require(handle != nullptr);
    jit_options(jit_options::use::load, option_count, options, values).run([&] {
      *handle = load(current, image);
    });
  });
}

cu::result cuModuleLoadData(cu::module *handle, const void *image) {
  return cuModuleLoadDataEx(handle, image, 0, nullptr, nullptr);
}

cu::result cuModuleLoad(cu::module *handle, const char *path) {
  return entry([&](context &current) {
    require(handle != nullptr);
    *handle = load(current, read_image(path).c_str());
  });
}

/// All of a module is checked, and its memory is taken, when it loads.
cu::result cuModuleGetLoadingMode(cu::loading_mode *mode) {
  return entry([&] { out(mode) = cu::loading_mode{cu::eager_loading}; });
}

cu::result cuModuleUnload(cu::module handle) {
  return entry([&](context &current) {
    current.modules.at(handle);
    current.synchronize();
    const std::shared_ptr<module> unloaded = current.modules.remove(handle);
    current.kernels.remove_if([&](const kernel &each) { return each.owner == unloaded.get(); });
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
