# All of the C library but <math.h>.

# Without the first flag, newlib reads strings a word at a time, and so past their ends.
compile_libc_sources(from_newlib NEWLIB_HEADERS SOURCES newlib_strings.c newlib_stdlib.c
                     FLAGS -DPREFER_SIZE_OVER_SPEED -D_REENT_SMALL -D_GNU_SOURCE -fno-strict-aliasing
                           -ffp-contract=off)
compile_libc_sources(in_c SOURCES ctype.c errno.c stdlib.c string.c)
add_libc_part(standard OBJECTS ${from_newlib} ${in_c} EXPORTS exports.txt)
