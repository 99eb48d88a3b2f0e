find_program(PTXRT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(fuzz)
add_subdirectory(unit)

foreach(suite IN ITEMS api bundle cli codegen cpu examples headers install runtime unit)
  add_test(NAME ${suite} COMMAND ${PTXRT_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/${suite})
endforeach()
