// The buffer that formatted text is written into, on its way to a sink.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace ptxrt::format {

using text_sink = std::function<void(std::string_view)>;

/// Collects text and passes it on in large pieces, so that memory stays flat.
class text_buffer {
public:
  explicit text_buffer(text_sink sink) : sink_(std::move(sink)) {}

  /// Reserves `size` more bytes. Write to them, and then pass the end of the text to `keep_up_to`.
  char *room_for(size_t size) {
    if (size > bytes_.size() - size_) [[unlikely]] {
      grow(size);
    }
    return bytes_.data() + size_;
  }
  void keep_up_to(const char *end) { size_ = end - bytes_.data(); }

  void append(std::string_view text) {
    keep_up_to(std::copy(text.begin(), text.end(), room_for(text.size())));
  }

  /// Gives the text to the caller in place of the sink. It lasts until the next write.
  std::string_view take() { return {bytes_.data(), std::exchange(size_, 0)}; }

  void flush() {
    if (size_ != 0) {
      sink_({bytes_.data(), size_});
      size_ = 0;
    }
  }

  /// Call this between calls to printf, so that a piece ends where a call does.
  void flush_if_full() {
    if (size_ >= full) [[unlikely]] {
      flush();
    }
  }

private:
  static constexpr size_t full = size_t{64} << 10;
  /// Above this size the buffer flushes even within a call, which may have many wide fields.
  static constexpr size_t huge = size_t{4} << 20;

  [[gnu::noinline]] void grow(size_t size) {
    if (size_ >= huge) {
      flush();
    }
    bytes_.resize(std::max({bytes_.size(), size_ + size, std::min(2 * bytes_.size(), huge)}));
  }

  text_sink sink_;
  std::string bytes_; ///< The text, followed by spare space.
  size_t size_ = 0;
};

} // namespace ptxrt::format
