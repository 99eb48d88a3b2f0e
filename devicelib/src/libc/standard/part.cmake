# All of the C library but <math.h>.

# Without the first flag, newlib reads strings a word at a time, and so past their ends.
# Its strcasecmp orders bytes rightly only if char is unsigned.
set(newlib_flags -DPREFER_SIZE_OVER_SPEED -D_REENT_SMALL -D_GNU_SOURCE -Os -funsigned-char -fno-strict-aliasing -ffp-contract=off)
compile_libc_sources(dtoa NEWLIB_HEADERS SOURCES ${newlib_dir}/libc/stdlib/dtoa.c ${newlib_dir}/libc/stdlib/mprec.c
                     FLAGS ${newlib_flags} -w -Dmalloc=allocate_lists)
compile_libc_sources(on_newlib NEWLIB_HEADERS SOURCES decimal.c newlib_stdlib.c newlib_strings.c
                     FLAGS ${newlib_flags} -std=gnu23)
compile_libc_sources(in_c SOURCES ctype.c errno.c stdio.c stdlib.c string.c FLAGS -Os -std=gnu23)

# clang knows where libstdc++ is only when it compiles for the host.
execute_process(COMMAND ${PTXRT_CLANG} -xc++ -fsyntax-only -v /dev/null ERROR_VARIABLE search_list)
string(REGEX MATCHALL "\n /[^ \n]*/c\\+\\+/[^ \n]*" libstdcxx_dirs "${search_list}")
list(TRANSFORM libstdcxx_dirs REPLACE "^\n " -isystem)
# A link, because /usr/include must stay off the path.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/libc/include)
file(CREATE_LINK ${PTXRT_FAST_FLOAT_DIR} ${CMAKE_CURRENT_BINARY_DIR}/libc/include/fast_float SYMBOLIC)
ptxrt_notice(fast_float ${PTXRT_FAST_FLOAT_NOTICE})
compile_libc_sources(in_cxx SOURCES cxx_errors.cpp mangled_searches.cpp snprintf.cpp sscanf.cpp strtod.cpp
                     FLAGS -Os -std=c++20 -fno-exceptions -DNDEBUG -isystem${CMAKE_CURRENT_BINARY_DIR}/libc/include
                           -isystem${headers_dir}/ptxrt/detail/shims/libstdcxx ${libstdcxx_dirs})

add_libc_part(standard OBJECTS ${dtoa} ${on_newlib} ${in_c} ${in_cxx} EXPORTS exports.txt)
