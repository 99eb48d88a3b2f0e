// ptxrt-prepare-library, with which the build edits the IR of the device library. It is not
// installed.
//
//   ptxrt-prepare-library lower|downgrade INPUT OUTPUT
#include "toolchain/ir/downgrade.hpp"
#include "toolchain/ir/lower.hpp"
#include "toolchain/recipe/rewrite_file.hpp"

int main(int argc, char **argv) try {
  using namespace ptxrt::toolchain;
  if (argc != 4) {
    throw std::invalid_argument("give lower or downgrade, an input and an output");
  }
  const bool lowers = argv[1] == std::string_view("lower");
  rewrite_file(argv[2], argv[3], [&](std::string_view text) {
    return lowers ? ir::lower(text, {.llvm = ir::oldest_llvm, .is_partial = true})
                  : ir::downgrade(text);
  });
  return 0;
} catch (const std::exception &problem) {
  std::fprintf(stderr, "ptxrt-prepare-library: %s\n", problem.what());
  return 2;
}
