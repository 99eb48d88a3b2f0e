// The format of a fat binary. NVIDIA does not document it; this is what `fatbinary` 13.0 writes.
//
//   container_header | entry_header, options, payload | entry_header, options, payload | ...
//
// Numbers are little-endian. A payload is padded to 8 bytes, and PTX ends in a zero byte.
#pragma once

#include "fatbin/error.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace ptxrt::fatbin {

inline constexpr std::string_view container_magic = "\x50\xED\x55\xBA";
inline constexpr uint64_t max_container_bytes = uint64_t{4} << 30;

struct container_header {
  uint32_t magic = 0xBA55ED50;
  uint16_t version = 1;
  uint16_t header_size = 16;
  uint64_t entries_size = 0;
};
static_assert(sizeof(container_header) == 16);

struct entry_header {
  static constexpr uint16_t ptx = 1;
  static constexpr uint16_t cubin = 2;

  static constexpr uint64_t is_64_bit_linux = 0x11;
  static constexpr uint64_t is_lz4 = 0x2000;
  static constexpr uint64_t is_zstd = 0x8000;
  static constexpr uint64_t is_a_variant = 0x100000;
  static constexpr uint64_t is_f_variant = 0x200000;

  uint16_t kind = ptx;
  uint16_t version = 0x101;
  uint32_t header_size = 64; ///< With the options that follow this structure.
  uint64_t padded_size = 0;
  uint32_t compressed_size = 0;
  uint32_t options_offset = 0;
  uint32_t code_version = 0;
  uint32_t architecture = 0;
  uint64_t name_place = 0;
  uint64_t flags = is_64_bit_linux;
  uint64_t unused = 0;
  uint64_t plain_size = 0; ///< Only if it is compressed.
};
static_assert(sizeof(entry_header) == 64);

/// One build. Its payload lies in the container.
struct entry {
  entry_header header;
  std::string_view payload;

  bool is_ptx() const { return header.kind == entry_header::ptx; }
  /// 'a' for sm_90a, 'f' for sm_100f, and otherwise zero.
  char variant() const;
  /// Such as "sm_90a".
  std::string target() const;
};

inline bool is_container(std::string_view bytes) { return bytes.starts_with(container_magic); }

// These throw `error` if what they read is damaged.

/// The size, header included, of the container whose header `bytes` starts with.
uint64_t container_size(std::string_view bytes);

/// The entries of the container that `bytes` starts with.
std::vector<entry> read_entries(std::string_view bytes);

/// The text of a PTX entry.
std::string unpack(const entry &item);

/// A container with one entry, which is not compressed.
std::string pack(std::string_view ptx, uint32_t architecture);

} // namespace ptxrt::fatbin
