// Checks for the host code of the test programs. The first that fails ends the program.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>

inline void expect_at(bool holds, const char *what, int line) {
  if (!holds) {
    std::fprintf(stderr, "line %d: not true: %s\n", line, what);
    std::exit(99);
  }
}

/// Also checks that the call has set the last error, and clears it.
inline void expect_code_at(cudaError_t got, cudaError_t wanted, int line) {
  const cudaError_t last = cudaGetLastError();
  if (got != wanted || last != (wanted == cudaErrorNotReady ? cudaSuccess : wanted)) {
    std::fprintf(stderr, "line %d: wanted %d, got %d, and the last error is %d\n", line, wanted,
                 got, last);
    std::exit(99);
  }
}

#define EXPECT(condition) expect_at(condition, #condition, __LINE__)
#define FAILS(code, ...) expect_code_at((__VA_ARGS__), code, __LINE__)
#define OK(...) FAILS(cudaSuccess, __VA_ARGS__)
