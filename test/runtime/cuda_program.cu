// Programs that launch with <<<>>>, on the real cudart. The GPU bundle holds them ready built, and
// test/examples/cuda_program makes the same checks on ours.
// REQUIRES: gpu, cuda-programs
// RUN: for build in nvcc clang nvcc-rdc; do \
// RUN:   %python %S/Inputs/check_cuda_programs.py --large --collatz collatz-$build || exit 1; done
// RUN: %python %S/Inputs/check_cuda_programs.py --kernels probe-nvcc --host probe-nvcc
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string_view>

// These kernels come before the header, and must be served all the same.

__global__ void count() { std::printf("%u\n", blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void fail() {
  printf("before\n");
  assert(threadIdx.x == 99);
}

__device__ void *kept;
__global__ void allocate() { kept = std::malloc(16); }

#include <ptxrt/cuda.hpp>
#include <ptxrt/print.hpp>

constexpr size_t heap_size = 1 << 20;

/// Hides where a block came from, or the optimiser would drop it.
template <class T> __device__ T *opaque(T *block) {
  asm volatile("" : "+l"(block)::"memory");
  return block;
}

/// `ptxrt_free` traps on a block of NVIDIA's, and the rounds pass the heap's size unless all is
/// freed.
__global__ void mix() {
  const uint32_t length = 1 + threadIdx.x * 37 % 700;
  for (int round = 0; round < 16; ++round) {
    uint32_t *const words = opaque(
        threadIdx.x % 2 == 0 ? new uint32_t[length] : static_cast<uint32_t *>(malloc(length * 4)));
    for (uint32_t i = 0; i < length; ++i) {
      words[i] = threadIdx.x;
    }
    __syncthreads();
    for (uint32_t i = 0; i < length; ++i) {
      assert(words[i] == threadIdx.x);
    }
    if (round % 8 == 7) {
      ptxrt_free(words);
    } else if (threadIdx.x % 2 == 0) {
      delete[] words;
    } else {
      free(words);
    }
  }
  ptxrt_free(opaque(new int));
  ptxrt_free(opaque(new (std::nothrow_t{}) int[2]));
  delete opaque(static_cast<int *>(ptxrt_calloc(1, sizeof(int))));
  struct alignas(256) wide {
    int value;
  };
  delete opaque(new wide);
  delete[] opaque(new (std::nothrow_t{}) wide[2]);
#ifdef __NVCC__
  void *const own = __nv_aligned_device_malloc(8, 256);
#else
  void *const own = new (std::nothrow) wide;
#endif
  for (void *block : {own, static_cast<void *>(new wide)}) {
    assert(reinterpret_cast<size_t>(opaque(block)) % 256 == 0);
    ptxrt_free(block);
  }
  if (threadIdx.x % 32 == 5) {
    ptxrt::println("{} {}", threadIdx.x, opaque(malloc(heap_size)) == nullptr);
  }
}

static int to_stdout(void * /*user*/, const char *text, size_t size) {
  return std::printf("sink: %.*s", static_cast<int>(size), text) < 0;
}

static ptxrt_status init(size_t heap = heap_size, ptxrt_sink diagnostics = nullptr) {
  ptxrt_options options = {};
  options.size = sizeof options;
  options.heap_size = heap;
  options.buffer_size = 64 << 10;
  options.diagnostics = diagnostics;
  return ptxrt_cuda_init(&options);
}

/// The exit code is 50 if a kernel failed, and otherwise the last status.
int main(int argc, char **argv) {
  const std::string_view mode = argv[argc - 1];
  if (mode == "bad-options") {
    return init(1, to_stdout);
  }
  if (mode == "attach-first") {
    cudaFree(nullptr);
    return ptxrt_cuda_attach();
  }
  if (!mode.starts_with("forget") && init() != PTXRT_SUCCESS) {
    return 100;
  }
  if (mode == "twice") {
    return init();
  }
  if (mode == "no-sync") {
    count<<<200, 128>>>();
    return 0;
  }
  if (mode == "reset") {
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaDeviceReset();
    init();
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
    return cudaDeviceReset();
  }
  if (mode == "mix") {
    mix<<<1, 96>>>();
  } else if (mode == "forget-malloc") {
    allocate<<<1, 1>>>();
  } else {
    fail<<<1, 1>>>();
  }
  return cudaDeviceSynchronize() == cudaSuccess ? ptxrt_flush() : 50;
}
