// A libFuzzer target for the ring's reader. ring_target.hpp has its checks.
#include "ring_target.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/// It needs no corpus, because it sometimes starts again from valid records.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (seed % 64 == 0) {
    size = ptxrt::fuzz::valid_input().copy(reinterpret_cast<char *>(data), room);
  }
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ptxrt::fuzz::check_ring_input({reinterpret_cast<const char *>(data), size});
  return 0;
}
