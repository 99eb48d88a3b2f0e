// A libFuzzer target for the reader of fat binaries. fat_binary_target.hpp has its checks.
#include "fat_binary_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ptxrt::fuzz::check_fat_binary_input({reinterpret_cast<const char *>(data), size});
  return 0;
}
