// --arg 'struct(...)' passes a struct by value, with buffers among its members.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
struct span {
  int size;
  float *data;
};
struct job {
  char tag;
  span from;
  short scale;
  span to;
};

__global__ void fill(span values) {
  for (int index = 0; index < values.size; ++index) {
    values.data[index] = 0.5F * index;
  }
}
// RUN: %run %t.ptx --kernel fill --arg 'struct(i32:3; zeros:f32:4)' --dump 0 \
// RUN:   | xargs | grep -x '0 0.5 1 0'

__global__ void scale(job work) {
  printf("%c\n", work.tag);
  for (int index = 0; index < work.to.size; ++index) {
    work.to.data[index] = work.from.data[index] * work.scale;
  }
}
// DEFINE: %{job} = 'struct(i8:65; struct(i32:2; list:f32:1,2); i16:3; struct(i32:2; zeros:f32:2))'
// RUN: %run %t.ptx --kernel scale --arg %{job} --dump 0.1 --dump 0.0 | xargs | grep -x 'A 3 6 1 2'
// RUN: %exits 2 %run %t.ptx --kernel scale --arg %{job} --dump 0 2>&1 | grep 'from 0.0 to 0.1'

// DEFINE: %{refuses} = %exits 2 %run %t.ptx --kernel fill 2>&1 --arg
// RUN: %{refuses} 'struct(i32:3)' | grep 'a struct of 4 bytes, and must be 16 bytes'
// RUN: %{refuses} 'struct(i32:3; null' | grep 'no closing parenthesis'
// RUN: %{refuses} 'struct(i32:3, null)' | grep "'3, null' is not a value"
// RUN: %{refuses} "$(printf 'struct(%%.0s' $(seq 5000))$(printf ')%%.0s' $(seq 5000))" \
// RUN:   | grep 'nested more than 16 deep'
