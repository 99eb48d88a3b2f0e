// Divisions by zero that leave no instruction in optimised PTX.
// RUN: %run %s --no-toolkit --check --arg iota:i32:3 --arg bool:true --dump 0 2>&1 | xargs \
// RUN:   | grep -x '7 1 2'
// RUN: %exits 1 %run %s --no-toolkit --check --arg iota:i32:3 --arg bool:false 2>&1 | FileCheck %s

extern "C" __global__ void mean(int *values, bool has_items) {
  const int count = has_items ? 2 : 0;
  // CHECK: error: division, 1 time, {{.*}}:[[@LINE+1]]{{$}}
  values[0] = 14 / count;
  const __int128 wide = __int128{count} << 80;
  // CHECK: error: division, 1 time, {{.*}}:[[@LINE+1]]{{$}}
  values[2] = static_cast<int>((wide + values[2]) % wide);
  using pair = int __attribute__((ext_vector_type(2)));
  // CHECK: error: division, 1 time, {{.*}}:[[@LINE+1]]{{$}}
  values[1] = (pair{values[1], 4} / pair{1, count}).x;
}
