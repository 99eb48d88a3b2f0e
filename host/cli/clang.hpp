#pragma once

#include "cli/installation.hpp"
#include "cli/process.hpp"

#include <vector>

namespace ptxrt::cli {

/// One call of clang. A PTX version is ten times the major, plus the minor.
class clang_command {
public:
  void add(const std::vector<std::string> &more);

  /// For CUDA source: the toolkit's headers if there is one, and our prelude.
  void target_cuda(const std::optional<toolkit> &kit, uint32_t ptx_version);
  /// For C and LLVM IR.
  void target_nvptx(const std::string &architecture, uint32_t ptx_version);
  void read_c();
  void read_ir();
  /// Before the optimiser runs, which must see that barriers converge and what malloc really does.
  void link(const std::filesystem::path &bitcode);
  void link_runtime(bool driver_runtime);

  const std::vector<std::string> &flags() const { return flags_; }

  process_call call(std::string input = {}) const;

private:
  std::vector<std::string> flags_;
};

/// clang's diagnostics, without what no flag turns off and no user needs.
std::string without_noise(const std::string &diagnostics);

} // namespace ptxrt::cli
