file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ptxrt_api SHARED ${sources})
target_compile_definitions(ptxrt_api PRIVATE PTXRT_VERSION="${PROJECT_VERSION}")
target_link_libraries(ptxrt_api PRIVATE ptxrt_loader)
ptxrt_precompile(ptxrt_api)
# It cannot be unloaded, because it has a thread and a handler for exit.
target_link_options(ptxrt_api PRIVATE LINKER:-z,nodelete LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(ptxrt_api PROPERTIES OUTPUT_NAME ptxrt SOVERSION 0 VERSION ${PROJECT_VERSION}
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                           LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
