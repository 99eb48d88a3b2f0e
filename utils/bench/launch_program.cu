// launch_program COUNT: launches one small kernel through the runtime API and through the driver
// API, in one process and context. It prints the figures of program_speed.py as JSON.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <fstream>
#include <initializer_list>
#include <unistd.h>

__global__ void count(unsigned *launches) { ++*launches; }

namespace {

constexpr const char *same_kernel = R"(
.version 6.3
.target sm_75
.address_size 64
.visible .entry count(.param .u64 launches) {
  .reg .b32 value;
  .reg .b64 address;
  ld.param.u64 address, [launches];
  cvta.to.global.u64 address, address;
  ld.global.u32 value, [address];
  add.s32 value, value, 1;
  st.global.u32 [address], value;
  ret;
})";

void require(bool condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "launch_program: cannot %s\n", what);
    exit(1);
  }
}

template <class... Parameters> auto driver_function(const char *name) {
  // The runtime has loaded the driver already.
  void *const found = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  require(found != nullptr, "find a function of the driver");
  return reinterpret_cast<int (*)(Parameters...)>(found);
}

/// The microseconds of one launch, when `batch` are made before each wait.
template <class Launch, class Wait>
double time_launches(int total, int batch, Launch launch, Wait wait) {
  const auto start = std::chrono::steady_clock::now();
  for (int done = 1; done <= total; ++done) {
    launch();
    if (done % batch == 0) {
      require(wait() == 0, "run the kernel");
    }
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
             .count() /
         total;
}

double resident_mib() {
  double mapped = 0;
  double pages = 0;
  require(!(std::ifstream("/proc/self/statm") >> mapped >> pages).fail(), "read /proc/self/statm");
  return pages * sysconf(_SC_PAGESIZE) / (1 << 20);
}

} // namespace

int main(int argc, char **argv) {
  const int total = argc == 2 ? static_cast<int>(strtol(argv[1], nullptr, 10)) : 0;
  require(total >= 100 && total % 100 == 0, "take that count; give a multiple of 100");
  unsigned *launches = nullptr;
  require(cudaMalloc(&launches, sizeof *launches) == cudaSuccess, "allocate");
  cudaMemset(launches, 0, sizeof *launches);

  void *module = nullptr;
  void *kernel = nullptr;
  require(driver_function<void **, const char *>("cuModuleLoadData")(&module, same_kernel) == 0 &&
              driver_function<void **, void *, const char *>("cuModuleGetFunction")(&kernel, module,
                                                                                    "count") == 0,
          "load the kernel");
  const auto launch_kernel =
      driver_function<void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                      void *, void **, void **>("cuLaunchKernel");
  const auto synchronize = driver_function<>("cuCtxSynchronize");

  unsigned made = 0;
  void *arguments[] = {static_cast<void *>(&launches)};
  const auto by_runtime = [&](int number, int batch) {
    made += number;
    return time_launches(number, batch, [&] { count<<<1, 1>>>(launches); }, cudaDeviceSynchronize);
  };
  const auto by_driver = [&](int number, int batch) {
    made += number;
    return time_launches(
        number, batch,
        [&] { launch_kernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr); },
        synchronize);
  };

  // A tenth comes first, so that compiling the kernel and filling the queue do not count as growth.
  by_runtime(total / 10, total / 10);
  by_driver(total / 10, total / 10);
  const double before = resident_mib();
  by_runtime(total, total);
  printf("{\"memory\": [%f, %f]", before, resident_mib());

  // The two alternate, so that noise affects both alike.
  constexpr int rounds = 21;
  const int number = total / 100;
  for (const bool waits : {false, true}) {
    printf(", \"%s\": [", waits ? "waited" : "queued");
    for (int round = 0; round < rounds; ++round) {
      const double runtime = by_runtime(number, waits ? 1 : number);
      printf("%s[%f, %f]", round == 0 ? "" : ", ", runtime, by_driver(number, waits ? 1 : number));
    }
    printf("]");
  }
  printf("}\n");

  unsigned ran = 0;
  cudaMemcpy(&ran, launches, sizeof ran, cudaMemcpyDeviceToHost);
  require(ran == made, "account for every launch");
}
