// Runs the ring's reader, the decoder and the line options on one input, for record_fuzzer.cpp and
// the unit suite. An input is a byte of options, and then records:
//
//   | commit word | size, in 16 bits | the record's bytes |
//
// A commit word or a `words_per_lane` of all ones is replaced by the correct value.
// Besides crashes it looks for:
// - a reader that runs on past a lap and a record;
// - text that sorting loses or makes up;
// - a byte that JSON must escape.
#pragma once

#include "loader/printf/ring_reader.hpp"

#include <cstring>
#include <ptxrt/host/options.hpp>
#include <stdexcept>

namespace ptxrt::fuzz {

inline constexpr uint32_t use_correct_value = UINT32_MAX;

struct raw_record {
  uint32_t commit;
  std::vector<std::byte> bytes;
};

struct ring_result {
  std::string text;
  std::string diagnostics;
  bool is_whole = true; ///< A field may be 1 MiB wide, so long output is cut off.
};

template <class T> T take(std::string_view &input) {
  T value = {};
  input.remove_prefix(input.copy(reinterpret_cast<char *>(&value), sizeof value));
  return value;
}

template <class T> std::string bytes_of(const T &value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

/// Without this, few mutations of a format would pass the decoder's check of the word count.
inline void fix_word_count(std::string &record) {
  std::string_view rest = record;
  auto header = take<abi::record_header>(rest);
  if (header.words_per_lane == use_correct_value && record.size() >= sizeof header) {
    const bool is_extended = (header.flags & abi::record_format_is_extended) != 0;
    header.words_per_lane =
        format::parsed_format(std::string(rest.substr(0, header.format_size)),
                              is_extended ? format::grammar::extended : format::grammar::basic)
            .word_count();
    record.replace(0, sizeof header, bytes_of(header));
  }
}

inline std::vector<raw_record> records_in(std::string_view input) {
  std::vector<raw_record> records;
  while (!input.empty()) {
    const auto commit = take<uint32_t>(input);
    const auto size = take<uint16_t>(input);
    std::string record(input.substr(0, size));
    input.remove_prefix(record.size());
    fix_word_count(record);
    const auto bytes = std::as_bytes(std::span(record));
    records.push_back({commit == use_correct_value ? static_cast<uint32_t>(bytes.size()) : commit,
                       {bytes.begin(), bytes.end()}});
  }
  return records;
}

inline ring_result print_with(const line_options &settings,
                              const std::function<void(loader::record_printer &)> &feed) {
  struct output_limit : std::exception {};
  ring_result result;
  const auto keep = [&](std::string_view piece) {
    if (result.text.append(piece).size() > size_t{256} << 10) {
      throw output_limit();
    }
  };
  loader::record_printer printer({keep, [&](std::string_view line) { result.diagnostics += line; }},
                                 settings);
  try {
    feed(printer);
    printer.deliver_all();
  } catch (const output_limit &) {
    result.is_whole = false;
  }
  return result;
}

inline void read_through_ring(const std::vector<raw_record> &records,
                              loader::record_printer &printer) {
  constexpr uint32_t capacity = 4096;
  loader::ring_reader reader(capacity);
  const abi::ring_state ring = reader.view_from(reinterpret_cast<uint64_t>(reader.memory().data()));
  uint32_t offset = abi::first_position % capacity;
  for (const auto &[commit, bytes] : records) {
    const auto size = static_cast<uint32_t>(std::min<size_t>(bytes.size(), capacity / 2));
    std::copy_n(bytes.begin(), size, reinterpret_cast<std::byte *>(ring.records) + offset);
    ring.commits[offset / abi::ring_granule] = commit ^ abi::commit_key;
    offset = (offset + abi::record_stride(size)) % capacity;
  }
  reader.read_committed(printer);
  if (reader.position() - abi::first_position > capacity + capacity / 2) {
    throw std::logic_error("the reader ran on past a lap");
  }
  // A reader that has lost its place resumes at a position that it sees twice in the mailbox.
  for (int round = 0; round < 2 && !records.empty(); ++round) {
    ring.mailbox->waiting = abi::first_position + records.back().commit;
    reader.recover(printer);
  }
  reader.read_committed(printer);
  reader.end_of_committed(printer);
  reader.read_remaining(printer);
}

/// Counts each byte but the newline, which the line options may add.
inline std::array<size_t, 256> byte_counts(std::string_view text) {
  std::array<size_t, 256> counts = {};
  for (const char letter : text) {
    counts[static_cast<uint8_t>(letter)] += letter == '\n' ? 0 : 1;
  }
  return counts;
}

/// Throws if a check fails. Returns what the records give with no options.
inline ring_result check_ring_input(std::string_view input) {
  const auto bits = take<uint8_t>(input);
  const auto bit = [&](int index) { return (bits >> index & 1) != 0; };
  const line_options chosen = {.prefix = bit(0),
                               .sort = bit(1),
                               .collapse = bit(2),
                               .json = bit(3),
                               .colour = bit(4),
                               .tail = bit(5) ? std::optional<uint64_t>(bits >> 6) : std::nullopt,
                               .hold_limit = size_t{64} << 10};
  const std::vector<raw_record> records = records_in(input);
  const ring_result from_ring =
      print_with(chosen, [&](auto &printer) { read_through_ring(records, printer); });
  if (chosen.json && std::ranges::any_of(from_ring.text, [](uint8_t letter) {
        return (letter < ' ' && letter != '\n') || letter > 0xF4;
      })) {
    throw std::logic_error("this is not JSON: " + from_ring.text);
  }

  // AddressSanitizer sees no bounds within a ring, so here each record has a block of its own.
  const auto one_by_one = [&](loader::record_printer &printer) {
    for (const raw_record &each : records) {
      printer.print(each.bytes);
    }
  };
  ring_result plain = print_with({}, one_by_one);
  const ring_result sorted =
      print_with({.sort = true, .hold_limit = chosen.hold_limit}, one_by_one);
  if (plain.is_whole && sorted.is_whole && byte_counts(plain.text) != byte_counts(sorted.text)) {
    throw std::logic_error("sorting changed the text: " + plain.text);
  }
  return plain;
}

/// Encodes a valid record as part of an input. `words` are its arguments and strings.
inline std::string input_for(abi::record_header header, std::string format,
                             const std::vector<uint32_t> &words) {
  header.format_size = format.size();
  header.block_dim_x = header.block_dim_y = 8;
  header.words_per_lane = words.empty() ? 0 : use_correct_value;
  format.resize(abi::words_for(header.format_size) * 4);
  std::string record = bytes_of(header) + format;
  for (const uint32_t word : words) {
    record += bytes_of(word);
  }
  return bytes_of(use_correct_value) + bytes_of(static_cast<uint16_t>(record.size())) + record;
}

/// The seed input: no options, and a record of each kind.
inline std::string valid_input() {
  constexpr uint32_t text = 0x7478'6574;
  return '\0' +
         input_for({.lanes = 0b101, .block_x = 1}, "%d %5.2f|",
                   {7, 8, 0, 0, 0x3FF8'0000, 0xC004'0000}) +
         input_for({.lanes = 1, .block_x = 1}, "%-*s\n", {6, 52, 4, text}) +
         input_for({.lanes = 0b11, .first_thread = 32, .flags = abi::record_has_no_arguments},
                   "%d%%\n", {}) +
         input_for({.lanes = 2, .kind = abi::record_kind::assertion}, abi::assertion_format,
                   {68, 1, 68, 2, 68, 4, 21, text});
}

} // namespace ptxrt::fuzz
