// --kernel finds a kernel by its name, its qualified name, its signature or its symbol.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx
#define NAMED(text) printf("%s\n", text)

extern "C" __global__ void plain() { NAMED("plain"); }
__global__ void mangled() { NAMED("mangled"); }
static __global__ void internal() { NAMED("internal"); }
namespace {
__global__ void unnamed() { NAMED("unnamed"); }
} // namespace
namespace left {
__global__ void same_name() { NAMED("left"); }
__global__ void only() { NAMED("only"); }
} // namespace left
namespace right {
__global__ void same_name() { NAMED("right"); }
} // namespace right
// RUN: %run %t.ptx --kernel plain --kernel mangled --kernel _Z7mangledv --kernel internal \
// RUN:   --kernel unnamed --kernel right::same_name --kernel only --kernel ::plain \
// RUN:   | xargs | FileCheck %s --match-full-lines
// CHECK: plain mangled mangled internal unnamed right only plain

// RUN: %exits 2 %run %t.ptx --kernel same_name 2>&1 | FileCheck %s --check-prefix SAME-NAME
// SAME-NAME:      ptxrt: 'same_name' could be any of these kernels:
// SAME-NAME-NEXT:   left::same_name()
// SAME-NAME-NEXT:   right::same_name()
// SAME-NAME-EMPTY:

__global__ void overloaded(int value) { printf("int %d\n", value); }
__global__ void overloaded(_Float16 value) { printf("half %g\n", static_cast<double>(value)); }
// RUN: %run %t.ptx --kernel 'overloaded(_Float16)' --arg f16:2 | grep -x 'half 2'
// RUN: %run %t.ptx --kernel 'overloaded( int )' --arg i32:2 | grep -x 'int 2'
// RUN: %exits 2 %run %t.ptx --kernel overloaded 2>&1 | FileCheck %s --check-prefix OVERLOADED
// OVERLOADED:      'overloaded' could be any of these kernels:
// OVERLOADED-NEXT:   overloaded(int)
// OVERLOADED-NEXT:   overloaded(_Float16)

// RUN: %exits 2 %run %t.ptx 2>&1 | FileCheck %s --check-prefixes MANY,LIST
// RUN: %exits 2 %run %t.ptx --kernel 'no{}%%s' 2>&1 | FileCheck %s --check-prefixes UNKNOWN,LIST
// MANY:     has 9 kernels; choose with --kernel:
// UNKNOWN:  has no kernel 'no{}%s'; it has:
// LIST-DAG: plain
// LIST-DAG: mangled()
// LIST-DAG: left::only()

// Host code is what keeps a kernel with internal linkage in use.
void launch() {
  internal<<<1, 1>>>();
  unnamed<<<1, 1>>>();
}
