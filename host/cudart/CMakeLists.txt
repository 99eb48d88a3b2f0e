file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ptxrt_cudart SHARED ${sources})
target_link_libraries(ptxrt_cudart PRIVATE ptxrt_loader ${CMAKE_DL_LIBS})
ptxrt_precompile(ptxrt_cudart)
# It cannot be unloaded, because it has threads and a handler for exit.
target_link_options(ptxrt_cudart PRIVATE LINKER:-z,nodelete LINKER:--no-undefined LINKER:-Bsymbolic
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It has the name of NVIDIA's library, so it lies where no linker looks unasked.
set_target_properties(ptxrt_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION 13
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt/cudart
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
