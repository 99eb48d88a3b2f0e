#include "loader/printf/record_printer.hpp"

#include "format/assertion.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ptxrt::loader {

record_printer::record_printer(output_sinks sinks, const line_options &settings,
                               std::shared_ptr<launch_table> launches, const setting_names &names)
    : settings_(settings), hold_limit_name_(names.hold_limit), launches_(std::move(launches)),
      text_(std::move(sinks.text)), diagnostics_(std::move(sinks.diagnostics)),
      error_text_(std::cref(diagnostics_)), call_text_([this](std::string_view text) {
        if (lines_) {
          lines_->add(caller_, text);
        }
      }) {
  if (settings.tail) {
    tail_.emplace(*settings.tail, settings.hold_limit);
  }
  if (needs_pipeline(settings)) {
    lines_.emplace(
        settings,
        settings.json
            ? make_json_writer(text_, std::bind_front(&launch_table::number_of, launches_))
            : make_text_writer(text_, settings),
        [this](std::string_view sentence) { notify(sentence); }, names.hold_limit);
  }
}

void record_printer::print_batch(std::span<const std::string_view> records) {
  const bool is_plain = !lines_ && !tail_ && settings_.only_line.empty();
  for (size_t done = 0; done < records.size();) {
    done += is_plain ? decoder_.print_compiled(records.subspan(done), text_, truncated_) : 0;
    if (done < records.size()) {
      print(std::as_bytes(std::span(records[done++])));
    }
  }
}

void record_printer::print(std::span<const std::byte> record) {
  const std::string_view bytes(reinterpret_cast<const char *>(record.data()), record.size());
  abi::record_header header;
  if (!read_header(bytes, header)) {
    count_damaged_record();
    return;
  }
  // The device silences sites, but a call through a pointer, for one, has no site.
  if (!settings_.only_line.empty() && header.kind != abi::record_kind::assertion &&
      decoder_.place_of(header, bytes) == nullptr) {
    return;
  }
  const std::string *const kernel = settings_.json ? launches_->kernel_of(header.launch) : nullptr;
  if (tail_ && header.kind == abi::record_kind::print) {
    tail_->add(header, kernel, bytes);
  } else {
    print_calls(header, kernel, bytes, 0);
  }
}

void record_printer::print_calls(const abi::record_header &header, const std::string *kernel,
                                 std::string_view bytes, uint32_t first_rank) {
  const std::optional<record> calls = decoder_.decode(header, bytes);
  const bool is_assertion = header.kind == abi::record_kind::assertion;
  if (!calls) {
    count_damaged_record();
    return;
  }
  if (header.kind == abi::record_kind::error_print) [[unlikely]] {
    text_.flush();
    truncated_ += calls->print_all(error_text_);
    error_text_.flush();
    return;
  }
  if (!is_assertion && !lines_ && first_rank == 0) {
    truncated_ += calls->print_all(text_);
    return;
  }
  caller_ = origin::of(header, kernel);
  caller_.where = settings_.where || settings_.json ? decoder_.place_of(header, bytes) : nullptr;
  for (uint32_t lanes = header.lanes, rank = 0; lanes != 0; lanes &= lanes - 1, ++rank) {
    caller_.thread = header.first_thread + std::countr_zero(lanes);
    if (is_assertion) {
      add_assertion(caller_, calls->read_assertion(rank));
    } else if (rank >= first_rank) {
      truncated_ += calls->print_ranks(rank, rank + 1, lines_ ? call_text_ : text_);
      if (const std::string_view text = call_text_.take(); !text.empty()) {
        lines_->add(caller_, text);
      }
    }
  }
}

void record_printer::add_assertion(const origin &from, assertion failed) {
  failed.block = from.block_index();
  failed.thread = from.thread_index();
  if (!first_assertion_) {
    first_assertion_ = failed;
  }
  const auto place = settings_.sort
                         ? std::ranges::find_if(held_assertions_,
                                                [&](const auto &held) { return from < held.first; })
                         : held_assertions_.end();
  held_assertions_.emplace(place, from, std::move(failed));
  if (assertions_shown_ + held_assertions_.size() > max_assertions_shown) {
    held_assertions_.pop_back();
    ++assertions_hidden_;
  }
  // An assert must follow its thread's output.
  if (!holds_text_back(settings_)) {
    show_assertions();
  }
}

void record_printer::show_assertions() {
  for (const auto &[from, failed] : std::exchange(held_assertions_, {})) {
    if (assertions_shown_++ == 0) {
      first_assertion_ = failed;
    }
    if (lines_) {
      lines_->add_assertion(from, failed);
    }
    text_.flush();
    diagnostics_(format::line_for(failed));
  }
}

void record_printer::show_tail() {
  if (!tail_) {
    return;
  }
  const auto [records, dropped, is_short] = tail_->take();
  if (dropped != 0) {
    notify(fmt::format(
        "{} earlier printf call(s) not shown{}", dropped,
        is_short ? fmt::format("; the tail is short, because it reached {}", hold_limit_name_)
                 : ""));
  }
  for (const call_tail::entry &held : records) {
    print_calls(held.header, held.kernel, held.bytes, held.dropped);
  }
}

void record_printer::deliver_all() {
  show_tail();
  if (lines_) {
    lines_->finish();
  }
  show_assertions();
  text_.flush();
  if (const uint64_t count = std::exchange(assertions_hidden_, 0)) {
    notify(fmt::format("{} more failed assert(s) not shown", count));
  }
  if (const uint64_t count = std::exchange(truncated_, 0)) {
    notify(fmt::format("{} printf call(s) were cut where the output says {}: a call carries up to "
                       "half the ring, and a field is at most 1 MiB wide",
                       count, format::truncation_mark));
  }
  if (const uint64_t count = std::exchange(damaged_, 0)) {
    notify(fmt::format("{} printf record(s) were damaged; the kernel probably wrote out of bounds",
                       count));
  }
}

void record_printer::notify(std::string_view sentence) {
  text_.flush();
  diagnostics_(fmt::format("ptxrt: {}\n", sentence));
}

} // namespace ptxrt::loader
