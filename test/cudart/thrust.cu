// Thrust's and CUB's device algorithms, against the host's.
// REQUIRES: nvcc
// RUN: %cuda_program %s -o %t && %on_ours %t
#include "Inputs/expect.hpp"

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <vector>

int main() try {
  std::vector<int> values(20000);
  std::generate(values.begin(), values.end(), [at = 0]() mutable { return ++at * 7919 % 1009; });
  thrust::device_vector<int> on_device(values.begin(), values.end());
  EXPECT(thrust::reduce(on_device.begin(), on_device.end()) ==
         std::accumulate(values.begin(), values.end(), 0));

  int *const data = on_device.data().get();
  void *scratch = nullptr;
  size_t size = 0;
  OK(cub::DeviceScan::InclusiveSum(scratch, size, data, data, values.size()));
  OK(cudaMallocAsync(&scratch, size, nullptr));
  OK(cub::DeviceScan::InclusiveSum(scratch, size, data, data, values.size()));
  std::vector<int> sums(values.size());
  thrust::copy(on_device.begin(), on_device.end(), sums.begin());
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT(sums == values);
} catch (const std::exception &problem) {
  expect_at(false, problem.what(), __LINE__);
}
