# The C library. Each folder is a part, which calls the runtime only through its C functions, and so
# serves both runtimes. This sets `libc_parts` to their files of IR.
set(newlib_root ${CMAKE_CURRENT_BINARY_DIR}/newlib)
file(TIMESTAMP ${PTXRT_NEWLIB_ARCHIVE} archive_time)
string(MD5 archive_id "${PTXRT_NEWLIB_ARCHIVE} ${archive_time}")
if(NOT EXISTS ${newlib_root}/${archive_id})
  file(REMOVE_RECURSE ${newlib_root})
  set(patterns libc/include libc/locale libc/search libc/stdlib libc/string libm/common libm/complex libm/math)
  list(TRANSFORM patterns PREPEND */newlib/)
  file(ARCHIVE_EXTRACT INPUT ${PTXRT_NEWLIB_ARCHIVE} DESTINATION ${newlib_root} 
       PATTERNS ${patterns} */COPYING.NEWLIB)
  file(TOUCH ${newlib_root}/${archive_id})
endif()
file(GLOB newlib_dir LIST_DIRECTORIES true ${newlib_root}/*/newlib)

# ptxrt_notice(NAME FILE) ships the notices of a library whose code is in ours.
function(ptxrt_notice name file)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/doc/ptxrt/notices/${name}.txt COPYONLY)
endfunction()
ptxrt_notice(newlib ${newlib_dir}/../COPYING.NEWLIB)

set(headers_dir ${PROJECT_SOURCE_DIR}/devicelib/include)

# compile_libc_sources(VARIABLE [NEWLIB_HEADERS] SOURCES ... FLAGS ...) compiles C or C++ against
# our headers, or newlib's own. There is no -ffreestanding, because LLVM would then refuse to inline
# these functions into kernels.
function(compile_libc_sources objects_variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg NEWLIB_HEADERS "" "SOURCES;FLAGS")
  set(headers -isystem ${headers_dir}/ptxrt/libc)
  if(arg_NEWLIB_HEADERS)
    set(headers -isystem ${newlib_dir}/libc/include -D__nvptx__ -D_LDBL_EQ_DBL)
  endif()
  set(flags ${nvptx_flags} -nostdlibinc ${arg_FLAGS} -I${headers_dir} ${headers} -isystem ${newlib_dir})
  set(objects "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    cmake_path(GET CMAKE_CURRENT_LIST_DIR FILENAME part)
    cmake_path(GET source FILENAME name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/libc/${part}/${name}.bc)
    # For clang-tidy, an argument a line.
    string(REPLACE ";" "\n" lines "${flags}")
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/libc/${part}/${name}.flags "${lines}")
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${PTXRT_CLANG} -O2 -Xclang -disable-llvm-passes -Wall -Wextra ${flags}
              $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror>
              -MD -MF ${object}.d -emit-llvm -c ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${objects_variable} ${objects} PARENT_SCOPE)
endfunction()

# add_libc_part(NAME OBJECTS ... [ONLY_NEEDED ...] EXPORTS FILE) links and optimises a part. Only the
# names and patterns in FILE stay visible. They become weak last, because LLVM does not inline or
# analyse a weak function.
function(add_libc_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXPORTS "OBJECTS;ONLY_NEEDED")
  cmake_path(ABSOLUTE_PATH arg_EXPORTS BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/libc_${name})
  set(weaken ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/weaken.cmake)
  add_custom_command(
    OUTPUT ${stem}.ll
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${arg_OBJECTS} -o ${stem}.own.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${stem}.own.bc --only-needed ${arg_ONLY_NEEDED} -o ${stem}.linked.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt "-passes=internalize,globaldce,default<O2>" -mcpu=sm_70
            -internalize-public-api-file=${arg_EXPORTS} -S ${stem}.linked.bc -o ${stem}.strong.ll
    COMMAND ${CMAKE_COMMAND} -Dinput=${stem}.strong.ll -Doutput=${stem}.ll -P ${weaken}
    DEPENDS ${arg_OBJECTS} ${arg_ONLY_NEEDED} ${arg_EXPORTS} ${weaken}
    VERBATIM)
  set(libc_parts ${libc_parts} ${stem}.ll PARENT_SCOPE)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/standard/part.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/math/part.cmake)
