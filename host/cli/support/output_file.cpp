#include "cli/support/output_file.hpp"

#include "cli/support/errors.hpp"
#include "cli/support/signals.hpp"
#include "cli/support/standard_streams.hpp"
#include "toolchain/support/input_file.hpp"

#include <fstream>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

/// It does not change while the supervisor's thread runs.
std::vector<fs::path> stale_files;

/// A device or a pipe is written in place.
bool is_special(const fs::path &path) { return fs::exists(path) && !fs::is_regular_file(path); }

bool write_stream(const fs::path &path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file.good();
}

bool let_readers_execute(const fs::path &path) {
  struct stat file = {};
  return stat(path.c_str(), &file) == 0 &&
         chmod(path.c_str(), (file.st_mode & ALLPERMS) | (file.st_mode & 0444) >> 2) == 0;
}

} // namespace

bool names_stdout(const fs::path &path) {
  // Replacing the file that stdout is redirected to would lose what has been printed.
  struct stat file = {};
  struct stat output = {};
  return path == "-" || path == "/dev/stdout" ||
         (stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
          file.st_dev == output.st_dev && file.st_ino == output.st_ino && !S_ISCHR(file.st_mode));
}

fs::path destination(const fs::path &path) {
  constexpr int max_links = 40;
  fs::path place = fs::weakly_canonical(fs::absolute(path));
  // weakly_canonical does not follow a link to a file that does not exist yet.
  for (int links = 0; links < max_links && fs::is_symlink(place); ++links) {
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
    throw_file_error("write", path, errno);
  }
  if (fs::is_directory(path)) {
    throw_file_error("write", path, EISDIR);
  }
  if (!is_special(path) && access(destination(path).parent_path().c_str(), W_OK) != 0) {
    throw_file_error("write", path, errno);
  }
}

void write_file(const fs::path &path, std::string_view bytes, bool is_executable) {
  if (names_stdout(path)) {
    print(bytes);
    return;
  }
  check_writable(path);
  if (is_special(path)) {
    if (!write_stream(path, bytes)) {
      throw_file_error("write", path, errno);
    }
    return;
  }
  const fs::path target = destination(path);
  const fs::path temporary = target.parent_path() / fmt::format(".ptxrt-{}.tmp", getpid());
  const signal_delay until_renamed;
  struct stat old = {};
  if (!write_stream(temporary, bytes) ||
      (stat(target.c_str(), &old) == 0 && chmod(temporary.c_str(), old.st_mode & ALLPERMS) != 0) ||
      (is_executable && !let_readers_execute(temporary)) ||
      std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int code = errno;
    unlink(temporary.c_str());
    throw_file_error("write", path, code);
  }
  std::erase(stale_files, path);
}

void expect_output_file(const fs::path &path) {
  if (fs::is_regular_file(path)) {
    stale_files.push_back(path);
  }
}

void report_stale_files() noexcept {
  for (const fs::path &path : stale_files) {
    report(fmt::format("{} was not written, and still holds what it did before this run",
                       path.string()));
  }
}

} // namespace ptxrt::cli
