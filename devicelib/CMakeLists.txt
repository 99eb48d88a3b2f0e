# The device library is built by LLVM's own clang, whatever compiles the host code. Its flags are in
# compile_flags.txt, where clangd and clang-tidy find them too.
set(library_dir ${PROJECT_BINARY_DIR}/lib/ptxrt)
file(MAKE_DIRECTORY ${library_dir})
set(nvptx_flags --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx63 --cuda-path=/nonexistent)
set(c_flags ${nvptx_flags} -ffreestanding -O2 -Wall -Wextra)
# Absolute, because CMake reads a dependency file's relative paths from the build folder.
set(include_flags -I${CMAKE_CURRENT_SOURCE_DIR}/include)

function(compile_device_sources objects_variable)
  foreach(source IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${source} name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    set(flags @compile_flags.txt)
    if(source MATCHES "\\.c$")
      set(flags ${c_flags})
    elseif(source STREQUAL warp.cu)
      # A lane that is not the source may pass a shuffle an uninitialised value.
      list(APPEND flags -Xclang -no-enable-noundef-analysis)
    endif()
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${PTXRT_CLANG} ${include_flags} ${flags} $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>
              -MD -MF ${object}.d -emit-llvm -c
              ${CMAKE_CURRENT_SOURCE_DIR}/src/${source} -o ${object}
      DEPENDS src/${source} compile_flags.txt
      DEPFILE ${object}.d
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${objects_variable} ${objects} PARENT_SCOPE)
endfunction()

function(emit_ptx name bitcode)
  add_custom_command(
    OUTPUT ${library_dir}/${name}.ptx
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llc -mcpu=sm_70 -mattr=+ptx63 ${bitcode} -o ${library_dir}/${name}.ptx
    DEPENDS ${bitcode}
    VERBATIM)
endfunction()

# Writes STEM.old.ll, which is STEM.bc in the syntax of LLVM 16.
function(downgrade stem)
  add_custom_command(
    OUTPUT ${stem}.old.ll
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link -S ${stem}.bc -o ${stem}.new.ll
    COMMAND ptxrt_prepare_library downgrade ${stem}.new.ll ${stem}.old.ll
    DEPENDS ${stem}.bc ptxrt_prepare_library
    VERBATIM)
endfunction()

# The bitcode includes the C library, because clang reads only the functions that a kernel uses. The
# PTX does not, because the loader parses all of it.
function(link_device_library name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${stem}.runtime.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${ARGN} -o ${stem}.linked.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt -passes=always-inline,function\(instcombine<no-verify-fixpoint>,simplifycfg\)
            ${stem}.linked.bc -o ${stem}.runtime.bc
    DEPENDS ${ARGN}
    VERBATIM)
  downgrade(${stem}.runtime)
  add_custom_command(
    OUTPUT ${library_dir}/${name}.bc
    COMMAND ${oldest_llvm_link} ${stem}.runtime.old.ll ${libc}.old.ll -o ${library_dir}/${name}.bc
    DEPENDS ${stem}.runtime.old.ll ${libc}.old.ll
    VERBATIM)
  emit_ptx(${name} ${stem}.runtime.bc)
endfunction()

include(src/libc/libc.cmake)
list(APPEND libc_parts ${CMAKE_CURRENT_SOURCE_DIR}/src/int128.ll)
set(libc ${CMAKE_CURRENT_BINARY_DIR}/libc)
# A kernel is lowered before the library is linked in, so the library is lowered here.
add_custom_command(
  OUTPUT ${libc}.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link -S --suppress-warnings ${libc_parts} -o ${libc}.linked.ll
  COMMAND ptxrt_prepare_library lower ${libc}.linked.ll ${libc}.lowered.ll
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt -passes=always-inline ${libc}.lowered.ll -o ${libc}.bc
  DEPENDS ${libc_parts} ptxrt_prepare_library
  VERBATIM)
downgrade(${libc})
emit_ptx(ptxrt-libc ${libc}.bc)

compile_device_sources(common thread.cu warp.cu atomic.cu libc.cu cxx_runtime.cu variadic_printf.c)
compile_device_sources(startup startup/startup.cu)
list(APPEND common ${startup})
compile_device_sources(own runtime.cu system_calls.cu)
compile_device_sources(driver driver/system_calls.cu driver/block_sizes.cu)
link_device_library(ptxrt ${common} ${own})
link_device_library(ptxrt-driver ${CMAKE_CURRENT_SOURCE_DIR}/src/driver/interpose.ll ${common} ${driver})

# No compiler calls these. Only the loader has them, and appends them to modules.
compile_device_sources(site_writers call_sites/writers.cu)
emit_ptx(ptxrt-sites ${site_writers})

set(library_files ptxrt.bc ptxrt.ptx ptxrt-driver.bc ptxrt-driver.ptx ptxrt-libc.ptx ptxrt-sites.ptx)
list(TRANSFORM library_files PREPEND ${library_dir}/)
add_custom_target(ptxrt_devicelib ALL DEPENDS ${library_files})

add_library(ptxrt_headers INTERFACE)
target_include_directories(ptxrt_headers INTERFACE include)
