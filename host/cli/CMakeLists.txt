add_executable(
  ptxrt
  architectures.cpp argument.cpp binding.cpp clang.cpp compile.cpp devices.cpp dump.cpp element.cpp files.cpp
  heap_report.cpp host_code.cpp inspect.cpp installation.cpp kernel_choice.cpp libdevice.cpp main.cpp
  npy.cpp numbers.cpp nvcc.cpp process.cpp run.cpp standard_streams.cpp watchdog.cpp)
target_compile_definitions(ptxrt PRIVATE PTXRT_VERSION="${PROJECT_VERSION}" PTXRT_CLANG="${PTXRT_CLANG}")
target_include_directories(ptxrt SYSTEM PRIVATE ${PTXRT_LLVM_INCLUDE_DIR})
target_link_libraries(ptxrt PRIVATE ptxrt_loader Boost::filesystem CLI11::CLI11 ${PTXRT_LLVM_DEMANGLER})
ptxrt_precompile(ptxrt <regex>)
# inspect.cpp would hide the loader's `describe`. The others are slow enough to need a core each.
set_source_files_properties(inspect.cpp main.cpp process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(ptxrt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(${PROJECT_SOURCE_DIR}/cmake/package/ptxrt-flags.cmake)
list(JOIN ptxrt_generations ", " generations)
set(flag_arrays "")
foreach(group IN ITEMS own_version toolkit_version cuda own_headers toolkit_headers nvptx c ir)
  list(JOIN ptxrt_flags_${group} "\", \"" items)
  string(APPEND flag_arrays "inline constexpr std::array ${group} = {\"${items}\"};\n")
endforeach()
configure_file(flags.hpp.in flags.hpp @ONLY)
target_include_directories(ptxrt PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
