#include "cpu/driver/library.hpp"

#include "cpu/driver/image.hpp"
#include "cpu/driver/platform.hpp"

namespace ptxrt::cpu {
namespace {

struct library_tables {
  handle_table<cu::library, library> libraries;
  handle_table<cu::kernel, library_kernel> kernels;
};

/// Never destroyed: a program may exit while a kernel uses a managed variable.
library_tables &loaded_libraries() {
  static auto *const only = new library_tables;
  return *only;
}

bool has_set(const kernel &code, unsigned attribute) {
  return (code.attributes_set >> attribute & 1) != 0;
}

} // namespace

library::library(std::string_view text)
    : original_(compile_image(memory_, platform::get().mode(), text)) {}

cu::library library::load(std::string_view text) {
  const auto loaded = std::make_shared<library>(text);
  loaded->handle_ = loaded_libraries().libraries.add(loaded);
  for (const ptx::function *each : loaded->original_->outline().kernels()) {
    loaded->kernels_[each->name] = loaded_libraries().kernels.add(std::make_shared<library_kernel>(
        library_kernel{loaded->handle_, loaded, *loaded->original_->find_kernel(each->name)}));
  }
  return loaded->handle_;
}

void library::unload(cu::library handle) {
  const std::shared_ptr<library> unloaded = loaded_libraries().libraries.remove(handle);
  loaded_libraries().kernels.remove_if(
      [&](const library_kernel &each) { return each.owner == unloaded; });
  for (const std::shared_ptr<context> &user : platform::get().contexts()) {
    if (const cu::module copy = unloaded->loaded_in(*user)) {
      user->remove_module(copy);
      const std::scoped_lock lock(user->mutex);
      user->libraries.erase(handle);
    }
  }
}

std::shared_ptr<library> library::at(cu::library handle) {
  return loaded_libraries().libraries.at(handle);
}

cu::module library::loaded_in(context &user) const {
  const std::scoped_lock lock(user.mutex);
  const auto found = user.libraries.find(handle_);
  return found == user.libraries.end() ? nullptr : found->second;
}

cu::module library::module_in(context &user) {
  const std::scoped_lock lock(mutex_);
  if (const cu::module known = loaded_in(user)) {
    return known;
  }
  const std::shared_ptr<module> copy =
      compile_image(user.memory, user.mode, original_->outline().source(), original_.get());
  pass_on_attributes(user, *copy);
  const cu::module added = user.add_module(copy);
  const std::scoped_lock user_lock(user.mutex);
  return user.libraries[handle_] = added;
}

cu::kernel library::kernel_named(std::string_view name) const {
  const auto found = kernels_.find(name);
  require(found != kernels_.end(), cu::result::not_found);
  return found->second;
}

kernel library::attributes_on(int device, const kernel &code) {
  const std::scoped_lock lock(mutex_);
  const auto found = configured_.find({device, &code});
  return found == configured_.end() ? code : found->second;
}

void library::configure(int device, const kernel &code,
                        const std::function<void(kernel &)> &change) {
  const std::scoped_lock lock(mutex_);
  change(configured_.try_emplace({device, &code}, code).first->second);
  for (const std::shared_ptr<context> &user : platform::get().contexts()) {
    if (const std::shared_ptr<module> copy = user->modules.find(loaded_in(*user))) {
      pass_on_attributes(*user, *copy);
    }
  }
}

void library::pass_on_attributes(context &user, module &copy) const {
  const std::scoped_lock lock(user.mutex);
  for (const auto &[key, from] : configured_) {
    if (key.first != user.device) {
      continue;
    }
    kernel &to = *copy.find_kernel(from.source->name);
    if (!has_set(to, static_cast<unsigned>(cu::function_attribute::max_dynamic_shared))) {
      to.max_dynamic_shared = from.max_dynamic_shared;
    }
    if (!has_set(to, cu::function_carveout)) {
      to.carveout = from.carveout;
    }
  }
}

std::shared_ptr<library_kernel> library_kernel::at(cu::kernel handle) {
  return loaded_libraries().kernels.at(handle);
}

std::shared_ptr<kernel> library_kernel::function_in(context &user) const {
  const std::shared_ptr<module> copy = user.modules.at(owner->module_in(user));
  return {copy, copy->find_kernel(original.source->name)};
}

std::shared_ptr<kernel> find_function(context &current, cu::function handle) {
  std::shared_ptr<kernel> found = current.kernels.find(handle);
  return found ? found
               : library_kernel::at(reinterpret_cast<cu::kernel>(handle))->function_in(current);
}

} // namespace ptxrt::cpu
