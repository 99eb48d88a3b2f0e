#include "api/device_state.hpp"
#include "loader/program/image.hpp"
#include "target_rank.hpp"

#include <fstream>
#include <sstream>

namespace ptxrt {
namespace {

using detail::access;

/// The build for the newest architecture that the device runs, or else one that fails to load.
loader::program choose_build(const device &owner, std::span<const char *const> builds,
                             const std::string &name) {
  std::optional<loader::program> best;
  int64_t best_rank = INT64_MIN;
  for (const char *const text : builds) {
    loader::program code =
        loader::image_at(name, text == nullptr ? "" : text, owner.architecture());
    const ptx::outline &header = code.outline();
    const int64_t rank =
        target_rank(header.architecture, header.target.back(), owner.architecture());
    if (rank > best_rank) {
      best.emplace(std::move(code));
      best_rank = rank;
    }
  }
  if (!best) {
    throw loader::error("cannot load {}: the list of builds is empty", name);
  }
  return std::move(*best);
}

std::shared_ptr<const detail::module_state> load(const device &owner, loader::program code) {
  const std::shared_ptr<detail::device_state> &state = access::state(owner);
  return state->use([&] {
    auto loaded = detail::make_shared_or_leak<const detail::module_state>(
        state, state->running.load(std::move(code)));
    state->running.start(loaded->value);
    return loaded;
  });
}

} // namespace

module::module(const device &owner, std::string_view ptx, std::string name) {
  state_ = load(owner, loader::read_image(std::move(name), std::string(ptx), owner.architecture()));
}

module::module(const device &owner, std::span<const char *const> builds, const std::string &name) {
  state_ = load(owner, choose_build(owner, builds, name));
}

ptxrt::module module::from_file(const device &owner, const std::filesystem::path &path) {
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  std::ostringstream text;
  // An empty file also fails to copy, but sets no errno.
  if (!(text << file.rdbuf()) && errno != 0) {
    throw loader::error("cannot read {}: {}", path.string(),
                        std::generic_category().message(errno));
  }
  return ptxrt::module(owner, text.view(), path.string());
}

kernel module::find_kernel(std::string_view name) const {
  const detail::module_state &self = *access::state(*this);
  const loader::symbol_names symbols;
  const ptx::function &signature = symbols.select_kernel(self.value.code(), name);
  return access::make_kernel({state_, self.device->use([&] {
                                return self.value.find_kernel(signature,
                                                              symbols.short_name(signature.name));
                              })});
}

detail::device_memory module::variable_memory(std::string_view name, size_t item_size) const {
  const detail::module_state &self = *access::state(*this);
  const ptx::declaration &declared =
      loader::symbol_names().select_variable(self.value.code(), name);
  if (declared.size() % item_size != 0) {
    throw loader::error("variable '{}' has {} bytes, which are no whole number of {}-byte items",
                        name, declared.size(), item_size);
  }
  detail::device_state &device = *self.device;
  return access::make_memory({state_, &device},
                             device.use([&] { return self.value.find_variable(declared.name); }));
}

} // namespace ptxrt
