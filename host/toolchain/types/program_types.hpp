// The types of a module's kernels and variables, from debug information, IR or mangled names.
#pragma once

#include "ptx/outline.hpp"
#include "toolchain/types/source_type.hpp"

#include <map>

namespace ptxrt::toolchain {

/// A parameter or a variable.
struct typed_name {
  std::string name; ///< Empty if the source gives none.
  type_ref type;
};

class program_types {
public:
  /// If a symbol is added twice, lookups take the first entry whose sizes match the PTX.
  void add_kernel(std::string_view symbol, std::vector<typed_name> parameters);
  void add_variable(std::string_view symbol, type_ref type);

  /// One for each parameter. Without types from a compiler, a mangled name still gives the pointers
  /// to built-in types.
  std::vector<typed_name> parameters_of(const ptx::function &kernel) const;
  /// Null unless a compiler gave the types.
  const std::vector<typed_name> *find(const ptx::function &kernel) const;
  /// Whether a compiler gave the parameters' types, and what their pointers point at.
  bool describes(const ptx::function &kernel) const;
  typed_name variable(const ptx::declaration &declared) const;

private:
  std::multimap<std::string, std::vector<typed_name>> kernels_;
  std::multimap<std::string, type_ref> variables_;
};

/// For example, "i32, pointer to f32". Without the source's types, it uses PTX's.
std::string describe_parameters(const ptx::function &kernel, const program_types &types);

/// From IR as LLVM prints it: by its debug information, or else by IR's own types.
program_types read_ir_types(std::string_view text);
/// From the DWARF sections, if the PTX has any that can be read.
program_types read_dwarf_types(const ptx::outline &module);

} // namespace ptxrt::toolchain
