// What libstdc++'s headers call where they would throw. The device has no exceptions, so each
// fails an assert that names the one that would have been thrown.
#include <ptxrt/ptxrt.h>

namespace {

[[noreturn]] void fail(const char *exception, const char *what) {
  ptxrt_assert_fail(what, "libstdc++", 0, exception);
}

} // namespace

// NOLINTBEGIN(bugprone-std-namespace-modification)
namespace std {

void __throw_bad_alloc() { fail("std::bad_alloc", "the size can be allocated"); }
void __throw_bad_array_new_length() {
  fail("std::bad_array_new_length", "the size can be allocated");
}
void __throw_bad_cast() { fail("std::bad_cast", "the cast is valid"); }
void __throw_bad_function_call() { fail("std::bad_function_call", "the function has a target"); }
void __throw_invalid_argument(const char *what) { fail("std::invalid_argument", what); }
void __throw_length_error(const char *what) { fail("std::length_error", what); }
void __throw_logic_error(const char *what) { fail("std::logic_error", what); }
void __throw_out_of_range(const char *what) { fail("std::out_of_range", what); }
void __throw_overflow_error(const char *what) { fail("std::overflow_error", what); }
void __throw_runtime_error(const char *what) { fail("std::runtime_error", what); }

// Filling in the numbers would bring the formatter into each kernel that calls `at` or `substr`.
void __throw_out_of_range_fmt(const char *format, ...) { __throw_out_of_range(format); }

void __glibcxx_assert_fail(const char *file, int line, const char *function,
                           const char *condition) {
  ptxrt_assert_fail(condition, file, line, function);
}

} // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
