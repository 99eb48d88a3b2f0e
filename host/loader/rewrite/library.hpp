// The device library as PTX, and the parts of it that a module needs.
#pragma once

#include "ptx/outline.hpp"

namespace ptxrt::loader {

/// The ptxrt.ptx of this build. It is read on the first call.
const ptx::outline &embedded_library();

/// PTX to follow `user`'s: all that `roots` reach in `library`, private and with `suffix` on each
/// name. The state and what the library itself imports keep their names, and are left out if `user`
/// has them.
std::string library_excerpt(const ptx::outline &library,
                            const std::vector<const ptx::function *> &roots,
                            const ptx::outline &user, std::string_view suffix);

} // namespace ptxrt::loader
