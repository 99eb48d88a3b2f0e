// `to_file` of <ptxrt/host/options.hpp>: the sinks that write to a file, and so the default ones.
#include "blocking_write.hpp"
#include "loader/support/error.hpp"

#include <map>
#include <mutex>
#include <ptxrt/host/options.hpp>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace ptxrt {
namespace {

using shared_stream = std::shared_ptr<std::FILE>;
/// The device and the inode, which identify a file whatever its path.
using file_identity = std::pair<dev_t, ino_t>;

void write_all(std::FILE *file, std::string_view text, std::string_view name) {
  if (const int code = write_blocking(file, text); code != 0) {
    throw loader::error(PTXRT_ERROR_OUTPUT, "cannot write {}: {}", name,
                        std::generic_category().message(code));
  }
}

bool writes_to(std::FILE *file, const file_identity &identity) {
  struct stat status = {};
  return fstat(fileno(file), &status) == 0 &&
         file_identity(status.st_dev, status.st_ino) == identity;
}

/// All sinks of this process that write to one file share one stream. The first empties the file.
shared_stream open_shared(const std::filesystem::path &path) {
  // Never destroyed, because a static object's destructor may open a device.
  static auto *const streams = new std::map<file_identity, std::weak_ptr<std::FILE>>;
  static std::mutex mutex;
  const auto check = [&](bool has_succeeded) {
    if (!has_succeeded) {
      throw loader::error(PTXRT_ERROR_OUTPUT, "cannot create {}: {}", path.string(),
                          std::generic_category().message(errno));
    }
  };

  std::FILE *const opened = std::fopen(path.c_str(), "ae");
  check(opened != nullptr);
  shared_stream own(opened, std::fclose);
  struct stat status = {};
  check(fstat(fileno(opened), &status) == 0);
  const file_identity identity(status.st_dev, status.st_ino);
  for (std::FILE *const standard : {stdout, stderr}) {
    if (S_ISREG(status.st_mode) && fileno(standard) != fileno(opened) &&
        writes_to(standard, identity)) {
      return {shared_stream(), standard};
    }
  }

  const std::scoped_lock lock(mutex);
  std::erase_if(*streams, [](const auto &entry) { return entry.second.expired(); });
  if (shared_stream other = (*streams)[identity].lock()) {
    return other;
  }
  check(!S_ISREG(status.st_mode) || ftruncate(fileno(opened), 0) == 0);
  (*streams)[identity] = own;
  return own;
}

} // namespace

sink to_file(std::FILE *file) {
  if (file == nullptr) {
    throw loader::error("cannot send output to a null FILE");
  }
  return [file](std::string_view text) { write_all(file, text, "the output"); };
}

sink to_file(const std::filesystem::path &path) {
  return [file = open_shared(path), name = path.string()](std::string_view text) {
    write_all(file.get(), text, name);
  };
}

} // namespace ptxrt
