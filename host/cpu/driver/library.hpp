// A library: code that belongs to no context.
//
// It is compiled once as it loads, into memory of its own. That original never runs. It reports bad
// PTX, answers questions that name no context, and owns the managed variables. Each context gets a
// module of the same code when it first uses the library.
#pragma once

#include "cpu/driver/context.hpp"

namespace ptxrt::cpu {

class library {
public:
  /// Throws a `failure` for bad PTX.
  static cu::library load(std::string_view text);
  static void unload(cu::library handle);
  static std::shared_ptr<library> at(cu::library handle);

  explicit library(std::string_view text);

  const module &original() const { return *original_; }
  cu::module module_in(context &user);
  /// Throws if there is no such kernel.
  cu::kernel kernel_named(std::string_view name) const;

  /// A kernel of the original, with the attributes that have been set for a device.
  kernel attributes_on(int device, const kernel &code);
  /// Changes them. The device's functions follow, but for what cuFuncSetAttribute has set.
  void configure(int device, const kernel &code, const std::function<void(kernel &)> &change);

private:
  /// Null until the context has used the library.
  cu::module loaded_in(context &user) const;
  void pass_on_attributes(context &user, module &copy) const;

  cu::library handle_ = nullptr;
  std::atomic<size_t> bytes_in_use_ = 0;
  address_space memory_{bytes_in_use_, nullptr};
  std::shared_ptr<module> original_;
  std::map<std::string_view, cu::kernel> kernels_;
  std::mutex mutex_; ///< Taken before a context's.
  std::map<std::pair<int, const kernel *>, kernel> configured_;
};

/// What a CUkernel stands for.
struct library_kernel {
  static std::shared_ptr<library_kernel> at(cu::kernel handle);

  std::shared_ptr<kernel> function_in(context &user) const;

  cu::library owner_handle;
  std::shared_ptr<library> owner;
  const kernel &original;
};

/// For the entry points that take a CUkernel in place of a CUfunction.
std::shared_ptr<kernel> find_function(context &current, cu::function handle);

} // namespace ptxrt::cpu
