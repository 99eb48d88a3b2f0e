// Entry points that link PTX. The result is PTX too, where NVIDIA's is a cubin.
#include "ptx/link.hpp"
#include "cpu/abi/services.hpp"
#include "cpu/driver/entries/entry.hpp"
#include "cpu/driver/image.hpp"
#include "cpu/driver/jit_options.hpp"

using namespace ptxrt;
using namespace ptxrt::cpu;

namespace {

struct link_state {
  link_state(std::weak_ptr<context> owner, jit_options options)
      : owner(std::move(owner)), options(std::move(options)) {}

  const std::weak_ptr<context> owner;
  std::mutex mutex;
  jit_options options;
  std::vector<ptx::link_input> inputs;
  std::list<std::string> images; ///< Each lasts as long as the state.
};

handle_table<cu::link_state, link_state> &states() {
  static auto *const all = new handle_table<cu::link_state, link_state>;
  return *all;
}

bool is_system_call(std::string_view name) { return services::find_system_call(name) != nullptr; }

/// Runs a step of a link, in the context that made it, whichever is current.
cu::result link_entry(cu::link_state handle,
                      const std::function<void(link_state &, context &)> &step) {
  return entry([&] {
    const std::shared_ptr<link_state> state = states().at(handle);
    const std::shared_ptr<context> owner = state->owner.lock();
    require(owner != nullptr, cu::result::invalid_handle);
    const std::scoped_lock lock(state->mutex);
    state->options.run([&] { step(*state, *owner); });
  });
}

void check_input(cu::input_type type, unsigned count, cu::jit_option *keys, void **values) {
  require(static_cast<unsigned>(type) <= cu::last_input_type);
  const jit_options checked(jit_options::use::link_input, count, keys, values);
  require(static_cast<unsigned>(type) == cu::ptx_input ||
              static_cast<unsigned>(type) == cu::fat_binary_input,
          cu::result::no_binary_for_gpu);
}

/// A driver compiles each input at once, and for its own `.version` and `.target`.
void add_input(link_state &state, context &owner, std::string name, std::string_view text) {
  try {
    ptx::outline code{std::string(text)};
    compile_image(owner.memory, owner.mode, ptx::with_stubs(code, is_system_call));
    state.inputs.push_back({std::move(name), std::move(code)});
  } catch (const ptx::error &problem) {
    throw failure{cu::result::invalid_ptx, fmt::format("{}: PTX {}", name, problem.what())};
  } catch (failure &failed) {
    failed.detail = failed.detail.empty() ? "" : fmt::format("{}: {}", name, failed.detail);
    throw;
  }
}

} // namespace

cu::result cuLinkCreate_v2(unsigned count, cu::jit_option *keys, void **values,
                           cu::link_state *handle) {
  return entry([&](context &current) {
    require(handle != nullptr);
    states().remove_if([](const link_state &each) { return each.owner.expired(); });
    *handle = states().add(std::make_shared<link_state>(
        find_context(current.handle), jit_options(jit_options::use::link, count, keys, values)));
  });
}

cu::result cuLinkAddData_v2(cu::link_state handle, cu::input_type type, void *data, size_t size,
                            const char *name, unsigned count, cu::jit_option *keys, void **values) {
  return link_entry(handle, [&](link_state &state, context &owner) {
    check_input(type, count, keys, values);
    add_input(state, owner,
              name != nullptr && *name != '\0' ? name
                                               : fmt::format("input {}", state.inputs.size() + 1),
              ptx_of(data, size));
  });
}

cu::result cuLinkAddFile_v2(cu::link_state handle, cu::input_type type, const char *path,
                            unsigned count, cu::jit_option *keys, void **values) {
  return link_entry(handle, [&](link_state &state, context &owner) {
    check_input(type, count, keys, values);
    const std::string text = ptx_of_file(path);
    add_input(state, owner, path, text);
  });
}

cu::result cuLinkComplete(cu::link_state handle, void **image, size_t *size) {
  return link_entry(handle, [&](link_state &state, context &) {
    require(image != nullptr);
    if (state.inputs.empty()) {
      throw failure{cu::result::unknown, "there is no input to link"};
    }
    try {
      state.images.push_back(ptx::link(state.inputs, is_system_call));
    } catch (const ptx::link_error &problem) {
      throw failure{cu::result::unknown, problem.what()};
    }
    *image = state.images.back().data();
    set_optional(size, state.images.back().size() + 1);
  });
}

cu::result cuLinkDestroy(cu::link_state handle) {
  return entry(
      [&] { require(!states().remove(handle)->owner.expired(), cu::result::invalid_handle); });
}

cu::result cuLinkCreate(unsigned count, cu::jit_option *keys, void **values,
                        cu::link_state *handle) {
  return cuLinkCreate_v2(count, keys, values, handle);
}

cu::result cuLinkAddData(cu::link_state handle, cu::input_type type, void *data, size_t size,
                         const char *name, unsigned count, cu::jit_option *keys, void **values) {
  return cuLinkAddData_v2(handle, type, data, size, name, count, keys, values);
}

cu::result cuLinkAddFile(cu::link_state handle, cu::input_type type, const char *path,
                         unsigned count, cu::jit_option *keys, void **values) {
  return cuLinkAddFile_v2(handle, type, path, count, keys, values);
}
