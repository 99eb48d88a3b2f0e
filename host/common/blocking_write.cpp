#include "blocking_write.hpp"

#include <cerrno>
#include <cwchar>
#include <memory>
#include <poll.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ptxrt {
namespace {

/// An error also ends the wait, and the next write then reports it.
void wait_until_writable(int descriptor) {
  pollfd output = {descriptor, POLLOUT, 0};
  while (poll(&output, 1, -1) < 0 && errno == EINTR) {
  }
}

} // namespace

int write_blocking(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t count = write(descriptor, text.data(), text.size()); count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      wait_until_writable(descriptor);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int write_blocking(std::FILE *file, std::string_view text) {
  flockfile(file);
  const std::unique_ptr<std::FILE, void (*)(std::FILE *)> lock(file, funlockfile);
  const int descriptor = fileno(file);
  // A regular file never gives EAGAIN, and stdio must keep track of its position in it. But a
  // stream takes either bytes or wide characters, and its first write decides, which is the
  // program's to do.
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || (S_ISREG(status.st_mode) && std::fwide(file, 0) < 0)) {
    const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    return is_written && std::fflush(file) == 0 ? 0 : errno;
  }
  // Flush what stdio holds first. A writable pipe has room for a whole buffer of the default size.
  if (__fpending(file) != 0) {
    wait_until_writable(descriptor);
  }
  // This also makes stdio forget its position in a file.
  if (std::fflush(file) != 0 && errno != EAGAIN) {
    return errno;
  }
  return write_blocking(descriptor, text);
}

} // namespace ptxrt
