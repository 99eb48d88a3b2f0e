#include "loader/printf/spool.hpp"

#include "loader/support/error.hpp"
#include "strings.hpp"

#include <cstdlib>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <system_error>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace ptxrt::loader {
namespace {

constexpr size_t max_spooled_in_memory = size_t{1} << 20;

size_t footprint_of(std::string_view text) { return sizeof(std::string) + text.size(); }

struct text_header {
  uint64_t size : 56;
  uint64_t tag : 8;
};

} // namespace

spool_file::~spool_file() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

bool spool_file::open() {
  std::string name = fmt::format("{}/ptxrt-XXXXXX", environment_variable("TMPDIR", "/var/tmp"));
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) {
    return false;
  }
  unlink(name.c_str());
  struct statvfs space = {};
  limit_ = fstatvfs(descriptor_, &space) == 0 ? space.f_bavail * space.f_frsize / 2 : 0;
  return true;
}

void spool_file::clear() {
  start_ = end_ = 0;
  // If it fails, the space is only given back later.
  std::ignore = ftruncate(descriptor_, 0);
}

bool spool_file::push(uint8_t tag, std::string_view text) {
  text_header header = {text.size(), tag};
  const std::array parts = {iovec{&header, sizeof header},
                            iovec{const_cast<char *>(text.data()), text.size()}};
  const size_t size = sizeof header + text.size();
  if ((descriptor_ < 0 && !open()) || end_ - start_ + size > limit_ ||
      pwritev(descriptor_, parts.data(), parts.size(), static_cast<off_t>(end_)) !=
          static_cast<ssize_t>(size)) {
    return false;
  }
  end_ += size;
  return true;
}

std::pair<uint8_t, std::string> spool_file::pop() {
  const auto take = [&](void *to, size_t size) {
    const ssize_t count = pread(descriptor_, to, size, static_cast<off_t>(start_));
    if (count != static_cast<ssize_t>(size)) {
      const int code = count < 0 ? errno : EIO;
      clear();
      throw error(PTXRT_ERROR_OUTPUT, "cannot read the output back from its temporary file: {}",
                  std::generic_category().message(code));
    }
    start_ += size;
  };
  constexpr uint64_t hole_size = uint64_t{1} << 20;
  const uint64_t first_hole = start_ / hole_size;
  text_header header = {};
  take(&header, sizeof header);
  std::string text(header.size, '\0');
  take(text.data(), text.size());
  if (empty()) {
    clear();
  } else if (const uint64_t holes = start_ / hole_size - first_hole; holes != 0) {
    // A reader that never catches up must not fill the disk with what it has read.
    fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(first_hole * hole_size), static_cast<off_t>(holes * hole_size));
  }
  return {static_cast<uint8_t>(header.tag), std::move(text)};
}

spool::spool(options &settings) {
  for (uint8_t index = 0; sink *const own : {&settings.output, &settings.diagnostics}) {
    destinations_[index].deliver =
        std::exchange(*own, [this, index](std::string_view text) { push(index, text); });
    ++index;
  }
  thread_ = std::jthread([this](const std::stop_token &stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return delivered_ != pushed_; })) {
      deliver_next(lock);
      changed_.notify_all();
    }
  });
}

spool::~spool() { flush(); }

void spool::push(uint8_t to, std::string_view text) {
  std::unique_lock lock(mutex_);
  for (; !destinations_[to].problem; changed_.wait(lock)) {
    if (file_.empty() && bytes_in_memory_ < max_spooled_in_memory) {
      in_memory_.emplace_back(to, text);
      bytes_in_memory_ += footprint_of(text);
    } else if (!file_.push(to, text)) {
      continue;
    }
    ++pushed_;
    changed_.notify_all();
    return;
  }
}

void spool::deliver_next(std::unique_lock<std::mutex> &lock) {
  std::pair<uint8_t, std::string> next;
  if (!in_memory_.empty()) {
    next = std::move(in_memory_.front());
    in_memory_.pop_front();
    bytes_in_memory_ -= footprint_of(next.second);
  } else {
    try {
      next = file_.pop();
    } catch (...) {
      destinations_[0].problem = std::current_exception();
      delivered_ = pushed_;
      return;
    }
  }
  if (destination &to = destinations_[next.first]; !to.problem) {
    std::exception_ptr problem;
    lock.unlock();
    try {
      to.deliver(next.second);
    } catch (...) {
      problem = std::current_exception();
    }
    lock.lock();
    to.problem = problem;
  }
  ++delivered_;
}

std::exception_ptr spool::flush() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this, goal = pushed_] { return delivered_ >= goal; });
  return destinations_[0].problem ? destinations_[0].problem : destinations_[1].problem;
}

} // namespace ptxrt::loader
