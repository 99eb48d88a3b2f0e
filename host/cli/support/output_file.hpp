// Writes the files that a command produces.
#pragma once

#include <filesystem>
#include <string>

namespace ptxrt::cli {

/// Whether it is `-`, or the file or pipe that stdout goes to.
bool names_stdout(const std::filesystem::path &path);
/// The file that `write_file` replaces or makes, behind any links.
std::filesystem::path destination(const std::filesystem::path &path);
/// Throws unless `write_file` could write `path`. It changes nothing.
void check_writable(const std::filesystem::path &path);
/// Replaces a file whole or not at all. `-` is stdout.
void write_file(const std::filesystem::path &path, std::string_view bytes,
                bool is_executable = false);

/// Records that the run is going to write `path`.
void expect_output_file(const std::filesystem::path &path);
/// For a run that has failed: names each expected file that still holds an earlier result. They are
/// not deleted, since one may be the run's input too.
void report_stale_files() noexcept;

} // namespace ptxrt::cli
