# Others' headers, and the templates in them, take most of the time of a build and of clang-tidy.

# With g++ it does not pay.
function(ptxrt_precompile target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_precompile_headers(${target} PRIVATE <algorithm> <deque> <filesystem> <fmt/core.h>
                              <functional> <map> <memory> <mutex> <set> <span> <thread> ${ARGN})
  endif()
endfunction()

# A unity build takes half the time, and suits whoever edits nothing: a parent project, and CI.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_UNITY_BUILD ON)
endif()
# With no batches, a new file does not change which others share a unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# In a unity build, makes one unit of each folder of the target.
function(ptxrt_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(root ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${root})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
