#include "toolchain/support/input_file.hpp"

#include "toolchain/support/error.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstring>
#include <fstream>
#include <unistd.h>

namespace ptxrt::toolchain {
namespace {

namespace fs = std::filesystem;

void check_size(const fs::path &path, size_t size) {
  if (size > max_buffer_size()) {
    throw error("cannot read {}: it is larger than half the host's memory", path.string());
  }
}

} // namespace

void throw_file_error(const char *action, const fs::path &path, int code) {
  // As in file:~/a.npy, where the ~ does not start a word.
  const bool is_unexpanded = code == ENOENT && path.string().starts_with('~');
  throw error("cannot {} {}: {}{}", action, path.string(), std::strerror(code),
              is_unexpanded ? "; the shell has left the ~, so write $HOME" : "");
}

std::string extension_of(const fs::path &path) {
  return boost::to_lower_copy(path.extension().string());
}

bool has_extension(const fs::path &path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) != 0;
}

void check_readable(const fs::path &path) {
  if (access(path.c_str(), R_OK) != 0) {
    throw_file_error("read", path, errno);
  }
  if (fs::is_directory(path)) {
    throw_file_error("read", path, EISDIR);
  }
  if (fs::is_character_file(path)) {
    throw error("cannot read {}: it is a device, not a file", path.string());
  }
  if (fs::is_regular_file(path)) {
    check_size(path, fs::file_size(path));
  }
}

std::string read_file(const fs::path &path) {
  check_readable(path);
  std::string bytes;
  bytes.reserve(fs::is_regular_file(path) ? fs::file_size(path) : 0);
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 65536> chunk; file.good();) {
    file.read(chunk.data(), chunk.size());
    check_size(path, bytes.size() + file.gcount());
    bytes.append(chunk.data(), file.gcount());
  }
  if (!file.eof()) {
    throw_file_error("read", path, errno);
  }
  return bytes;
}

std::string first_bytes(const fs::path &path, size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(
      fs::is_regular_file(path)
          ? std::ifstream(path, std::ios::binary).rdbuf()->sgetn(bytes.data(), std::ssize(bytes))
          : 0);
  return bytes;
}

std::string include_line(const fs::path &path) {
  // A header's name has no escapes, so one with a quote needs the other brackets.
  return path.string().find('"') == std::string::npos
             ? fmt::format("#include \"{}\"\n", path.string())
             : fmt::format("#include <{}>\n", fs::absolute(path).string());
}

bool is_program_source(const fs::path &path) {
  return has_extension(path, {".cu", ".cpp", ".cc", ".cxx", ".c"});
}

void check_encoding(const fs::path &path) {
  if (const std::string mark = first_bytes(path, 2); mark == "\xFF\xFE" || mark == "\xFE\xFF") {
    throw error("{} is in UTF-16; save it as UTF-8, as `iconv -f UTF-16 -t UTF-8` does",
                path.string());
  }
}

size_t max_buffer_size() {
  static const size_t size = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  return size;
}

} // namespace ptxrt::toolchain
