// A run that fails leaves the files of its dumps as they were, since one may be its input too. An
// old file must not pass for its result, so it says which those are.
#pragma once

#include <filesystem>

namespace ptxrt::cli {

void note_due(const std::filesystem::path &path);
void note_written(const std::filesystem::path &path);
/// Names each due file that was there before and has not been replaced.
void report_stale_files() noexcept;

} // namespace ptxrt::cli
