// Macros of one letter reach the kernel, and disturb no header that is read before it.
// DEFINE: %{letters} = $(printf -- '-D%%s=1 ' A B C D E F G H I J K L M O P Q R S U V W X Y Z) -DN=1024
// DEFINE: %{others} = -DT=2 $(printf -- '-D%%s=3 ' {a..z})
// RUN: %run %s --no-toolkit -- %{letters} %{others} | FileCheck %s
// RUN: %if nvcc %{ %run %s -- %{letters} %{others} | FileCheck %s %}
// CHECK: 1024 26 9

// Capitals other than T also suit the headers that a user includes.
// RUN: %ptxrt compile %s --no-toolkit -o /dev/null -- %{letters} -include ptxrt/ptxrt.hpp
// RUN: g++ -std=c++20 -fsyntax-only -I%include %{letters} -xc++ %include/ptxrt/host.hpp -w
extern "C" __global__ void sum() {
#ifdef T
  printf("%d %d %d\n", N,
         A + B + C + D + E + F + G + H + I + J + K + L + M + O + P + Q + R + S + T + U + V + W + X +
             Y + Z,
         a + k + z);
#endif
}
