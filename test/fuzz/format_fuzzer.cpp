#include "format_target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ptxrt::fuzz::try_format({reinterpret_cast<const char *>(data), size});
  return 0;
}
