cmake_minimum_required(VERSION 3.25)
project(ptxrt VERSION 0.1.0 DESCRIPTION "An open device runtime for NVIDIA GPUs" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
else()
  # A parent's choice of warnings, and of which are errors, is meant for its own code.
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  add_compile_options(-w)
endif()

# These find the rest from where they lie, so this build uses the copies too.
set(package_dir ${PROJECT_BINARY_DIR}/lib/cmake/ptxrt)
file(GLOB package_files CONFIGURE_DEPENDS cmake/package/* host/toolchain/recipe/architectures.def)
file(MAKE_DIRECTORY ${package_dir})
foreach(file IN LISTS package_files)
  configure_file(${file} ${package_dir}/ COPYONLY)
endforeach()
configure_file(utils/lit_helper/ptxrt_lit.py lib/ptxrt/ptxrt_lit.py COPYONLY)
include(${package_dir}/ptxrt-kernels.cmake)

# Copies, not links, so that the build tree can be moved.
foreach(part IN ITEMS devicelib host)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${part} ${part}/include/*)
  foreach(header IN LISTS headers)
    configure_file(${part}/${header} ${header} COPYONLY)
  endforeach()
endforeach()

# Kernels reach the headers through a folder that holds nothing else. The prefix's own may be
# /usr/include, and then the host's libc would hide clang's headers.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt/include)
file(CREATE_LINK ../../../include/ptxrt ${PROJECT_BINARY_DIR}/lib/ptxrt/include/ptxrt SYMBOLIC)

include(cmake/dependencies.cmake)
include(cmake/compile_time.cmake)
include(cmake/sanitizers.cmake)

add_subdirectory(devicelib)
add_subdirectory(host/common)
ptxrt_unite_folders(ptxrt_common)
if(PTXRT_SANITIZE)
  # The rest is not worth optimising, but every test waits for the lexer.
  target_compile_options(ptxrt_common PRIVATE -O1)
endif()
add_subdirectory(host/loader)
add_subdirectory(host/api)
add_subdirectory(host/cudart)
if(PTXRT_BUILD_CPU_DEVICE)
  add_subdirectory(host/cpu)
  ptxrt_unite_folders(ptxrt_cpu)
endif()
add_subdirectory(host/toolchain)
if(PTXRT_BUILD_PROGRAM)
  add_subdirectory(host/cli)
endif()

option(PTXRT_INSTALL "Add ptxrt's install rules" ${PROJECT_IS_TOP_LEVEL})
include(cmake/targets.cmake)
if(PTXRT_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND PTXRT_INSTALL)
  include(cmake/packages.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CMakeDependentOption)
  cmake_dependent_option(BUILD_TESTING "Build the tests" ON
                         "PTXRT_BUILD_CPU_DEVICE;PTXRT_BUILD_PROGRAM" OFF)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(examples/heat)
    add_subdirectory(test)
    add_subdirectory(utils/bench)
  endif()
endif()
