# These are built only when asked for. Each compiles its own copy of the code that it tries, for the
# sanitizers to see.
function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/host/)
  file(GLOB sources ${ARGN})
  add_library(${name}_code OBJECT EXCLUDE_FROM_ALL ${sources})
  # clang-tidy would read each of those files twice.
  set_target_properties(${name}_code PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name}_code PUBLIC -O1 -gline-tables-only ${sanitizers})
  target_link_options(${name}_code PUBLIC ${sanitizers})
  target_compile_definitions(${name}_code PUBLIC _GLIBCXX_ASSERTIONS)
  target_include_directories(${name}_code PUBLIC $<TARGET_PROPERTY:ptxrt_common,INCLUDE_DIRECTORIES>)
  target_link_libraries(${name}_code PUBLIC ptxrt_headers fmt::fmt)

  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${name}_code)
endfunction()

add_fuzzer(ptx_fuzzer common/ptx/*.cpp cpu/ptx/*.cpp)
add_fuzzer(fat_binary_fuzzer common/fatbin/*.cpp common/ptx/*.cpp)
target_link_libraries(fat_binary_fuzzer_code PUBLIC ptxrt_compression)
add_fuzzer(format_fuzzer common/format/*.cpp)
add_fuzzer(record_fuzzer common/format/*.cpp loader/printf/lines/*.cpp loader/printf/launch_table.cpp
           loader/printf/record*.cpp loader/printf/ring_reader.cpp)
