add_library(ptxrt_api SHARED buffer.cpp c_api.cpp c_structs.cpp device.cpp device_state.cpp kernel.cpp
                             module.cpp stream.cpp)
target_compile_definitions(ptxrt_api PRIVATE PTXRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxrt_api PRIVATE ptxrt_loader)
ptxrt_precompile(ptxrt_api)
# It cannot be unloaded, because it has a thread and a handler for exit.
target_link_options(ptxrt_api PRIVATE LINKER:-z,nodelete LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ptxrt_api PROPERTIES OUTPUT_NAME ptxrt SOVERSION 0 VERSION ${PROJECT_VERSION}
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                           LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Copies, not links, so that the build tree can be moved.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/.. ../include/*)
foreach(header IN LISTS public_headers)
  configure_file(../${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
