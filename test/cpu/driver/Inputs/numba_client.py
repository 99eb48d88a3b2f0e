"""Runs Numba's kernels, and compares their results with NumPy's."""

import numpy
from numba import cuda

BLOCK = 128


@cuda.jit
def block_sums(values, sums, total):
    tile = cuda.shared.array(BLOCK, numpy.int64)
    thread = cuda.threadIdx.x
    tile[thread] = values[cuda.grid(1)]
    step = BLOCK // 2
    while step > 0:
        cuda.syncthreads()
        if thread < step:
            tile[thread] += tile[thread + step]
        step //= 2
    if thread == 0:
        sums[cuda.blockIdx.x] = tile[0]
        cuda.atomic.add(total, 0, tile[0])


print(cuda.get_current_device().name.decode())
values = numpy.arange(32 * BLOCK, dtype=numpy.int64) ** 2
sums = cuda.device_array(32, numpy.int64)
total = cuda.managed_array(1, numpy.int64)
total[0] = 0
block_sums[32, BLOCK](cuda.to_device(values), sums, total)
cuda.synchronize()
numpy.testing.assert_array_equal(sums.copy_to_host(), values.reshape(32, BLOCK).sum(axis=1))
print("total", total[0])
