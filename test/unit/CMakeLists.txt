find_package(GTest REQUIRED)

ptxrt_add_kernels(loader_kernels SOURCES loader_kernels.cu)
get_target_property(kernels loader_kernels PTXRT_PTX_FILES)

file(GLOB tests CONFIGURE_DEPENDS */*_test.cpp)
add_executable(ptxrt_tests ${tests} ${PROJECT_SOURCE_DIR}/host/cpu/check/vector_clock.cpp)
ptxrt_precompile(ptxrt_tests <gtest/gtest.h> <random> <regex>)
# Optimising these takes longer than running them.
target_compile_options(ptxrt_tests PRIVATE -O0)
target_compile_definitions(ptxrt_tests PRIVATE PTXRT_LOADER_KERNELS="${kernels}"
                                               PTXRT_CPU_DRIVER="$<TARGET_FILE:ptxrt_cpu>")
target_link_libraries(ptxrt_tests PRIVATE ptxrt_api ptxrt_loader ptxrt_compression GTest::gtest_main)
add_dependencies(ptxrt_tests loader_kernels ptxrt_cpu)

find_path(PTXRT_CUDA_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME /usr/local/cuda
          PATH_SUFFIXES include targets/x86_64-linux/include)
if(PTXRT_CUDA_INCLUDE_DIR)
  target_include_directories(ptxrt_tests SYSTEM PRIVATE ${PTXRT_CUDA_INCLUDE_DIR})
endif()

find_program(PTXRT_PTXAS ptxas HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
target_compile_definitions(ptxrt_tests PRIVATE PTXRT_PTXAS="${PTXRT_PTXAS}")

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
