#include "toolchain/ir/lower.hpp"

#include "toolchain/ir/aliases.hpp"
#include "toolchain/ir/arithmetic.hpp"
#include "toolchain/ir/constructors.hpp"
#include "toolchain/ir/cycles.hpp"
#include "toolchain/ir/globals.hpp"
#include "toolchain/ir/maths.hpp"
#include "toolchain/ir/signatures.hpp"
#include "toolchain/ir/variadics.hpp"

#include <algorithm>

namespace ptxrt::toolchain::ir {
namespace {

/// `ptx_device` is the default convention under another name. But the optimiser deletes a call
/// whose convention is not its callee's, and the library has the default.
void use_default_convention(module &code) {
  const auto edit = [](std::string &line) {
    if (line.find(" ptx_device ") != std::string::npos) {
      line = without_keyword(line, "ptx_device");
    }
  };
  for (entity &each : code.entities()) {
    edit(each.head);
    std::ranges::for_each(each.body, edit);
  }
}

/// The back end writes a lone 16-bit float's initial value as a double, which is other bits.
void initialize_narrow_floats_as_integers(module &code) {
  for (entity &each : code.entities()) {
    for (const std::string_view value :
         {" global half 0xH", " constant half 0xH", " global bfloat 0xR", " constant bfloat 0xR"}) {
      const size_t at =
          each.is == entity::kind::variable ? each.head.find(value) : std::string::npos;
      // Not if it is within a string.
      if (at < each.head.find('"', each.name.size() + 1)) {
        const size_t keyword = value.find(' ', 1);
        each.head.replace(at + keyword, value.size() - keyword, " i16 u0x");
      }
    }
  }
}

} // namespace

std::string lower(std::string_view text, const lowering_options &options) {
  module code(text);
  if (!options.is_partial) {
    lower_aliases(code);
    resolve_weak_references(code);
    respell_exported_names(code);
    wrap_odd_integers(code);
    lower_empty_values(code);
    adapt_library_calls(code);
    break_initializer_cycles(code);
  }
  if (options.uses_libdevice) {
    redirect_to_libdevice(code);
  }
  use_default_convention(code);
  initialize_narrow_floats_as_integers(code);
  if (!options.is_partial && options.llvm < llvm_with_variadics) {
    expand_variadics(code);
  }
  // In a function that is optimised for size, LLVM 16 calls memset and memcpy, and then crashes.
  if (options.llvm < 19) {
    code.drop_attribute("minsize");
    code.drop_attribute("optsize");
  }
  lower_arithmetic(code, options);
  // This comes last, as the steps above may add a constructor.
  if (options.llvm < own_llvm && !options.is_partial) {
    lower_constructors(code);
  }
  return code.text();
}

} // namespace ptxrt::toolchain::ir
