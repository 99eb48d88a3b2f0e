file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ptxrt ${sources})
target_compile_definitions(ptxrt PRIVATE PTXRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxrt PRIVATE ptxrt_toolchain CLI11::CLI11)
ptxrt_precompile(ptxrt <regex>)
# It is slow enough to need a core of its own.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(ptxrt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
