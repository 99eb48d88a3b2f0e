// A private folder for intermediate files.
#pragma once

#include <filesystem>

namespace ptxrt::toolchain {

/// It lies in TMPDIR, or else in /tmp, and is deleted with all that it holds.
class temporary_folder {
public:
  temporary_folder();
  ~temporary_folder();
  temporary_folder(const temporary_folder &) = delete;
  temporary_folder &operator=(const temporary_folder &) = delete;

  std::filesystem::path operator/(const std::filesystem::path &name) const { return path_ / name; }
  /// Returns the new file's path.
  std::filesystem::path write(const std::filesystem::path &name, std::string_view bytes) const;

private:
  std::filesystem::path path_;
};

} // namespace ptxrt::toolchain
