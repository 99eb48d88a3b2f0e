// What the loader's messages call each setting when they advise changing it.
#pragma once

#include <string_view>

namespace ptxrt::loader {

/// The defaults are the fields of `ptxrt::options`. The ptxrt program passes its flags instead.
struct setting_names {
  std::string_view heap_size = "heap_size in the host API";
  std::string_view buffer_size = "buffer_size in the host API";
  std::string_view stack_size = "stack_size in the host API";
  std::string_view checks_heap = "checks_heap in the host API";
  std::string_view hold_limit = "hold_limit in the host API";
  std::string_view cooperative = "kernel::cooperative in the host API";
};

} // namespace ptxrt::loader
