#include "api/sinks.hpp"

#include "loader/support/error.hpp"

namespace ptxrt::detail {
namespace {

thread_local bool inside_sink = false;

sink marked(sink inner) {
  if (!inner) {
    return inner;
  }
  return [inner = std::move(inner)](std::string_view text) {
    inside_sink = true;
    try {
      inner(text);
    } catch (...) {
      inside_sink = false;
      throw;
    }
    inside_sink = false;
  };
}

} // namespace

bool is_in_sink() { return inside_sink; }

void check_not_in_sink() {
  if (inside_sink) {
    throw loader::error("a sink must not call ptxrt");
  }
}

options with_marked_sinks(options settings) {
  settings.output = marked(std::move(settings.output));
  settings.diagnostics = marked(std::move(settings.diagnostics));
  return settings;
}

} // namespace ptxrt::detail
