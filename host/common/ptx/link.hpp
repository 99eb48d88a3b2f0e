// Links modules of PTX text into one, by nvlink's rules.
//
// The image is each input's text under a comment that names it, with every line where it was. Only
// names, headers and file numbers change, so a line of the image leads back to its input.
#pragma once

#include "ptx/outline.hpp"

#include <functional>

namespace ptxrt::ptx {

struct link_input {
  std::string name;
  outline code;
};

/// The inputs cannot be linked. The message has a line for each error.
class link_error : public std::runtime_error {
public:
  using runtime_error::runtime_error;
};

/// Whether the device has a function that no input needs to define.
using provided_functions = std::function<bool(std::string_view name)>;

/// Takes at least one input. Throws `link_error`.
std::string link(std::span<const link_input> inputs, const provided_functions &is_provided);

/// Whether `link` made this text.
bool is_linked_image(std::string_view text);

/// The text of one input with a stub for each import, so that it can be compiled alone.
std::string with_stubs(const outline &code, const provided_functions &is_provided);

/// Turns each "PTX line 120" of a message about `image` into "PTX line 7 of b.ptx". It changes
/// nothing if `link` did not make the image.
std::string with_input_lines(std::string_view message, std::string_view image);

} // namespace ptxrt::ptx
