// The CUDA version that introduced each supported entry point, and each later revision of any. An
// entry point that is not listed came in 2.0, or as a _v2 with 64-bit addresses in 3.2.
#pragma once

#include "cpu/driver/client_api.hpp"

#include <array>
#include <string_view>

namespace ptxrt::cpu {

#define PTXRT_ROW(symbol, version, ...) {#symbol, version},
inline constexpr auto first_versions = std::to_array<std::pair<std::string_view, int>>(
    {{"cuCtxDestroy_v2", 4000},
     {"cuCtxGetCurrent", 4000},
     {"cuCtxGetLimit", 3010},
     {"cuCtxPopCurrent_v2", 4000},
     {"cuCtxPushCurrent_v2", 4000},
     {"cuCtxSetLimit", 3010},
     {"cuDriverGetVersion", 2020},
     {"cuEventDestroy_v2", 4000},
     {"cuFuncGetAttribute", 2020},
     {"cuFuncSetAttribute", 9000},
     {"cuGetErrorName", 6000},
     {"cuGetErrorString", 6000},
     {"cuGraphAddDependencies_v2", 12030},
     {"cuGraphAddKernelNode_v2", 12000},
     {"cuGraphAddNode_v2", 12030},
     {"cuGraphExecKernelNodeSetParams_v2", 12000},
     {"cuGraphExecUpdate_v2", 12000},
     {"cuGraphGetEdges_v2", 12030},
     {"cuGraphInstantiate_v2", 11000},
     {"cuGraphKernelNodeGetParams_v2", 12000},
     {"cuGraphKernelNodeSetParams_v2", 12000},
     {"cuGraphNodeGetDependencies_v2", 12030},
     {"cuGraphNodeGetDependentNodes_v2", 12030},
     {"cuGraphRemoveDependencies_v2", 12030},
     {"cuGraphicsResourceSetMapFlags_v2", 6050},
     {"cuIpcOpenMemHandle_v2", 11000},
     {"cuLaunchKernel", 4000},
     {"cuLaunchCooperativeKernel", 9000},
     {"cuOccupancyMaxActiveBlocksPerMultiprocessor", 6050},
     {"cuMemHostRegister_v2", 6050},
     {"cuMemHostUnregister", 4000},
     {"cuMemcpy3DBatchAsync_v2", 13000},
     {"cuMemcpyBatchAsync_v2", 13000},
     {"cuModuleLoadDataEx", 2010},
     {"cuPointerGetAttribute", 4000},
     {"cuStreamBatchMemOp_v2", 11070},
     {"cuStreamBeginCapture_v2", 10010},
     {"cuStreamDestroy_v2", 4000},
     {"cuStreamGetCaptureInfo_v2", 11030},
     {"cuStreamGetCaptureInfo_v3", 12030},
     {"cuStreamGetCtx_v2", 12050},
     {"cuStreamUpdateCaptureDependencies_v2", 12030},
     {"cuStreamWaitValue32_v2", 11070},
     {"cuStreamWaitValue64_v2", 11070},
     {"cuStreamWriteValue32_v2", 11070},
     {"cuStreamWriteValue64_v2", 11070},
     {"cuTexRefSetAddress2D_v3", 4010},
     {"cuThreadExchangeStreamCaptureMode", 10010},
     PTXRT_CLIENT_FUNCTIONS(PTXRT_ROW)});
#undef PTXRT_ROW

} // namespace ptxrt::cpu
