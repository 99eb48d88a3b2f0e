#include "cli/data/file_format.hpp"

#include "cli/support/errors.hpp"
#include "toolchain/support/input_file.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cstring>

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

/// Whether the last byte of each number is the exponent of a float of typical size: about 1e-3 to
/// 1e9 in 32 bits, and 0.1 to 200 in 16. Spaces, commas, line ends and small letters are not.
bool are_typical_floats(std::string_view bytes, size_t number_size) {
  const auto [lowest, highest] = number_size == 2 ? std::pair(0x2D, 0x5A) : std::pair(0x3A, 0x4E);
  for (size_t at = number_size - 1; at < bytes.size(); at += number_size) {
    if (const int exponent = bytes[at] & 0x7F; exponent < lowest || exponent > highest) {
      return false;
    }
  }
  return bytes.size() % number_size == 0;
}

/// Raw numbers almost always have many bytes that are no characters. A few floats, or one that
/// repeats, may have none, as 0.7f is "333?".
bool is_text(const std::filesystem::path &path, std::string_view whole, size_t number_size) {
  const std::string_view bytes = whole.substr(0, size_t{1} << 16);
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  const size_t controls = std::ranges::count_if(bytes, [&](uint8_t byte) {
    // DOS ends a text with ^Z, and ESC starts a colour.
    return byte == 0x7F || (byte < ' ' && (byte < '\t' || byte > '\r') && byte != 0x1A &&
                            byte != 0x1B && (byte != 0 || !is_utf16));
  });
  if (controls == 0 && !bytes.empty() &&
      (is_utf16 || has_extension(path, {".txt", ".csv", ".tsv", ".json"}))) {
    return true;
  }
  const size_t accents = std::ranges::count_if(bytes, [](uint8_t byte) { return byte >= 0x80; });
  return (controls + accents <= bytes.size() / 8 || (controls == 0 && is_utf8(bytes))) &&
         !are_typical_floats(bytes, number_size);
}

/// The size of the operand that starts `rest`, as Python's pickletools lists them. More than all of
/// `rest` if it is cut short, or there is no such opcode.
size_t pickle_operand_size(char opcode, std::string_view rest) {
  struct family {
    std::string_view opcodes;
    size_t bytes = 0;
    bool is_length = false; ///< Those bytes count further ones.
    size_t lines = 0;
  };
  static constexpr auto families = std::to_array<family>({
      {"()]}NQRabdelostu\x81\x85\x86\x87\x88\x89\x8F\x90\x91\x92\x93\x94\x97\x98"},
      {"Khq\x80\x82", 1},
      {"M\x83", 2},
      {"Jjr\x84", 4},
      {"G\x95", 8},
      {"CU\x8A\x8C", 1, true},
      {"BTX\x8B", 4, true},
      {"\x8D\x8E\x96", 8, true},
      {.opcodes = "FILPSVgp", .lines = 1},
      {.opcodes = "ci", .lines = 2},
  });
  const auto *found = std::ranges::find_if(families, [&](const family &each) {
    return each.opcodes.find(opcode) != std::string_view::npos;
  });
  if (found == families.end()) {
    return SIZE_MAX;
  }
  size_t size = found->bytes;
  if (found->is_length) {
    uint64_t length = 0;
    std::memcpy(&length, rest.data(), std::min(size, rest.size()));
    size += std::min(length, rest.size());
  }
  for (size_t line = 0; line < found->lines; ++line) {
    size = std::min(rest.find('\n', size), rest.size()) + 1;
  }
  return size;
}

/// Whether its opcodes lead to STOP. More may follow one that starts with its protocol's number.
bool is_pickle(std::string_view bytes) {
  const bool has_header = bytes.size() > 4 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
  std::string_view rest = bytes;
  while (!rest.empty() && rest[0] != '.') {
    const size_t operand = pickle_operand_size(rest[0], rest.substr(1));
    rest.remove_prefix(std::min(operand, rest.size() - 1) + 1);
  }
  // Two bytes are too few to tell from a number.
  return !rest.empty() && bytes.size() - rest.size() > 2 && (has_header || rest.size() == 1);
}

} // namespace

std::optional<file_format> encoded_format(const std::filesystem::path &path, std::string_view bytes,
                                          size_t number_size) {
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
  if (is_pickle(bytes) || has_extension(path, {".pkl", ".pickle"})) {
    return file_format{"a pickle", "pickle.load"};
  }
  if (is_text(path, bytes, number_size)) {
    return file_format{"text", "numpy.loadtxt"};
  }
  return std::nullopt;
}

} // namespace ptxrt::cli
