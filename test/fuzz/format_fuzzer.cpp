// A libFuzzer target for the printf format parser. format_target.hpp has its checks.
#include "format_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ptxrt::fuzz::check_format_input({reinterpret_cast<const char *>(data), size});
  return 0;
}
