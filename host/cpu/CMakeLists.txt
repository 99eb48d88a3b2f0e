file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ptxrt_cpu SHARED ${sources})
set_source_files_properties(abi/arithmetic.cpp PROPERTIES COMPILE_OPTIONS -frounding-math
                                                           SKIP_PRECOMPILE_HEADERS ON)
ptxrt_precompile(ptxrt_cpu <llvm/IR/IRBuilder.h>)
target_include_directories(ptxrt_cpu SYSTEM PRIVATE ${PTXRT_LLVM_INCLUDE_DIR})
target_link_libraries(ptxrt_cpu PRIVATE ptxrt_common Boost::context nlohmann_json::nlohmann_json ${PTXRT_LLVM_LIBRARY})
# It may share a process with NVIDIA's driver, which has the same names.
target_link_options(ptxrt_cpu PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL LINKER:--no-undefined)
set_target_properties(ptxrt_cpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt/cpu)
