#include "cli/data/array_file.hpp"

#include "cli/data/npy.hpp"
#include "cli/support/output_file.hpp"
#include "cli/support/standard_streams.hpp"
#include "toolchain/support/input_file.hpp"

namespace ptxrt::cli {
namespace {

namespace fs = std::filesystem;

/// A kernel would silently read the compressed bytes of these as numbers.
bool is_npy_archive(const fs::path &path) {
  return extension_of(path) == ".npz" ||
         (extension_of(path.stem()) == ".npy" &&
          has_extension(path, {".gz", ".bz2", ".xz", ".zst", ".zip"}));
}

} // namespace

loaded_array load_array(const fs::path &path) {
  std::string bytes = read_file(path);
  // A pipe has no extension to go by.
  if (is_npy(bytes)) {
    return {decode_npy(std::move(bytes)), true};
  }
  const bool is_named_npy = extension_of(path) == ".npy";
  if (is_npy_archive(path) || (is_named_npy && bytes.starts_with("PK"))) {
    throw error("it is an archive; unpack it, and give one .npy file");
  }
  if (is_named_npy) {
    throw error("it is not a .npy file, such as numpy.save writes");
  }
  return {{&scalar_type::named("u8"), {bytes.size()}, std::move(bytes)}, false};
}

void check_format(const fs::path &path, const scalar_type &type) {
  if (is_npy_archive(path)) {
    throw error("ptxrt writes no archives; end the name in .npy");
  }
  if (extension_of(path) == ".npy" && type.name == "bf16") {
    throw error("a .npy file cannot hold bf16; save raw bytes, or dump it as u16");
  }
}

void save_array(const fs::path &path, const array &values) {
  if (extension_of(path) == ".npy") {
    write_file(path, encode_npy(values));
    return;
  }
  write_file(path, values.bytes);
  if (values.type->size > 1 && has_extension(path, {".csv", ".tsv", ".txt"})) {
    report(fmt::format("{} holds raw bytes; for text, give no path, and redirect stdout",
                       path.string()));
  }
}

} // namespace ptxrt::cli
