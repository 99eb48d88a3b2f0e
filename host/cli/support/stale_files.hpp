// Warns of output files that a failed run has not replaced. They are not deleted, since one may be
// the run's input too, but an old file must not pass for the new result.
#pragma once

#include <filesystem>

namespace ptxrt::cli {

void expect_output_file(const std::filesystem::path &path);
void mark_written(const std::filesystem::path &path);
/// Names each expected file that existed before the run and has not been replaced.
void report_stale_files() noexcept;

} // namespace ptxrt::cli
