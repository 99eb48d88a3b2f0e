# Built only when asked for. It compiles its own copy of the parser, for the sanitizers to see.
file(GLOB parser ${PROJECT_SOURCE_DIR}/host/common/ptx/*.cpp ${PROJECT_SOURCE_DIR}/host/cpu/ptx/*.cpp)
add_library(ptxrt_sanitized_parser OBJECT EXCLUDE_FROM_ALL ${parser})
# clang-tidy would read each of those files twice.
set_target_properties(ptxrt_sanitized_parser PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(ptxrt_sanitized_parser PUBLIC -O1 -gline-tables-only ${sanitizers})
target_compile_definitions(ptxrt_sanitized_parser PUBLIC _GLIBCXX_ASSERTIONS)
target_include_directories(ptxrt_sanitized_parser PUBLIC ${PROJECT_SOURCE_DIR}/host
                                                         ${PROJECT_SOURCE_DIR}/host/common)
target_link_libraries(ptxrt_sanitized_parser PUBLIC ptxrt_headers fmt::fmt)

add_executable(ptx_fuzzer EXCLUDE_FROM_ALL ptx_fuzzer.cpp)
target_link_libraries(ptx_fuzzer PRIVATE ptxrt_sanitized_parser)
target_link_options(ptx_fuzzer PRIVATE ${sanitizers})
