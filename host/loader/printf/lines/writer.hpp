// The last stage of the pipeline, which writes each line as text (text_writer.cpp, with the
// `where`, `prefix` and `colour` options) or as JSON (json_writer.cpp). Lines arrive without their
// newline.
#pragma once

#include "format/digits.hpp"
#include "format/text_buffer.hpp"
#include "loader/printf/lines/thread_set.hpp"

#include <map>
#include <memory>
#include <ptxrt/host/assertion.hpp>
#include <ptxrt/host/options.hpp>
#include <span>

namespace ptxrt::loader {

/// The origin of a line that `threads` printed `count` times in all.
struct collapsed_origin {
  launch_identity launch;
  const source_location *where;
  uint64_t count;
  std::span<const thread_box> threads;
};

class line_writer {
public:
  virtual ~line_writer() = default;
  virtual void write(const origin &from, std::string_view text) = 0;
  virtual void write_collapsed(const collapsed_origin &from, std::string_view text) = 0;
  /// A failed assert, which the diagnostics show in any case.
  virtual void write_assertion(const origin & /*from*/, const assertion & /*failed*/) {}
};

/// Gives the number of the launch that has this grid id.
using launch_numbering = std::function<uint64_t(uint32_t)>;

std::unique_ptr<line_writer> make_text_writer(format::text_buffer &out,
                                              const line_options &settings);
std::unique_ptr<line_writer> make_json_writer(format::text_buffer &out, launch_numbering number_of);

// The writers reserve a line's space once, and fill it with these. Each returns the end of its
// text.

inline constexpr size_t index_room = 3 * format::number_room;

inline char *write_text(char *at, std::string_view text) {
  return std::copy(text.begin(), text.end(), at);
}

/// Writes `x,y,z`.
inline char *write_index(char *at, dim3 index) {
  at = format::write_decimal(at, index.x);
  if ((index.y | index.z) == 0) {
    return write_text(at, ",0,0");
  }
  at = format::write_decimal(write_text(at, ","), index.y);
  return format::write_decimal(write_text(at, ","), index.z);
}

/// Keeps the part of a line that depends only on its place in the source.
class text_by_place {
public:
  template <class Make> std::string_view get(const source_location *where, Make make) {
    if (last_ == nullptr || last_->first != where) [[unlikely]] {
      const auto [entry, is_new] = all_.try_emplace(where);
      if (is_new) {
        entry->second = make();
      }
      last_ = &*entry;
    }
    return last_->second;
  }

private:
  std::map<const source_location *, std::string> all_;
  const std::pair<const source_location *const, std::string> *last_ = nullptr;
};

} // namespace ptxrt::loader
