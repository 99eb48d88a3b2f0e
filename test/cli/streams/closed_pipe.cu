// What a command does when the reader of its stdout exits. `%{unread}` has no reader from the
// start.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %ptxrt compile %s --no-toolkit --runtime driver -o code.ptx
// DEFINE: %{unread} = %python %S/Inputs/without_reader.py
// DEFINE: %{fill} = %run code.ptx --grid 32 --block 256 --buffer 64K --arg zeros:i32:8K --arg
__global__ void fill(int *out, int failing) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  printf("%100d\n", thread);
  out[thread] = thread;
  assert(thread != failing);
}

// If --dump has a file to write, the run goes on, and has its true exit code.
// RUN: %python -c "import array, sys; array.array('i', range(8192)).tofile(sys.stdout.buffer)" > expected
// RUN: for options in '' --sort '--tail 9000' '--runtime driver --buffer 1M' '--dump 0'; do \
// RUN:   echo earlier > out; %{fill} i32:-1 $options --dump 0=out 2> err | head -n 1 | count 1 || exit; \
// RUN:   cmp expected out && count 0 < err || exit; done
// RUN: echo earlier > out && %exits 1 %{fill} i32:8191 --dump 0=out 2> err | head -n 1
// RUN: grep "'fill' failed an assert at" err && grep 'out was not written' err && grep -x earlier out

// The same holds if stderr shares the pipe, or either is closed.
// RUN: %exits 1 %{fill} i32:8191 --dump 0=out 2>&1 | head -n 1
// RUN: echo earlier > out && %{fill} i32:-1 --time --dump 0=out 2>&- | head -n 1 && cmp expected out
// RUN: echo earlier > out && %exits 2 %{fill} i32:-1 --dump 0=out 2> err >&- && cmp expected out
// RUN: grep -x 'ptxrt: cannot write the output: Bad file descriptor' err

// Otherwise it is cut short, quietly.
// RUN: for options in '' --sort '--runtime driver --buffer 1M' '--only-block 0 --only-thread 0 --dump 0'; do \
// RUN:   %exits 141 %{unread} %{fill} i32:-1 $options 2> err && count 0 < err || exit; done
// RUN: for command in 'compile code.ptx -o -' 'config --bitcode' --help; do \
// RUN:   %exits 141 %{unread} %ptxrt $command 2> err && count 0 < err || exit; done

// A failure that is known by then keeps its code and its message.
// RUN: %exits 1 %{fill} i32:8191 --sort 2> err | head -n 1
// RUN: grep "'fill' failed an assert at" err

// A short result is written in one piece, so nothing is cut.
// RUN: %ptxrt inspect code.ptx | head -n 1 | grep 'code.ptx: PTX'
