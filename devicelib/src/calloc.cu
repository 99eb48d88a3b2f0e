#include <ptxrt/detail/heap/calloc.hpp>
