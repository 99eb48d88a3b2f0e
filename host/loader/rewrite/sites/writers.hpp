// The writers of devicelib/src/call_sites/ as PTX, which the loader carries inside itself.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// They are parsed on the first call.
const ptx::outline &embedded_site_writers();

/// The writer's body as a block on one line. Its parameters come from `arguments`, which are
/// registers or numbers. `label_suffix` ends each of its labels, and `local_suffix` its local
/// variables, which the caller must declare.
std::string inlined_writer(const ptx::function &writer, const std::vector<std::string> &arguments,
                           std::string_view label_suffix, std::string_view local_suffix);

/// Those declarations. All copies in a function share them, as ptxas would not overlap their own.
std::string declare_locals(const ptx::function &writer, std::string_view local_suffix);

} // namespace ptxrt::loader
