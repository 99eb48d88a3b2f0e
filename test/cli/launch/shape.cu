// --grid, --block and --shared set the shape of a launch, within the limits of the device.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
__global__ void shape() {
  if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    unsigned shared = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared));
    printf("%u,%u,%u %u,%u,%u %u\n", gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y,
           blockDim.z, shared);
  }
}
// DEFINE: %{shape} = %run %t.ptx --kernel shape
// RUN: %{shape} | grep -x '1,1,1 1,1,1 0'
// RUN: %{shape} --grid 4 --block 4,2,3 --shared 65536 | grep -x '4,1,1 4,2,3 65536'
// RUN: %{shape} --grid 4x2 --block=2X2x2 --shared 64K | grep -x '4,2,1 2,2,2 65536'
// RUN: %{shape} --grid 9 --grid '1, 2, 3' --shared 64KiB | grep -x '1,2,3 1,1,1 65536'

// DEFINE: %{refuses} = %exits 2 %{shape} 2>&1
// RUN: %{refuses} --grid 0 | grep "cannot launch kernel 'shape': the grid's x axis is 0"
// RUN: %{refuses} --grid 1,65536 | grep "the grid's y axis is 65536, and must be from 1 to 65535"
// RUN: %{refuses} --block 1,1,65 | grep "the block's z axis is 65, and must be from 1 to 64"
// RUN: %{refuses} --block 64x32 | grep 'the block has 2048 threads, and the device allows 1024'
// RUN: %{refuses} --shared 1g | grep 'asks for 1073741824 bytes of dynamic shared memory'
// RUN: %{refuses} --shared 4g | grep 'asks for 4294967296 bytes of dynamic shared memory'
// RUN: %{refuses} --grid -1 | grep "ptxrt: --grid: '-1' is not one to three whole numbers"
// RUN: %{refuses} --grid 4294967297 | grep "'4294967297' is not one to three whole numbers"
// RUN: %{refuses} --block 1,1,1,1 | grep "ptxrt: --block: '1,1,1,1' is not one to three"
// RUN: %{refuses} --block 4, | grep "'4,' is not one to three"
// RUN: %{refuses} --shared 1.5K | grep "ptxrt: --shared: '1.5K' is not a size"
// RUN: %{refuses} --shared 99999999999t | grep "'99999999999t' is not a size"

__global__ __launch_bounds__(64) void bounded() {}
// RUN: %exits 2 %run %t.ptx --kernel bounded --block 65 2>&1 | grep 'its launch bounds allow 64'
