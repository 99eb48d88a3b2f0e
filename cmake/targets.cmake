# The targets that users link, under the names that find_package gives them too.
add_library(ptxrt_public_headers INTERFACE)
target_include_directories(
  ptxrt_public_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/devicelib/include>
                                 $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>
                                 $<INSTALL_INTERFACE:include>)
# CMake refuses a C++ feature in a folder that has enabled only C.
target_compile_features(ptxrt_public_headers INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_link_libraries(ptxrt_api INTERFACE ptxrt_public_headers)

# The runtime API's headers come last in the search, so that a toolkit's and the system's win.
set(shims include/ptxrt/detail/shims/no_toolkit)
target_compile_options(
  ptxrt_cudart INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:$<BUILD_INTERFACE:-idirafter${PROJECT_SOURCE_DIR}/devicelib/${shims}>>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:$<INSTALL_INTERFACE:-idirafter$<INSTALL_PREFIX>/${shims}>>")

add_library(ptxrt::headers ALIAS ptxrt_public_headers)
add_library(ptxrt::loader ALIAS ptxrt_api)
add_library(ptxrt::cudart ALIAS ptxrt_cudart)
set_target_properties(ptxrt_public_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(ptxrt_api PROPERTIES EXPORT_NAME loader)
set_target_properties(ptxrt_cudart PROPERTIES EXPORT_NAME cudart)
if(PTXRT_BUILD_PROGRAM)
  add_executable(ptxrt::ptxrt ALIAS ptxrt)
endif()

# The parts find each other by relative paths, so a parent project's output folders must not move
# them. `kind` is RUNTIME or LIBRARY.
function(ptxrt_pin_output kind target)
  get_target_property(folder ${target} ${kind}_OUTPUT_DIRECTORY)
  foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER ${configuration} configuration)
    set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY_${configuration} ${folder})
  endforeach()
endfunction()
ptxrt_pin_output(RUNTIME ptxrt_clang)
ptxrt_pin_output(LIBRARY ptxrt_api)
ptxrt_pin_output(LIBRARY ptxrt_cudart)
if(PTXRT_BUILD_CPU_DEVICE)
  ptxrt_pin_output(LIBRARY ptxrt_cpu)
endif()
if(PTXRT_BUILD_PROGRAM)
  ptxrt_pin_output(RUNTIME ptxrt)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(ptxrt_public_headers PROPERTIES SYSTEM ON)
  # These are opened by path, and a parent may build only what its own targets need.
  if(PTXRT_BUILD_CPU_DEVICE)
    add_dependencies(ptxrt_api ptxrt_cpu)
    add_dependencies(ptxrt_cudart ptxrt_cpu)
  endif()
  if(PTXRT_BUILD_PROGRAM)
    add_dependencies(ptxrt ptxrt_cudart)
  endif()
  if(NOT PTXRT_INSTALL)
    set_target_properties(ptxrt_cudart PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()
