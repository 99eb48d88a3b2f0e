// `__ldg` is one cached load where a type allows it, and addresses convert between state spaces.
// RUN: %ptxrt compile %s --no-toolkit -o %t.ptx && FileCheck %s < %t.ptx
// RUN: %run %t.ptx --kernel loads --arg iota:f32:16 --check | grep -x '0 63 1 2 7 10'
// RUN: %run %t.ptx --kernel spaces --check | grep -x '5 6'

// CHECK-LABEL: .entry loads
// CHECK-DAG: ld.global.nc.{{[bs]}}8
// CHECK-DAG: ld.global.nc.{{[bs]}}16
// CHECK-DAG: ld.global.nc.b32
// CHECK-DAG: ld.global.nc.{{b64|v2.b32}}
// CHECK-DAG: ld.global.nc.v{{[24]}}
extern "C" __global__ void loads(const void *floats) {
  const float4 four = __ldg(static_cast<const float4 *>(floats) + 1);
  const float2 two = __ldg(static_cast<const float2 *>(floats) + 4);
  // The last byte of 1.0f is 0x3F.
  printf("%d %d %g %g %g %g\n", __ldg(static_cast<const short *>(floats)),
         __ldg(static_cast<const char *>(floats) + 7),
         __ldg(static_cast<const float *>(floats) + 1), two.y - two.x + four.y - four.x,
         four.w + four.z - 6, __ldg(static_cast<const float3 *>(floats) + 3).y);
}

extern "C" __global__ void spaces() {
  __shared__ int words[2];
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(words));
  asm volatile("st.shared.b32 [%0], 5;" ::"r"(address) : "memory");
  *static_cast<int *>(__cvta_shared_to_generic(address + 4)) = 6;
  printf("%d %d\n", words[0], words[1]);
}
