# ptxrt_add_kernels needs the recipe, the lowering and its errors in every build. Only the ptxrt
# program needs the rest.
file(GLOB ir_sources CONFIGURE_DEPENDS ir/*.cpp)
add_library(ptxrt_recipe STATIC recipe/architectures.cpp recipe/clang_flags.cpp recipe/libstdcxx.cpp ${ir_sources})
target_include_directories(ptxrt_recipe PUBLIC .. ../common ../include)
target_link_libraries(ptxrt_recipe PUBLIC ptxrt_headers fmt::fmt)
add_library(ptxrt_errors STATIC errors/back_end_errors.cpp errors/call_chain.cpp)
target_link_libraries(ptxrt_errors PUBLIC ptxrt_recipe ptxrt_loader)
add_executable(ptxrt_clang recipe/ptxrt_clang.cpp)
target_link_libraries(ptxrt_clang PRIVATE ptxrt_errors)
set_target_properties(ptxrt_clang PROPERTIES OUTPUT_NAME ptxrt-clang
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt)
add_executable(ptxrt_prepare_library recipe/prepare_library.cpp)
target_link_libraries(ptxrt_prepare_library PRIVATE ptxrt_recipe)
set_target_properties(ptxrt_prepare_library PROPERTIES OUTPUT_NAME ptxrt-prepare-library)

if(PTXRT_BUILD_PROGRAM)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp programs/*.cpp support/*.cpp types/*.cpp)
  add_library(ptxrt_toolchain STATIC ${sources})
  target_compile_definitions(ptxrt_toolchain PRIVATE PTXRT_CLANG="${PTXRT_CLANG}")
  target_include_directories(ptxrt_toolchain SYSTEM PUBLIC ${PTXRT_LLVM_INCLUDE_DIR})
  target_link_libraries(ptxrt_toolchain PUBLIC ptxrt_errors Boost::filesystem
                                               ${PTXRT_LLVM_DEMANGLER})
  ptxrt_precompile(ptxrt_toolchain <regex>)
  # It is slow enough to need a core of its own.
  set_source_files_properties(support/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
