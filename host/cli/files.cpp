#include "cli/files.hpp"

#include "cli/loader.hpp"
#include "cli/signals.hpp"
#include "cli/standard_streams.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstring>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char *action, const fs::path &path, int code) {
  // As in file:~/a.npy, where the ~ does not start a word.
  const bool is_unexpanded = code == ENOENT && path.string().starts_with('~');
  throw error("cannot {} {}: {}{}", action, path.string(), std::strerror(code),
              is_unexpanded ? "; the shell has left the ~, so write $HOME" : "");
}

void check_size(const fs::path &path, size_t size) {
  if (size > max_buffer_size()) {
    throw error("cannot read {}: it is larger than half the host's memory", path.string());
  }
}

/// A device or a pipe is written in place.
bool is_special(const fs::path &path) { return fs::exists(path) && !fs::is_regular_file(path); }

bool write_stream(const fs::path &path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file.good();
}

} // namespace

std::string extension_of(const fs::path &path) {
  return boost::to_lower_copy(path.extension().string());
}

bool has_extension(const fs::path &path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) != 0;
}

void check_readable(const fs::path &path) {
  if (access(path.c_str(), R_OK) != 0) {
    fail("read", path, errno);
  }
  if (fs::is_directory(path)) {
    fail("read", path, EISDIR);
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
    fail("read", path, errno);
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

bool names_stdout(const fs::path &path) {
  // To replace the file that stdout is redirected to would lose what has been printed.
  struct stat file = {};
  struct stat output = {};
  return path == "-" || path == "/dev/stdout" ||
         (stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
          file.st_dev == output.st_dev && file.st_ino == output.st_ino && !S_ISCHR(file.st_mode));
}

fs::path destination(const fs::path &path) {
  constexpr int most_links = 40;
  fs::path place = fs::weakly_canonical(fs::absolute(path));
  // That leaves a link to a file that is yet to be made.
  for (int links = 0; links < most_links && fs::is_symlink(place); ++links) {
    place = fs::weakly_canonical(place.parent_path() / fs::read_symlink(place));
  }
  return place;
}

void check_writable(const fs::path &path) {
  if (names_stdout(path)) {
    return;
  }
  if (path.empty()) {
    throw error("the output's path is empty");
  }
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    fail("write", path, errno);
  }
  if (fs::is_directory(path)) {
    fail("write", path, EISDIR);
  }
  if (!is_special(path) && access(destination(path).parent_path().c_str(), W_OK) != 0) {
    fail("write", path, errno);
  }
}

void write_file(const fs::path &path, std::string_view bytes) {
  if (names_stdout(path)) {
    print(bytes);
    return;
  }
  check_writable(path);
  if (is_special(path)) {
    if (!write_stream(path, bytes)) {
      fail("write", path, errno);
    }
    return;
  }
  const fs::path target = destination(path);
  const fs::path draft = target.parent_path() / fmt::format(".ptxrt-{}.tmp", getpid());
  const signal_delay until_whole;
  struct stat old = {};
  if (!write_stream(draft, bytes) ||
      (stat(target.c_str(), &old) == 0 && chmod(draft.c_str(), old.st_mode & ALLPERMS) != 0) ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    unlink(draft.c_str());
    fail("write", path, code);
  }
}

size_t max_buffer_size() {
  static const size_t size = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  return size;
}

} // namespace ptxrt::cli
