// The reader, on rings that the test writes as <ptxrt/detail/abi/ring.hpp> specifies.
#include "loader/printf/ring_reader.hpp"

#include <cstring>
#include <gtest/gtest.h>
#include <random>

namespace ptxrt::loader {
namespace {

class reader_test : public testing::Test {
protected:
  static constexpr uint32_t capacity = 32 << 10;

  static uint32_t size_for(const std::string &format) {
    return sizeof(abi::record_header) + abi::words_for(format.size()) * 4 + sizeof(uint32_t);
  }

  /// Writes a record of one lane that prints `value`, and returns its offset.
  uint32_t write(uint32_t value, bool commits = true, const std::string &format = "%u;") {
    const uint32_t offset = position % capacity;
    const abi::record_header header = {.lanes = 1,
                                       .format_size = static_cast<uint32_t>(format.size()),
                                       .block_dim_x = 1,
                                       .block_dim_y = 1,
                                       .words_per_lane = 1};
    auto *record = reinterpret_cast<char *>(ring.records) + offset;
    const uint32_t size = size_for(format);
    std::memcpy(record, &header, sizeof header);
    format.copy(record + sizeof header, format.size());
    std::memcpy(record + size - sizeof value, &value, sizeof value);
    commit(offset, commits ? size : 0);
    position += abi::record_stride(size);
    return offset;
  }

  void commit(uint32_t offset, uint32_t size) const {
    ring.commits[offset / abi::ring_granule] = size ^ abi::commit_key;
  }

  /// Writes as a kernel's one thread does, while the reader polls. Returns false if it never has
  /// room.
  bool write_when_there_is_room(uint32_t value, size_t padding) {
    const std::string format = std::string(padding, ' ') + "%u;";
    const uint64_t end = position + abi::record_stride(size_for(format));
    for (int poll = 0; end > known + capacity; ++poll) {
      if (const uint64_t fresh = ring.mailbox->consumed; fresh > known && fresh <= position) {
        known = fresh;
      } else if (poll > 5) {
        return false;
      } else {
        ring.mailbox->waiting = position;
        read();
        reader.recover(printer);
      }
    }
    write(value, true, format);
    return true;
  }

  void read() {
    reader.read_committed(printer);
    printer.deliver_all();
  }

  std::string text;
  std::string diagnostics;
  record_printer printer{{[this](std::string_view piece) { text += piece; },
                          [this](std::string_view piece) { diagnostics += piece; }}};
  ring_reader reader{capacity};
  abi::ring_state ring = reader.view_from(reinterpret_cast<uint64_t>(reader.memory().data()));
  uint64_t position = abi::first_position;
  uint64_t known = position;
};

TEST_F(reader_test, a_stray_word_that_looks_right_stalls_writers_for_a_bounded_time) {
  const uint32_t offset = write(1);
  write(2, true, std::string(100, ' ') + "%u;");
  write(3);
  // The reader lands within the second record, where nothing will be committed.
  ring.commits[offset / abi::ring_granule] = 2 * abi::ring_granule ^ abi::commit_key;
  read();
  for (uint32_t period = 0; period <= reader.stall_limit() + 1; ++period) {
    EXPECT_EQ(diagnostics, "");
    ring.mailbox->waiting = position;
    reader.recover(printer);
  }
  EXPECT_EQ(ring.mailbox->consumed, position);
  EXPECT_NE(diagnostics.find("the printf ring was overwritten"), std::string::npos);
  read();
  EXPECT_EQ(std::ranges::count(text, ';'), 3) << text;
}

TEST_F(reader_test, records_that_pass_the_end_stay_whole) {
  std::string expected;
  for (uint32_t index = 0; index < 500; ++index) {
    const std::string padding(index * 37 % 1900, '.');
    write(index, true, padding + "%u;");
    expected += padding + std::to_string(index) + ";";
    read();
    ASSERT_EQ(ring.mailbox->consumed, position);
  }
  EXPECT_EQ(text, expected);
  EXPECT_EQ(diagnostics, "");
}

TEST_F(reader_test, read_remaining_finds_records_behind_holes_and_no_stale_ones) {
  for (uint32_t index = 0; index < capacity / abi::ring_granule; ++index) {
    write(99);
  }
  read();
  text.clear();

  write(1);
  write(2, false, std::string(300, 'x') + "%u");
  write(3);
  write(4, false);
  write(5);
  read();
  EXPECT_EQ(text, "1;");
  reader.read_remaining(printer);
  reader.read_remaining(printer);
  read();
  EXPECT_EQ(text, "1;3;5;");
}

TEST_F(reader_test, a_damaged_record_is_reported_and_passed_over) {
  reinterpret_cast<abi::record_header *>(ring.records + write(1) / 4)->format_size = UINT32_MAX;
  reinterpret_cast<abi::record_header *>(ring.records + write(2) / 4)->lanes = UINT32_MAX;
  write(4, true, "%s");
  write(5);
  read();
  EXPECT_EQ(text, "5;");
  EXPECT_NE(diagnostics.find("3 printf record(s) were damaged"), std::string::npos) << diagnostics;
}

TEST_F(reader_test, a_flush_knows_of_records_behind_an_unfinished_one) {
  const uint32_t hole = write(1, false);
  write(2);
  const uint64_t goal = reader.end_of_committed(printer);
  read();
  EXPECT_FALSE(reader.has_reached(goal));
  commit(hole, size_for("%u;"));
  read();
  EXPECT_TRUE(reader.has_reached(goal));
  EXPECT_EQ(text, "1;2;");
}

TEST_F(reader_test, a_flush_finds_a_record_behind_a_hole_of_any_size) {
  EXPECT_EQ(reader.end_of_committed(printer), position);
  for (uint32_t ahead = 0; ahead < capacity; ahead += abi::ring_granule) {
    commit((position + ahead) % capacity, abi::ring_granule);
    ASSERT_EQ(reader.end_of_committed(printer), position + ahead + abi::ring_granule);
    commit((position + ahead) % capacity, 0);
  }
}

TEST_F(reader_test, an_intact_ring_waits_for_a_slow_writer_however_full_it_is) {
  const uint32_t hole = write(1, false);
  while (write_when_there_is_room(2, 1000)) {
  }
  EXPECT_EQ(text, "");
  commit(hole, size_for("%u;"));
  EXPECT_TRUE(write_when_there_is_room(3, 1000));
  EXPECT_TRUE(text.starts_with("1;"));
  EXPECT_EQ(diagnostics, "");
}

TEST_F(reader_test, commit_words_inside_a_record_are_not_followed) {
  const std::string dots(1000, '.');
  commit(write(1, true, dots + "%u;") + abi::ring_granule, capacity / 2);
  write(2);
  reader.read_remaining(printer);
  printer.deliver_all();
  EXPECT_EQ(text, dots + "1;2;");
  EXPECT_TRUE(diagnostics.starts_with("ptxrt: the printf ring was overwritten")) << diagnostics;
  EXPECT_EQ(diagnostics.find("damaged"), std::string::npos) << diagnostics;
}

class corrupted_reader_test : public reader_test, public testing::WithParamInterface<unsigned> {};

TEST_P(corrupted_reader_test, the_writer_is_never_stuck_and_later_records_all_arrive) {
  std::mt19937 random(GetParam());
  auto *const words = reinterpret_cast<uint32_t *>(reader.memory().data());
  const std::array<size_t, 3> parts = {0, static_cast<size_t>(ring.commits - words),
                                       static_cast<size_t>(ring.records - words)};
  for (int episode = 0; episode < 25; ++episode) {
    for (int step = 0; step < 100; ++step) {
      ASSERT_TRUE(write_when_there_is_room(0, random() % 2000)) << episode;
      if (random() % 8 == 0) {
        read();
      }
      if (random() % 32 == 0) {
        const size_t part = random() % 3;
        const size_t start = parts[part] + (part == 0 ? 0 : random() % 512);
        const size_t fill = random() % 3;
        std::generate_n(words + start, 1 + random() % (2 << random() % 10), [&] {
          return fill == 0 ? 0 : fill == 1 ? ~0U : static_cast<uint32_t>(random());
        });
      }
    }
    // As a flush does.
    read();
    reader.end_of_committed(printer);
    read();

    text.clear();
    std::string expected;
    for (uint32_t value = 0; value < 60; ++value) {
      ASSERT_TRUE(write_when_there_is_room(value, 1000)) << episode;
      expected += std::string(1000, ' ') + std::to_string(value) + ";";
    }
    read();
    ASSERT_TRUE(text == expected) << episode;
  }
  EXPECT_NE(diagnostics.find("the printf ring was overwritten"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(seed, corrupted_reader_test, testing::Range(1U, 5U));

} // namespace
} // namespace ptxrt::loader
