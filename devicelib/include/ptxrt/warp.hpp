// Warp functions. A collective's mask names exactly the lanes that make the call, and they all
// pass the same mask. It may have gaps, and groups with disjoint masks may call at once.
//
//   const ptxrt::lane_mask hits = ptxrt::ballot(ptxrt::warp_mask(), hit);
//   if (hit) { total = ptxrt::warp_reduce(hits, weight); }
#pragma once

#include <ptxrt/detail/warp/collectives.hpp>
#include <ptxrt/detail/warp/lanes.hpp>
#include <ptxrt/detail/warp/reduce.hpp>
