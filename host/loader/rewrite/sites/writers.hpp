// The writers of devicelib/src/call_sites/ as PTX, which the loader carries inside itself.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// They are parsed on the first call.
const ptx::outline &embedded_site_writers();

/// The writer's body as a block on one line. Its parameters come from `arguments`, which are
/// registers or numbers, and `suffix` ends each of its labels.
std::string inlined_writer(const ptx::function &writer, const std::vector<std::string> &arguments,
                           std::string_view suffix);

} // namespace ptxrt::loader
