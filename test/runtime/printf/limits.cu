// A call carries up to half the ring. A warp whose calls fit one by one, and not together, is
// split.
// RUN: %run %kernel --kernel long_string --block 32 --buffer 64K --arg zeros:u8:40001 --arg u32:30000 > %t 2> %t.err
// RUN: %expect-lines unordered %t "(f'{t} <' + 'x' * 30000 + '>' for t in range(32))"
// RUN: test ! -s %t.err

// What is cut is marked, and reported. The arguments behind it still print.
// RUN: %run %kernel --kernel long_string --buffer 64K --arg zeros:u8:40001 --arg u32:40000 > %t 2> %t.err
// RUN: tr -s x < %t | FileCheck %s --check-prefix STRING --match-full-lines
// RUN: test "$(tr -cd x < %t | wc -c)" -gt 32000
// RUN: FileCheck %s --check-prefix REPORT < %t.err
// STRING: 0 <x[ptxrt: cut]>
// REPORT: ptxrt: 1 printf call(s) were cut

// RUN: %run %kernel --kernel long_format --buffer 64K --arg zeros:u8:40001 --arg zeros:i32:20000 > %t 2> %t.err
// RUN: tr -s 0 < %t | FileCheck %s --check-prefix FORMAT --match-full-lines
// RUN: FileCheck %s --check-prefix REPORT < %t.err
// FORMAT:      0[ptxrt: cut]
// FORMAT-NEXT: next

// A field is at most 1 MiB wide.
// RUN: %run %kernel --kernel wide_field > %t 2> %t.err
// RUN: %expect-lines exact %t "['1'.rjust(2**20), '2'.rjust(2**20) + '[ptxrt: cut]']"
// RUN: FileCheck %s --check-prefix REPORT < %t.err

PTXRT_KERNEL void long_string(char *text, unsigned length) {
  for (unsigned at = threadIdx.x; at < length; at += blockDim.x) {
    text[at] = 'x';
  }
  __syncthreads();
  printf("%d <%s>\n", threadIdx.x, text);
}

PTXRT_KERNEL void long_format(char *format, const int *zeros) {
  for (unsigned at = 0; at < 40000; ++at) {
    format[at] = "%d"[at % 2];
  }
  ptxrt_vprintf(format, zeros);
  printf("next\n");
}

PTXRT_KERNEL void wide_field() { printf("%1048576d\n%*d\n", 1, 2000000000, 2); }
