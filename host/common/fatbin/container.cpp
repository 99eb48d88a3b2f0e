#include "fatbin/container.hpp"

#include "fatbin/bytes.hpp"
#include "ptx/declaration.hpp"

#include <lz4.h>
#include <zstd.h>

namespace ptxrt::fatbin {
namespace {

// No data of either format expands further, so a false size cannot take much memory.
constexpr uint64_t max_lz4_ratio = 255;
constexpr uint64_t max_zstd_ratio = 1 << 15;

[[noreturn]] void fail_unpacking(const entry &item, std::string_view reason) {
  throw error(fault::damaged, "the fat binary's PTX for {} is damaged: {}", item.target(), reason);
}

std::string decompress(const entry &item, bool is_zstd) {
  const uint64_t size = item.header.plain_size;
  const std::string_view data = item.payload.substr(0, item.header.compressed_size);
  if (data.size() != item.header.compressed_size) {
    fail_unpacking(item, "its compressed data is longer than its entry");
  }
  if (size > data.size() * (is_zstd ? max_zstd_ratio : max_lz4_ratio)) {
    fail_unpacking(item, fmt::format("{} bytes cannot expand to {}", data.size(), size));
  }
  std::string text(size, '\0');
  uint64_t made = 0;
  if (is_zstd) {
    made = ZSTD_decompress(text.data(), size, data.data(), data.size());
    if (ZSTD_isError(made) != 0) {
      fail_unpacking(item, fmt::format("zstd reports '{}'", ZSTD_getErrorName(made)));
    }
  } else {
    const int result = LZ4_decompress_safe(data.data(), text.data(), static_cast<int>(data.size()),
                                           static_cast<int>(size));
    if (result < 0) {
      fail_unpacking(item, "it is not valid LZ4 data");
    }
    made = result;
  }
  if (made != size) {
    fail_unpacking(item, fmt::format("it expands to {} bytes, and not to {}", made, size));
  }
  return text;
}

template <class T> std::string_view object_bytes(const T &object) {
  return {reinterpret_cast<const char *>(&object), sizeof(T)};
}

} // namespace

char entry::variant() const {
  return (header.flags & entry_header::is_a_variant) != 0   ? 'a'
         : (header.flags & entry_header::is_f_variant) != 0 ? 'f'
                                                            : '\0';
}

std::string entry::target() const {
  return fmt::format("sm_{}{}", header.architecture,
                     std::string(variant() == 0 ? 0 : 1, variant()));
}

uint64_t container_size(std::string_view bytes) {
  if (!is_container(bytes)) {
    throw error(fault::damaged, "the fat binary is damaged: it lacks the magic number");
  }
  const auto header = read_at<container_header>(bytes, 0, "the fat binary's header");
  if (header.version != 1) {
    throw error(fault::damaged, "the fat binary has version {}, and ptxrt reads only version 1",
                header.version);
  }
  if (header.header_size < sizeof(header)) {
    throw error(fault::damaged, "the fat binary is damaged: its header claims only {} bytes",
                header.header_size);
  }
  if (header.entries_size > max_container_bytes) {
    throw error(fault::damaged, "the fat binary claims {} bytes, and the limit is {} GiB",
                header.entries_size, max_container_bytes >> 30);
  }
  return header.header_size + header.entries_size;
}

std::vector<entry> read_entries(std::string_view bytes) {
  bytes = slice(bytes, 0, container_size(bytes), "the fat binary");
  std::vector<entry> entries;
  for (uint64_t at = read_at<container_header>(bytes, 0, "").header_size; at < bytes.size();) {
    const std::string what = fmt::format("entry {} of the fat binary", entries.size() + 1);
    const auto header = read_at<entry_header>(bytes, at, what);
    if (header.header_size < sizeof(header)) {
      throw error(fault::damaged, "{} is damaged: its header claims only {} bytes", what,
                  header.header_size);
    }
    at += slice(bytes, at, header.header_size, what).size();
    entries.push_back({header, slice(bytes, at, header.padded_size, what)});
    at += header.padded_size;
  }
  return entries;
}

std::string unpack(const entry &item) {
  const bool is_zstd = (item.header.flags & entry_header::is_zstd) != 0;
  const bool is_compressed = is_zstd || (item.header.flags & entry_header::is_lz4) != 0;
  const uint64_t size = std::max(item.payload.size(), is_compressed ? item.header.plain_size : 0);
  if (size > ptx::max_source_bytes) {
    throw error(fault::damaged,
                "the fat binary's PTX for {} claims {} bytes, and the limit is {} MiB",
                item.target(), size, ptx::max_source_bytes >> 20);
  }
  std::string text = is_compressed ? decompress(item, is_zstd) : std::string(item.payload);
  text.erase(text.find_last_not_of('\0') + 1);
  if (text.empty() || text.find('\0') != std::string::npos) {
    fail_unpacking(item, "it is not text");
  }
  return text;
}

std::string pack(std::string_view ptx, uint32_t architecture) {
  const entry_header item = {.padded_size = ptx::align_up(ptx.size() + 1, 8),
                             .architecture = architecture};
  const container_header header = {.entries_size = sizeof(item) + item.padded_size};
  std::string bytes(object_bytes(header));
  bytes.append(object_bytes(item)).append(ptx).append(item.padded_size - ptx.size(), '\0');
  return bytes;
}

} // namespace ptxrt::fatbin
