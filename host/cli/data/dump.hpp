// Prints or saves buffers and variables after the kernels have run.
#pragma once

#include "cli/data/argument.hpp"
#include "loader/module.hpp"

#include <filesystem>

namespace ptxrt::cli {

/// One --dump: `N`, `N.M` for a buffer in a struct, or `SYMBOL`; then `:TYPE`; then `=PATH`.
class dump {
public:
  /// Checks all that it can before the run. The arguments must be on the device.
  dump(std::string_view spec, const std::vector<argument> &arguments, const loader::module &loaded,
       const program_types &types);

  /// Whether it goes to a file, and not to stdout.
  bool is_saved() const;
  bool replaces(const dump &other) const;

  const std::filesystem::path &path() const { return path_; }

  void write() const;

private:
  void read_as(const scalar_type &type);
  void take_type(const typed_name &variable, std::string_view name);

  loader::device_span memory_;
  const scalar_type *type_ = nullptr;
  std::vector<uint64_t> shape_;
  std::filesystem::path path_;
};

/// Call it before the kernels. If a dump goes to a file, the run then goes on when stdout fails.
void expect_dumps(const std::vector<dump> &dumps);
/// Saves each file that can be saved, and prints the other dumps if all could.
void write_dumps(const std::vector<dump> &dumps);

} // namespace ptxrt::cli
