find_program(PTXRT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(seeds 1 2 3)
foreach(seed IN ITEMS None ${seeds})
  string(REGEX REPLACE "seed-None" "." folder seed-${seed})
  configure_file(lit.site.cfg.py.in ${folder}/lit.site.cfg.py @ONLY)
endforeach()
list(TRANSFORM seeds PREPEND seed-)

add_subdirectory(fuzz)
add_subdirectory(unit)
add_subdirectory(sanitize)

foreach(suite IN ITEMS api bundle check cli codegen cpu cudart examples headers infrastructure
                       install ir layout libc runtime ${seeds} stored unit)
  add_test(NAME ${suite} COMMAND ${PTXRT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/${suite})
endforeach()
