// The lanes of a warp call together, and no two have the same format, or the same string length.
// SEEDS: 1 --check, 2, 3
// RUN: %run %kernel --grid 2 --block 40 --arg zeros:u8:20000 > %t
// RUN: %expect-lines by-first-word %t "(f'{t} ' + text for t in range(80) for text in ( \
// RUN:   *['.' * (t % 40) + f'{t:{1 + t % 9}{chr(100 + t % 2 * 20)}}'] * 3, \
// RUN:   'x' * (t % 40) + '|' + 'x' * (t % 5), 'x' * (t % 40 * 500 if t < 40 else 0)))"
constexpr unsigned threads = 40;
constexpr unsigned format_room = 64;
constexpr unsigned longest = 19999;

__device__ char in_global[2][threads][format_room];

/// Such as "%u ...%4x\n", with as many dots as the thread's index.
__device__ const char *build_format(char *format, unsigned me) {
  memcpy(format, "%u ", 4);
  memset(format + 3, '.', threadIdx.x);
  const char end[] = {'%', static_cast<char>('1' + me % 9), me % 2 == 0 ? 'd' : 'x', '\n', 0};
  memcpy(format + 3 + threadIdx.x, end, sizeof end);
  return format;
}

PTXRT_KERNEL void every_lane(char *zeros) {
  const unsigned me = blockIdx.x * threads + threadIdx.x;
  __shared__ char in_shared[threads][format_room];
  char in_local[format_room];
  const char *const formats[] = {build_format(in_local, me),
                                 build_format(in_shared[threadIdx.x], me),
                                 build_format(in_global[blockIdx.x][threadIdx.x], me)};
  for (const char *format : formats) {
    __syncthreads();
    printf(format, me, me);
  }

  memset(in_local, 'x', threads);
  in_local[threadIdx.x] = 0;
  printf("%u %s|%.*s\n", me, in_local, static_cast<int>(me % 5), "xxxxx");

  // Offsets and lengths on both sides of what fits in one word of the record.
  for (unsigned at = threadIdx.x; blockIdx.x == 0 && at < longest; at += threads) {
    zeros[at] = 'x';
  }
  __syncthreads();
  printf("%u %s\n", me, blockIdx.x == 0 ? zeros + longest - threadIdx.x * 500 : "");
}
