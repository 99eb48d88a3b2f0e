# The suite `sanitize` runs the unit tests of the host code in two instrumented copies of it. To be
# quick, they take the PTX parser, which has a fuzzer, the JIT compiler and the checker from the
# plain build.

# These need flags of their own.
set(left_plain "^(rewrite/embedded_lib[a-z]*|rewrite/sites/writers|abi/arithmetic).cpp")

# Gives `target` those sources of `original` whose paths match, as one unity file for each folder.
function(take_sources target original pattern)
  get_target_property(root ${original} SOURCE_DIR)
  get_target_property(sources ${original} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${root})
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root} OUTPUT_VARIABLE name)
    if(name MATCHES "^(${pattern})" AND NOT name MATCHES "${left_plain}")
      target_sources(${target} PRIVATE ${source})
      get_property(is_apart SOURCE ${source} DIRECTORY ${root} PROPERTY SKIP_UNITY_BUILD_INCLUSION)
      get_property(group SOURCE ${source} DIRECTORY ${root} PROPERTY UNITY_GROUP)
      if(NOT is_apart)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${original}_${group})
      endif()
    endif()
  endforeach()
endfunction()

find_package(GTest REQUIRED)
get_target_property(test_definitions ptxrt_tests COMPILE_DEFINITIONS)
list(FILTER test_definitions EXCLUDE REGEX ^PTXRT_CPU_DRIVER=)
set(thread_tests "cpu/driver_|api/host_concurrency|loader/(lines|output|ring_|shared_ring)")
set(address_tests "${thread_tests}|common/format|loader/(call_filter|heap_stats|mutation)")

# From an archive, the linker takes only what the instrumented objects lack.
add_library(ptxrt_plain_cpu STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:ptxrt_cpu>)
set_target_properties(ptxrt_plain_cpu PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD OFF)

add_custom_target(ptxrt_sanitized)
foreach(sanitizer IN ITEMS address thread)
  set(driver ptxrt_${sanitizer}_cpu)
  set(tests ptxrt_${sanitizer}_tests)
  add_library(${driver} MODULE EXCLUDE_FROM_ALL)
  add_executable(${tests} EXCLUDE_FROM_ALL)
  add_dependencies(${tests} ${driver} loader_kernels)
  add_dependencies(ptxrt_sanitized ${tests})

  take_sources(${driver} ptxrt_cpu "abi/|driver/|exec/")
  take_sources(${tests} ptxrt_common format/)
  take_sources(${tests} ptxrt_loader .)
  take_sources(${tests} ptxrt_api .)
  take_sources(${tests} ptxrt_tests "${${sanitizer}_tests}")

  ptxrt_sanitizer_flags(flags ${sanitizer})
  foreach(target IN ITEMS ${driver} ${tests})
    target_compile_options(${target} PRIVATE -O0 ${flags})
    target_link_options(${target} PRIVATE ${flags})
    ptxrt_precompile(${target})
    # clang-tidy would read each file three times.
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON
                                               UNITY_BUILD_MODE GROUP)
  endforeach()

  target_include_directories(${driver} SYSTEM PRIVATE ${PTXRT_LLVM_INCLUDE_DIR})
  target_link_libraries(${driver} PRIVATE ptxrt_plain_cpu ptxrt_common Boost::context
                                          ${PTXRT_LLVM_LIBRARY})
  target_link_options(${driver} PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
  set_target_properties(${driver} PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                             LIBRARY_OUTPUT_DIRECTORY ${sanitizer}/ptxrt/cpu)
  target_compile_definitions(${tests} PRIVATE ${test_definitions} PTXRT_VERSION="${PROJECT_VERSION}"
                                              PTXRT_CPU_DRIVER="$<TARGET_FILE:${driver}>")
  target_link_libraries(${tests} PRIVATE ptxrt_loader GTest::gtest_main)
  set_target_properties(${tests} PROPERTIES OUTPUT_NAME tests RUNTIME_OUTPUT_DIRECTORY ${sanitizer})
endforeach()
