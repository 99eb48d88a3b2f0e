file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ptxrt_loader STATIC ${sources})
ptxrt_precompile(ptxrt_loader)
target_link_libraries(ptxrt_loader PUBLIC ptxrt_common PRIVATE ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)
# This file compiles so slowly that it is better built in parallel with the rest.
set_source_files_properties(printf/lines/json_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The assembler embeds the device library's PTX, for binding.
set(library_ptx ${PROJECT_BINARY_DIR}/lib/ptxrt/ptxrt.ptx)
set_source_files_properties(rewrite/embedded_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON OBJECT_DEPENDS ${library_ptx}
                            COMPILE_DEFINITIONS PTXRT_LIBRARY_PTX="${library_ptx}")
set(writers_ptx ${PROJECT_BINARY_DIR}/lib/ptxrt/ptxrt-sites.ptx)
set_source_files_properties(rewrite/sites/writers.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON OBJECT_DEPENDS ${writers_ptx}
                            COMPILE_DEFINITIONS PTXRT_WRITERS_PTX="${writers_ptx}")
set(libc_ptx ${PROJECT_BINARY_DIR}/lib/ptxrt/ptxrt-libc.ptx)
set_source_files_properties(rewrite/embedded_libc.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON OBJECT_DEPENDS ${libc_ptx}
                            COMPILE_DEFINITIONS PTXRT_LIBC_PTX="${libc_ptx}")
add_dependencies(ptxrt_loader ptxrt_devicelib)
