#include "cudart/program_runtime.hpp"

#include "cudart/launcher_link.hpp"

#include <dlfcn.h>

namespace ptxrt::cudart {

bool may_program_attach() {
  const launcher_settings &given = settings_from_launcher();
  return !loader::has_line_options(given.options.lines) && !given.options.checks_heap &&
         !given.front_end.needs_red_zones && !given.fixes_heap_size && !given.fixes_buffer_size;
}

void flush_program_runtime() {
  static void *const library = dlopen("libptxrt.so.0", RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) {
    return;
  }
  static const auto flush = reinterpret_cast<decltype(&ptxrt_flush)>(dlsym(library, "ptxrt_flush"));
  static const auto message =
      reinterpret_cast<decltype(&ptxrt_last_error)>(dlsym(library, "ptxrt_last_error"));
  if (flush() == PTXRT_ERROR_ASSERT) {
    throw kernel_failure(kernel_failure::cause::assertion, message());
  }
}

} // namespace ptxrt::cudart
