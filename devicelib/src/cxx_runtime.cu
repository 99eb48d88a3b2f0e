// What compiled C++ expects of its runtime: new, delete, and the entries for virtual tables.
#include <ptxrt/detail/runtime/linkage.hpp>

// The device has no <new>, and the mangled names need only these.
// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {
struct nothrow_t;
enum class align_val_t : size_t {};
} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)

#define PTXRT_REPLACEABLE PTXRT_DEVICE __attribute__((weak, always_inline))
#include <ptxrt/detail/heap/new_delete.hpp>

// These only trap, so that having an abstract class does not bring printf into a module.
PTXRT_OUTLINE_API __attribute__((weak)) void __cxa_pure_virtual() { ptxrt_trap(); }
PTXRT_OUTLINE_API __attribute__((weak)) void __cxa_deleted_virtual() { ptxrt_trap(); }
