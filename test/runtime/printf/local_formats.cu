// A format in local memory has one address in all lanes, and may hold other bytes in each.
// RUN: %run %kernel --block 40 > %t.O2
// RUN: %run %kernel{-O0} --block 40 > %t.O0
// DEFINE: %{line} = f'{t}: ' + ('long format, a', 'long format, b', 'Long format, a', 'long')[t % 4]
// RUN: %expect-lines unordered %t.O2 "(%{line} for t in range(40))"
// RUN: %expect-lines unordered %t.O0 "(%{line} for t in range(40))"

// Lanes with equal bytes share a record, so their lines come out together and not in lane order.
// Only the CPU device promises that the lanes arrive together.
// RUN: %if cpu-device %{ %run %kernel --block 32 > %t.warp %}
// RUN: %if cpu-device %{ %expect-lines exact %t.warp \
// RUN:   "(%{line} for first in range(4) for t in range(first, 32, 4))" %}
PTXRT_KERNEL void local_formats() {
  const unsigned me = threadIdx.x;
  const char *const texts[] = {"%u: long format, a\n", "%u: long format, b\n",
                               "%u: Long format, a\n", "%u: long\n"};
  // Neither the address nor what follows the terminator may matter.
  char buffer[32];
  memset(buffer, static_cast<int>(me), sizeof buffer);
  char *format = buffer + me / 4 % 3;
  for (int at = 0; at == 0 || format[at - 1] != 0; ++at) {
    format[at] = texts[me % 4][at];
  }
  printf(format, me);
}
