// `exec` gives a program the options of `run`, keeps its output in order, and decides its exit
// code.
// RUN: %ptxrt build --no-toolkit %s -o %t -g
// RUN: rm -rf %t.tmp && mkdir %t.tmp && export TMPDIR=%t.tmp
// DEFINE: %{exec} = %ptxrt exec --timeout 60
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <thread>
#include <unistd.h>

static bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

// Every word after the program is its own, and so is stdin.
// RUN: echo in | %exits 9 %{exec} -- %t words --help -- '' '[a,b]' | grep -xF '<--help><--><><[a,b]>in'
// RUN: %{exec} --time %t order 2>&1 | grep ' took [0-9.]* ms$'

// RUN: %{exec} %t order | xargs | grep -x 'host 0 device 0 host 1 device 1 end'
// RUN: %{exec} %t stream | xargs | grep -x 'cout device 0 end'
// A stream of wide characters takes no bytes, whoever writes first.
// RUN: %{exec} %t wide > %t.wide && xargs < %t.wide | grep -x 'device 0 wide device 1 wide'
__global__ void say(int round) { printf("device %d\n", round); }

// RUN: %{exec} --only-block 2 --only-thread 1-2 --prefix --sort %t many | FileCheck %s --match-full-lines
// CHECK:      [block (2,0,0) thread (1,0,0)] same
// CHECK-NEXT: [block (2,0,0) thread (2,0,0)] same
// CHECK-EMPTY:
// RUN: %{exec} --collapse %t many | grep 256 | count 1
// RUN: %{exec} --tail 3 %t many | count 3
// RUN: %{exec} --json %t many | grep '"kernel": *"many"' | count 256
// The options reach a script's programs.
// RUN: %{exec} --tail 1 sh -c '"$0" many; "$0" many' %t | count 2
// RUN: %exits 2 %{exec} %t many > /dev/full
__global__ void many() { printf("same\n"); }

// A failure gives 1 if the program ignores it, and otherwise the program's code.
// RUN: %exits 1 %{exec} %t assert 0 2>&1 | FileCheck %s --check-prefixes ASSERT,IGNORED
// RUN: %exits 6 %{exec} %t assert 6 2>&1 | FileCheck %s --check-prefix ASSERT --implicit-check-not exited
// RUN: %exits 1 %{exec} %t unsynced 2>&1 | FileCheck %s --check-prefixes ASSERT,IGNORED
// ASSERT:       host first
// ASSERT-NEXT:  Assertion `zero != 0` failed
// ASSERT-NEXT:  ptxrt: kernel 'fail' failed an assert at {{.*}}exec.cu:
// IGNORED-NEXT: exited with 0, but a kernel failed{{$}}
__global__ void fail(int zero) { assert(zero != 0); }

// The guide's line for CTest. The test passes, since its program checks nothing.
// RUN: mkdir -p %t.ctest && echo 'add_test(race %t race)' > %t.ctest/CTestTestfile.cmake
// RUN: %exits 1 %{exec} --check ctest --test-dir %t.ctest 2>&1 | grep 'ctest exited with 0, but the check found an error: race in kernel .* at .*exec.cu:'
// RUN: %{exec} %t race
// RUN: %exits 1 %{exec} --check --seed 1 %t race 2>&1 | FileCheck %s --check-prefix RACE
// RACE: data race
// RACE: exec.cu:[[@LINE+2]]
__device__ unsigned winner;
__global__ void race() { winner = threadIdx.x; }

// RUN: %{exec} --heap-check --heap-stats %t heap 2>&1 | FileCheck %s --check-prefix HEAP
// RUN: %{exec} --heap-check --heap-stats %t heap exit_in_thread 2>&1 | FileCheck %s --check-prefix HEAP
// HEAP: got it
// HEAP: ptxrt: heap: {{[0-9]+}} bytes live
// HEAP: 1 heap block(s) with 2097152 bytes were never freed
// The option overrides the program's limit.
// RUN: %{exec} --heap 1M %t heap | grep -x null
__device__ void *kept;
__global__ void allocate() { printf((kept = malloc(2 << 20)) != nullptr ? "got it\n" : "null\n"); }

// Held lines and the host's buffer are delivered before a timeout or a signal ends the program.
// RUN: %exits 124 %python %S/Inputs/stop_program.py timeout %ptxrt %t hang 2>&1 | FileCheck %s --check-prefixes HANG,TIMEOUT
// RUN: %exits 130 %python %S/Inputs/stop_program.py SIGINT %ptxrt %t hang 2>&1 | FileCheck %s --check-prefixes HANG,SIGINT
// RUN: %exits 130 %python %S/Inputs/stop_program.py ctrl-c %ptxrt %t hang 2>&1 | FileCheck %s --check-prefixes HANG,SIGINT
// RUN: %exits 143 %python %S/Inputs/stop_program.py SIGTERM %ptxrt %t hang 2>&1 | FileCheck %s --check-prefix HANG
// A kernel that keeps the program from exiting is named.
// RUN: %exits 130 %await-output interrupt 1 "waits for kernel 'hang' to end" sh -c 'exec "$@" 2>&1' sh %{exec} %t hang exit
// So they are if the host crashes.
// RUN: ulimit -c 0
// RUN: %exits 134 %{exec} --tail 1 %t hang abort 2>&1 | FileCheck %s --check-prefixes CRASH,ABORT
// RUN: %exits 139 %{exec} --tail 1 %t hang fault 2>&1 | FileCheck %s --check-prefix CRASH
// CRASH:        buffered
// CRASH:        step 2
// ABORT:        was ended by signal 6: Aborted
// HANG:         buffered
// HANG-NEXT:    step 2
// HANG-NEXT:    1 earlier printf call(s) not shown
// HANG-NEXT:    this is where the threads stand:
// HANG-NEXT:    1 thread of 'hang'
// HANG:         exec.cu:
// TIMEOUT-NEXT: ptxrt: sh timed out after
// SIGINT-NEXT:  was interrupted
__global__ void hang(volatile int *has_printed) {
  printf("step 1\n");
  printf("step 2\n");
  for (*has_printed = 1; *has_printed != 0;) {
    __nanosleep(1000000);
  }
}

static int end_after_hang(const char *how) {
  volatile int *has_printed = nullptr;
  cudaMallocHost(&has_printed, sizeof(int));
  *has_printed = 0;
  hang<<<1, 1>>>(has_printed);
  printf("buffered\n");
  while (*has_printed == 0) {
    usleep(1000);
  }
  fprintf(stderr, "ready\n");
  if (is(how, "abort")) {
    abort();
  }
  // The host cannot read the device's memory.
  if (int *on_device = nullptr; is(how, "fault") && cudaMalloc(&on_device, 4) == cudaSuccess) {
    return *on_device;
  }
  return is(how, "exit") ? 0 : pause();
}

// RUN: rmdir %t.tmp

int main(int argc, char **argv) {
  const char *const mode = argv[1];
  if (is(mode, "words")) {
    for (int i = 2; i < argc; ++i) {
      printf("<%s>", argv[i]);
    }
    std::cout << std::cin.rdbuf();
    return 9;
  }
  if (is(mode, "order")) {
    for (int round = 0; round < 2; ++round) {
      printf("host %d\n", round);
      say<<<1, 1>>>(round);
      cudaDeviceSynchronize();
    }
    printf("end\n");
  } else if (is(mode, "stream")) {
    std::ios::sync_with_stdio(false);
    std::cout << "cout\n";
    say<<<1, 1>>>(0);
    cudaDeviceSynchronize();
    std::cout << "end\n";
  } else if (is(mode, "wide")) {
    for (int round = 0; round < 2; ++round) {
      say<<<1, 1>>>(round);
      cudaDeviceSynchronize();
      std::wcout << L"wide\n";
    }
  } else if (is(mode, "many")) {
    many<<<4, 64>>>();
  } else if (is(mode, "assert") || is(mode, "unsynced")) {
    printf("host first\n");
    fail<<<1, 1>>>(0);
    return argc == 3 && cudaDeviceSynchronize() == cudaErrorAssert ? argv[2][0] - '0' : 0;
  } else if (is(mode, "race")) {
    race<<<1, 64>>>();
  } else if (is(mode, "heap")) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
    allocate<<<1, 1>>>();
    if (argc == 3) {
      std::thread([] { exit(0); }).join();
    }
  } else if (is(mode, "hang")) {
    return end_after_hang(argc == 3 ? argv[2] : "");
  }
}
