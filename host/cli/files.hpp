#pragma once

#include <filesystem>
#include <string>

namespace ptxrt::cli {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path &path);
bool has_extension(const std::filesystem::path &path,
                   std::initializer_list<std::string_view> extensions);

/// Throws unless `path` is a file or a pipe that can be read.
void check_readable(const std::filesystem::path &path);
std::string read_file(const std::filesystem::path &path);
/// Nothing for a pipe, which would lose them.
std::string first_bytes(const std::filesystem::path &path, size_t count);
/// How source that a compiler gets on stdin names the file.
std::string include_line(const std::filesystem::path &path);

/// Whether it is `-`, or the file or pipe that stdout goes to.
bool names_stdout(const std::filesystem::path &path);
/// The file that `write_file` replaces or makes, behind any links.
std::filesystem::path destination(const std::filesystem::path &path);
/// Throws unless `write_file` could write `path`. It changes nothing.
void check_writable(const std::filesystem::path &path);
/// Replaces a file whole or not at all. `-` is stdout.
void write_file(const std::filesystem::path &path, std::string_view bytes);

/// The most that one input or buffer may hold: half the host's memory.
size_t max_buffer_size();

} // namespace ptxrt::cli
