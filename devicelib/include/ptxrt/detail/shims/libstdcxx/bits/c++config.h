// Fits the host's libstdc++ headers to the device, for plain C++. Its configuration describes glibc
// and a compiled libstdc++, and the device has neither.
#pragma once

#include_next <bits/c++config.h>

#undef _GLIBCXX_HAS_GTHREADS
#undef _GLIBCXX_HAVE_LINUX_FUTEX
#undef _GLIBCXX_HAVE_TLS
#undef _GLIBCXX_HAVE_WCTYPE_H
#undef _GLIBCXX_USE_FLOAT128
#undef _GLIBCXX_USE_WCHAR_T

// Each unit then instantiates what it uses of std::string.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0
