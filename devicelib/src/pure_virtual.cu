// What the compiler puts in a virtual table where a function is pure or deleted.
#include <ptxrt/detail/runtime/linkage.hpp>

// They only trap, so that having an abstract class does not bring printf into a module.
PTXRT_OUTLINE_API __attribute__((weak)) void __cxa_pure_virtual() { ptxrt_trap(); }
PTXRT_OUTLINE_API __attribute__((weak)) void __cxa_deleted_virtual() { ptxrt_trap(); }
