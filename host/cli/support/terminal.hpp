// Colour, and the status line that shows how long a kernel has run. Only a terminal gets them.
#pragma once

#include <string_view>

namespace ptxrt::cli {

/// Whether the descriptor is a terminal, and neither NO_COLOR nor TERM=dumb is set.
bool wants_colour(int descriptor);

/// Shows `text` on stderr, if that is a terminal and nothing has been written for two seconds.
void show_status(std::string_view text);

/// While one lives, no status is shown. Every write to stdout or stderr needs one.
class status_pause {
public:
  /// `keeps_line` is for text that ends in a carriage return, which a status would overwrite.
  explicit status_pause(bool keeps_line = false);
  ~status_pause();
  status_pause(const status_pause &) = delete;
  status_pause &operator=(const status_pause &) = delete;
};

/// Erases the status, and starts the two seconds again.
inline void clear_status() { const status_pause pause; }

} // namespace ptxrt::cli
