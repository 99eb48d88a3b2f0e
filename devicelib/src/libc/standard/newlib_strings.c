/* newlib's <string.h>, in one unit because starting clang costs more than compiling a function. */
#include <ctype.h>

/* The macro reads newlib's table for the locale. */
#undef tolower

#include <libc/string/bcmp.c>
#include <libc/string/bcopy.c>
#include <libc/string/bzero.c>
#include <libc/string/index.c>
#include <libc/string/memccpy.c>
#include <libc/string/memchr.c>
#include <libc/string/memcmp.c>
#include <libc/string/mempcpy.c>
#include <libc/string/memrchr.c>
#include <libc/string/rindex.c>
#include <libc/string/stpcpy.c>
#include <libc/string/stpncpy.c>
#include <libc/string/strcasecmp.c>
#include <libc/string/strcat.c>
#include <libc/string/strchr.c>
#include <libc/string/strcmp.c>
#include <libc/string/strcoll.c>
#include <libc/string/strcpy.c>
#include <libc/string/strcspn.c>
#include <libc/string/strlen.c>
#include <libc/string/strncasecmp.c>
#include <libc/string/strncat.c>
#include <libc/string/strncmp.c>
#include <libc/string/strncpy.c>
#include <libc/string/strnlen.c>
#include <libc/string/strpbrk.c>
#include <libc/string/strrchr.c>
#include <libc/string/strsep.c>
#include <libc/string/strspn.c>
#include <libc/string/strstr.c>
#include <libc/string/strtok_r.c>
#include <libc/string/strxfrm.c>
