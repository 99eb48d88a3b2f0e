#include "cli/file_format.hpp"

#include "cli/files.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>

namespace ptxrt::cli {
namespace {

/// The last character may be cut short.
bool is_utf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  for (const char *at = bytes.begin(); at != bytes.end();) {
    if (utf::utf_traits<char>::decode(at, bytes.end()) == utf::illegal) {
      return false;
    }
  }
  return true;
}

/// Raw numbers almost always have many control characters among them. A few numbers, or one that
/// repeats, may have none, so text must also show words or digits, or be named as text.
bool is_text(const std::filesystem::path &path, std::string_view whole) {
  const std::string_view bytes = whole.substr(0, size_t{1} << 16);
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const size_t controls = std::ranges::count_if(bytes, [&](uint8_t byte) {
    // DOS ends a text with ^Z, and ESC starts a colour.
    return byte < ' ' && (byte < '\t' || byte > '\r') && byte != 0x1A && byte != 0x1B &&
           (byte != 0 || !is_utf16);
  });
  if (controls == 0 && !bytes.empty() &&
      (is_utf16 || bytes.starts_with("\xEF\xBB\xBF") ||
       has_extension(path, {".txt", ".csv", ".tsv", ".json"}) ||
       bytes.find_first_not_of("0123456789+-.,;eE[] \t\r\n") == std::string_view::npos)) {
    return true;
  }
  constexpr size_t period = sizeof(double);
  const bool repeats = bytes.size() > period && bytes.starts_with(bytes.substr(period));
  const size_t accents = std::ranges::count_if(bytes, [](uint8_t byte) { return byte >= 0x80; });
  return !repeats && bytes.find_first_of(" ,\t\r\n") != std::string_view::npos &&
         (controls + accents <= bytes.size() / 8 || (controls == 0 && is_utf8(bytes)));
}

bool is_pickle(const std::filesystem::path &path, std::string_view bytes) {
  // From protocol 2 on, a pickle starts with its number. Every one ends with the opcode STOP.
  const bool has_header = bytes.size() > 4 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
  const bool has_old_header = bytes.starts_with("cnumpy") || bytes.starts_with("]q") ||
                              bytes.starts_with("}q") || bytes.starts_with("(lp");
  return ((has_header || has_old_header) && bytes.ends_with('.')) ||
         has_extension(path, {".pkl", ".pickle"});
}

} // namespace

std::optional<file_format> encoded_format(const std::filesystem::path &path,
                                          std::string_view bytes) {
  static constexpr auto by_magic = std::to_array<std::pair<std::string_view, file_format>>({
      {"PK\x03\x04", {"a zip archive", "the library that saved it"}},
      {"\x1F\x8B\x08", {"compressed", "gzip.open"}},
      {"\x89HDF\r\n", {"an HDF5 file", "h5py"}},
      {"MATLAB ", {"a MATLAB file", "scipy.io.loadmat"}},
      {"\x89PNG\r\n", {"a PNG image", "PIL.Image.open"}},
  });
  for (const auto &[magic, format] : by_magic) {
    if (bytes.starts_with(magic)) {
      return format;
    }
  }
  if (is_pickle(path, bytes)) {
    return file_format{"a pickle", "pickle.load"};
  }
  if (is_text(path, bytes)) {
    return file_format{"text", "numpy.loadtxt"};
  }
  return std::nullopt;
}

} // namespace ptxrt::cli
