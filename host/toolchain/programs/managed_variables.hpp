// `__managed__` for clang, which has no such variables. The prelude makes one a `__device__`
// variable whose shadow on the host lies in a section of ours. This edits the host's LLVM IR to do
// what nvcc's code does: register a pointer for the library to fill in, and use that.
//
//   store i32 1, ptr @x     becomes     %p = call ptr @ptxrt.managed_address(ptr @x.pointer)
//                                       store i32 1, ptr %p
#pragma once

#include <string>
#include <vector>

namespace ptxrt::toolchain {

inline constexpr std::string_view managed_section = ".ptxrt.managed";

struct managed_host_code {
  std::string ir;
  std::vector<std::string> variables; ///< Those that the device's code must mark as managed.
};

/// `ir` is the text of a host pass that has not been optimised. Throws if a variable's address is
/// used as a constant.
managed_host_code redirect_managed_variables(std::string_view ir);

/// Replaces the device code that the host pass has embedded.
std::string with_fat_binary(std::string_view ir, std::string_view bytes);

} // namespace ptxrt::toolchain
