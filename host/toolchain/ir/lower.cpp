#include "toolchain/ir/lower.hpp"

#include "toolchain/ir/aliases.hpp"
#include "toolchain/ir/arithmetic.hpp"
#include "toolchain/ir/constructors.hpp"
#include "toolchain/ir/maths.hpp"

namespace ptxrt::toolchain::ir {

std::string lower(std::string_view text, const lowering_options &options) {
  module code(text);
  if (!options.is_partial) {
    lower_aliases(code);
  }
  if (options.uses_libdevice) {
    redirect_to_libdevice(code);
  }
  lower_arithmetic(code, options);
  // This comes last, as the steps above may add a constructor.
  if (options.llvm < own_llvm && !options.is_partial) {
    lower_constructors(code);
  }
  return code.text();
}

} // namespace ptxrt::toolchain::ir
