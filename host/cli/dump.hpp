#pragma once

#include "cli/argument.hpp"
#include "cli/loader.hpp"
#include "loader/module.hpp"

#include <filesystem>

namespace ptxrt::cli {

/// One --dump: `N`, `N.M` for a buffer in a struct, or `SYMBOL`; then `:TYPE`; then `=PATH`.
class dump {
public:
  /// Checks all that it can before the run. The arguments must be on the device.
  dump(std::string_view spec, const std::vector<argument> &arguments, const module &loaded,
       const program_types &types);

  /// Whether it goes to a file, and not to stdout.
  bool is_saved() const;
  bool replaces(const dump &other) const;

  const std::filesystem::path &path() const { return path_; }

  void deliver() const;

private:
  void read_as(const element &type);
  void take_type(const typed_name &variable, std::string_view name);

  device_span memory_;
  const element *type_ = nullptr;
  std::vector<uint64_t> shape_;
  std::filesystem::path path_;
};

/// Comes before the kernels. If a file is due, the run goes on when its text cannot be written.
void announce(const std::vector<dump> &dumps);
/// Saves each file that can be saved, and prints the other dumps if all could.
void deliver(const std::vector<dump> &dumps);

} // namespace ptxrt::cli
