// The last stage of the pipeline, which writes each line as text (text_writer.cpp, with the
// `prefix` and `colour` options) or as JSON (json_writer.cpp). Lines arrive without their newline.
#pragma once

#include "format/digits.hpp"
#include "format/text_buffer.hpp"
#include "loader/printf/lines/thread_set.hpp"

#include <memory>
#include <ptxrt/host/assertion.hpp>
#include <ptxrt/host/options.hpp>
#include <span>

namespace ptxrt::loader {

class line_writer {
public:
  virtual ~line_writer() = default;
  virtual void write(const origin &from, std::string_view text) = 0;
  /// A line that `threads` printed `count` times in all.
  virtual void write_collapsed(const launch_identity &launch, uint64_t count,
                               std::span<const thread_box> threads, std::string_view text) = 0;
  /// A failed assert, which the diagnostics show in any case.
  virtual void write_assertion(const origin & /*from*/, const assertion & /*failed*/) {}
};

/// Gives the number of the launch that has this grid id.
using launch_numbering = std::function<uint64_t(uint32_t)>;

std::unique_ptr<line_writer> make_text_writer(format::text_buffer &out,
                                              const line_options &settings);
std::unique_ptr<line_writer> make_json_writer(format::text_buffer &out, launch_numbering number_of);

/// Appends `x,y,z`.
inline void append_index(format::text_buffer &out, dim3 index) {
  char *end = out.room_for(3 * format::number_room);
  for (const uint32_t axis : {index.x, index.y, index.z}) {
    end = format::write_decimal(end, axis);
    *end++ = ',';
  }
  out.keep_up_to(end - 1);
}

} // namespace ptxrt::loader
