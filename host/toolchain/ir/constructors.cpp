#include "toolchain/ir/constructors.hpp"

#include <fmt/core.h>

namespace ptxrt::toolchain::ir {
namespace {

/// The items of the array or struct constant that ends `text`. None for `zeroinitializer`.
std::vector<std::string_view> items_of(std::string_view text) {
  std::string_view constant;
  while (!text.empty()) {
    constant = consume_word(text);
  }
  if (!constant.starts_with('[') && !constant.starts_with('{')) {
    return {};
  }
  const size_t margin = constant.starts_with("{ ") ? 2 : 1;
  return split_operands(constant.substr(margin, constant.size() - 2 * margin));
}

void lower_list(module &code, std::string_view list_name, std::string_view array) {
  entity *const list = code.find(list_name);
  if (list == nullptr) {
    return;
  }
  std::string variables;
  size_t count = 0;
  for (const std::string_view entry : items_of(split_operands(list->head)[0])) {
    // The priority, the function, and a global that is of no use without a linker.
    std::vector<std::string_view> fields = items_of(entry);
    if (fields.size() >= 2 && consume(fields[0], "i32 ") && !global_names(fields[1]).empty()) {
      variables += fmt::format("@__{}_object_{}_{} = addrspace(1) constant {}\n", array, count++,
                               consume_number(fields[0]), fields[1]);
    }
  }
  code.remove(*list);
  if (count != 0) {
    code.append(fmt::format("{}@__{}_start = weak addrspace(1) global ptr null", variables, array));
  }
}

} // namespace

void lower_constructors(module &code) {
  lower_list(code, "llvm.global_ctors", "init_array");
  lower_list(code, "llvm.global_dtors", "fini_array");
}

} // namespace ptxrt::toolchain::ir
