// Reads the files that a user names.
#pragma once

#include <filesystem>
#include <string>

namespace ptxrt::toolchain {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path &path);
bool has_extension(const std::filesystem::path &path,
                   std::initializer_list<std::string_view> extensions);

/// Throws "cannot ACTION PATH", with the text for the `errno` value.
[[noreturn]] void throw_file_error(const char *action, const std::filesystem::path &path, int code);

/// Throws unless `path` is a file or a pipe that can be read.
void check_readable(const std::filesystem::path &path);
std::string read_file(const std::filesystem::path &path);
/// Empty for a pipe, because reading would take the bytes out of it.
std::string first_bytes(const std::filesystem::path &path, size_t count);

/// The directive that includes this file.
std::string include_line(const std::filesystem::path &path);
/// Whether it is CUDA, C++ or C, by its name.
bool is_program_source(const std::filesystem::path &path);
/// Throws if the file is in UTF-16, which the compilers cannot read.
void check_encoding(const std::filesystem::path &path);

/// The most that one input or buffer may hold: half the host's memory.
size_t max_buffer_size();

} // namespace ptxrt::toolchain
