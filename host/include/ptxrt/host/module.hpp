// `module`: PTX from any compiler, compiled for a device and attached to its ring and heap.
#pragma once

#include <ptxrt/host/kernel.hpp>

namespace ptxrt {
namespace detail {
struct module_state;
} // namespace detail

/// Copies of this object refer to the same module.
class PTXRT_API module {
public:
  /// `ptx` may also be all the bytes of a fat binary that holds PTX. `name` is for messages.
  explicit module(const device &owner, std::string_view ptx, std::string name = "the PTX");
  /// Takes the build for the newest architecture that the device can run. `ptxrt_add_kernels` with
  /// EMBED makes such a list.
  explicit module(const device &owner, std::span<const char *const> builds,
                  const std::string &name = "the PTX");

  static module from_file(const device &owner, const std::filesystem::path &path);

  /// `name` is a symbol, or a C++ name such as `image::blur` or `reduce<int, 256>`.
  kernel find_kernel(std::string_view name) const;

  /// A `__device__` or `__constant__` variable, by its symbol or its C++ name.
  template <class T> buffer<T> find_variable(std::string_view name) const {
    return buffer<T>(variable_memory(name, sizeof(T)));
  }

private:
  friend detail::access;
  detail::device_memory variable_memory(std::string_view name, size_t item_size) const;

  std::shared_ptr<const detail::module_state> state_;
};

} // namespace ptxrt
