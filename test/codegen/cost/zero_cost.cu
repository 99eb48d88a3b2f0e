// Each ours_X costs no more than reference_X, which does the same on raw builtins. Where ours does
// more than hand-written code usually does, plain_X is that usual code, and the table shows it too.
// It also shows tuned_X, a reference whose host has done some of the arithmetic, as a view's does.
// REQUIRES: ptxas, cuobjdump
// RUN: %compile --arch sm_90 -O3 > %t.ptx
// RUN: %ptxas -O3 -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %cuobjdump -sass -res-usage %t.cubin | %python %S/Inputs/compare_with_reference.py 28

// None of them carries printf or heap code.
// RUN: not grep -E '\.func|call|atom\.' %t.ptx

// The comparison can fail.
// RUN: %compile --arch sm_90 -O3 -- -DPTXRT_CHECK_BOUNDS | %ptxas -O3 -arch=sm_90 - -o %t.cubin
// RUN: %cuobjdump -sass -res-usage %t.cubin | not %python %S/Inputs/compare_with_reference.py 28 2>&1 | FileCheck %s
// CHECK-DAG: stencil_aos has more instructions than its reference
// CHECK-DAG: stencil_aos has more registers than its reference
// CHECK-DAG: stencil_aos uses local memory
#include <ptxrt/ptxrt.hpp>

#define RAW(name) static_cast<uint32_t>(__nvvm_read_ptx_sreg_##name())
#define RAW_ID(axis) (uint64_t{RAW(ctaid_##axis)} * RAW(ntid_##axis) + RAW(tid_##axis))
#define RAW_INT(axis) static_cast<int>(RAW(ctaid_##axis) * RAW(ntid_##axis) + RAW(tid_##axis))
#define PAIR(name, ours, reference)                                                                \
  PTXRT_KERNEL void ours_##name(decltype(ours) *out) { *out = (ours); }                            \
  PTXRT_KERNEL void reference_##name(decltype(ours) *out) { *out = (reference); }

using ptxrt::thread_context;

PAIR(thread_idx_x, ptxrt_thread_idx_x(), RAW(tid_x))
PAIR(thread_idx_y, ptxrt_thread_idx_y(), RAW(tid_y))
PAIR(thread_idx_z, ptxrt_thread_idx_z(), RAW(tid_z))
PAIR(block_idx_x, ptxrt_block_idx_x(), RAW(ctaid_x))
PAIR(block_idx_y, ptxrt_block_idx_y(), RAW(ctaid_y))
PAIR(block_idx_z, ptxrt_block_idx_z(), RAW(ctaid_z))
PAIR(block_dim_x, ptxrt_block_dim_x(), RAW(ntid_x))
PAIR(block_dim_y, ptxrt_block_dim_y(), RAW(ntid_y))
PAIR(block_dim_z, ptxrt_block_dim_z(), RAW(ntid_z))
PAIR(grid_dim_x, ptxrt_grid_dim_x(), RAW(nctaid_x))
PAIR(grid_dim_y, ptxrt_grid_dim_y(), RAW(nctaid_y))
PAIR(grid_dim_z, ptxrt_grid_dim_z(), RAW(nctaid_z))

__device__ inline uint64_t raw_linear_id() {
  const uint32_t threads = RAW(ntid_x) * RAW(ntid_y) * RAW(ntid_z);
  const uint32_t thread = (RAW(tid_z) * RAW(ntid_y) + RAW(tid_y)) * RAW(ntid_x) + RAW(tid_x);
  const uint32_t row = RAW(ctaid_z) * RAW(nctaid_y) + RAW(ctaid_y);
  return (uint64_t{row} * RAW(nctaid_x) + RAW(ctaid_x)) * threads + thread;
}

__device__ inline uint64_t raw_thread_count() {
  const uint32_t threads = RAW(ntid_x) * RAW(ntid_y) * RAW(ntid_z);
  const uint32_t rows = RAW(nctaid_z) * RAW(nctaid_y);
  return uint64_t{rows} * RAW(nctaid_x) * threads;
}

PAIR(global_thread_id, thread_context::current().global_thread_id(), RAW_ID(x))
PAIR(global_thread_id_2d, thread_context::current().global_thread_id_2d(),
     ptxrt::key(RAW_ID(x), RAW_ID(y)))
PAIR(global_thread_id_3d, thread_context::current().global_thread_id_3d(),
     ptxrt::key(RAW_ID(x), RAW_ID(y), RAW_ID(z)))
PAIR(linear_thread_id, thread_context::current().linear_thread_id(), raw_linear_id())
PAIR(thread_count, thread_context::current().thread_count(), raw_thread_count())

PTXRT_KERNEL void ours_saxpy(size_t n, float a, const float *x, float *y) {
  for (const size_t i : ptxrt::grid_stride(n)) {
    y[i] = a * x[i] + y[i];
  }
}

PTXRT_KERNEL void reference_saxpy(size_t n, float a, const float *x, float *y) {
  const size_t step = raw_thread_count();
  for (size_t i = raw_linear_id(); i < n; i += step) {
    y[i] = a * x[i] + y[i];
  }
}

PTXRT_KERNEL void ours_saxpy_along_x(size_t n, float a, const float *x, float *y) {
  for (const size_t i : ptxrt::grid_stride_x(n)) {
    y[i] = a * x[i] + y[i];
  }
}

PTXRT_KERNEL void reference_saxpy_along_x(size_t n, float a, const float *x, float *y) {
  const size_t step = size_t{RAW(nctaid_x)} * RAW(ntid_x);
  for (size_t i = RAW_ID(x); i < n; i += step) {
    y[i] = a * x[i] + y[i];
  }
}

PTXRT_KERNEL void plain_saxpy(int n, float a, const float *x, float *y) {
  for (int i = RAW_INT(x); i < n; i += static_cast<int>(RAW(nctaid_x) * RAW(ntid_x))) {
    y[i] = a * x[i] + y[i];
  }
}

// A seven-point stencil on one property, scaled by a component of another, in each layout and in
// both widths of arithmetic.

template <class View> __device__ inline void stencil(const View &in, View &out) {
  const ptxrt::key<3> at = thread_context::current().global_thread_id_3d() + 1;
  if (in.contains(at + 1)) {
    float sum = in.template get<0>(at);
    for (int axis = 0; axis < 3; ++axis) {
      sum += in.template get<0>(at.moved(axis, -1));
      sum += in.template get<0>(at.moved(axis, 1));
    }
    out.template get<0>(at) = sum * in.template get<1>(at)[2];
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define STENCIL(name, layout, linearizer)                                                          \
  using name = ptxrt::grid_view<3, ptxrt::aggregate<float, float[3], int>, ptxrt::layout,          \
                                ptxrt::linearizer>;                                                \
  PTXRT_KERNEL void ours_##name(name in, name out) { stencil(in, out); }
// NOLINTEND(bugprone-macro-parentheses)

STENCIL(stencil_aos, array_of_structs, first_axis_fastest)
STENCIL(stencil_soa, struct_of_arrays, first_axis_fastest)
STENCIL(stencil_aos_32, array_of_structs, first_axis_fastest_32)
STENCIL(stencil_soa_32, struct_of_arrays, first_axis_fastest_32)

template <class Int> struct raw_shape {
  Int x, y, z;

  __device__ Int index(Int i, Int j, Int k) const { return (k * y + j) * x + i; }
  __device__ Int plane() const { return x * y; }
  __device__ Int component(Int c) const { return c * plane() * z; }
};

template <class Int> struct raw_strides {
  Int x, y, z, plane_size, size;

  __device__ Int index(Int i, Int j, Int k) const { return k * plane_size + j * x + i; }
  __device__ Int plane() const { return plane_size; }
  __device__ Int component(Int c) const { return c * size; }
};

/// Calls `update` with the index in each grid, and the size of a plane of the first.
template <class Shape, class Update>
__device__ inline void raw_stencil(Shape n, Shape m, Update update) {
  using Int = decltype(n.x);
  const Int x = static_cast<Int>(RAW_ID(x)) + 1;
  const Int y = static_cast<Int>(RAW_ID(y)) + 1;
  const Int z = static_cast<Int>(RAW_ID(z)) + 1;
  if (x + 1 < n.x && y + 1 < n.y && z + 1 < n.z) {
    update(n.index(x, y, z), m.index(x, y, z), n.plane());
  }
}

struct raw_cell {
  float value;
  float vector[3];
  int tag;
};

template <class Shape>
__device__ inline void raw_aos(const raw_cell *in, Shape n, raw_cell *out, Shape m) {
  raw_stencil(n, m, [&](auto i, auto to, auto plane) {
    const float sum = in[i].value + in[i - 1].value + in[i + 1].value + in[i - n.x].value +
                      in[i + n.x].value + in[i - plane].value + in[i + plane].value;
    out[to].value = sum * in[i].vector[2];
  });
}

template <class Shape>
__device__ inline void raw_soa(const float *in, const float *vector, Shape n, float *out, Shape m) {
  raw_stencil(n, m, [&](auto i, auto to, auto plane) {
    const float sum =
        in[i] + in[i - 1] + in[i + 1] + in[i - n.x] + in[i + n.x] + in[i - plane] + in[i + plane];
    out[to] = sum * vector[n.component(2) + i];
  });
}

#define RAW_STENCILS(aos, soa, shape)                                                              \
  PTXRT_KERNEL void aos(const raw_cell *in, shape n, raw_cell *out, shape m) {                     \
    raw_aos(in, n, out, m);                                                                        \
  }                                                                                                \
  PTXRT_KERNEL void soa(const float *in, const float *vector, shape n, float *out, shape m) {      \
    raw_soa(in, vector, n, out, m);                                                                \
  }

RAW_STENCILS(reference_stencil_aos, reference_stencil_soa, raw_shape<int64_t>)
RAW_STENCILS(reference_stencil_aos_32, reference_stencil_soa_32, raw_shape<int>)
RAW_STENCILS(tuned_stencil_aos, tuned_stencil_soa, raw_strides<int64_t>)
RAW_STENCILS(tuned_stencil_aos_32, tuned_stencil_soa_32, raw_strides<int>)

// A thread's key in a box. The plain one takes a 3-D launch, whose y and z axes are short.

PTXRT_KERNEL void ours_box_key(ptxrt::box_launch<3> box, ptxrt::key<3> *out) {
  if (const auto at = box.current_key()) {
    *out = *at;
  }
}

struct raw_axis {
  int64_t first;
  uint64_t length;
  uint32_t tiles, multiplier, tile_shift, side, shift, mask;
};

PTXRT_KERNEL void reference_box_key(raw_axis a, raw_axis b, raw_axis c, raw_shape<int64_t> *out) {
  const uint32_t row = __nvvm_mulhi_ui(RAW(ctaid_x) * 2, a.multiplier) >> a.tile_shift;
  const uint32_t plane = __nvvm_mulhi_ui(row * 2, b.multiplier) >> b.tile_shift;
  const uint64_t x =
      uint64_t{RAW(ctaid_x) - row * a.tiles} * a.side + (RAW(tid_x) >> a.shift & a.mask);
  const uint64_t y = uint64_t{row - plane * b.tiles} * b.side + (RAW(tid_x) >> b.shift & b.mask);
  const uint64_t z = uint64_t{plane} * c.side + (RAW(tid_x) >> c.shift & c.mask);
  if (x < a.length && y < b.length && z < c.length) {
    *out = {a.first + static_cast<int64_t>(x), b.first + static_cast<int64_t>(y),
            c.first + static_cast<int64_t>(z)};
  }
}

PTXRT_KERNEL void plain_box_key(raw_shape<int64_t> first, raw_shape<int64_t> last,
                                raw_shape<int64_t> *out) {
  const raw_shape<int64_t> at = {first.x + static_cast<int64_t>(RAW_ID(x)),
                                 first.y + static_cast<int64_t>(RAW_ID(y)),
                                 first.z + static_cast<int64_t>(RAW_ID(z))};
  if (at.x <= last.x && at.y <= last.y && at.z <= last.z) {
    *out = at;
  }
}

PTXRT_KERNEL void ours_warp_sum(float *values) {
  values[RAW(tid_x)] = ptxrt::warp_reduce(ptxrt::full_mask, values[RAW(tid_x)]);
}

PTXRT_KERNEL void reference_warp_sum(float *values) {
  float sum = values[RAW(tid_x)];
  for (int distance = 16; distance != 0; distance /= 2) {
    sum += __nvvm_shfl_sync_bfly_f32(~0U, sum, distance, 31);
  }
  values[RAW(tid_x)] = sum;
}

PTXRT_KERNEL void ours_warp_max(int *values) {
  values[RAW(tid_x)] = ptxrt::warp_reduce(ptxrt::full_mask, values[RAW(tid_x)], ptxrt::op::max());
}

PTXRT_KERNEL void reference_warp_max(int *values) {
  values[RAW(tid_x)] = __nvvm_redux_sync_max(values[RAW(tid_x)], ~0U);
}

PAIR(lane_id, ptxrt::lane_id(), RAW(laneid))
PAIR(ballot, ptxrt::ballot(ptxrt::full_mask, RAW(tid_x) > 3),
     __nvvm_vote_ballot_sync(~0U, RAW(tid_x) > 3))
