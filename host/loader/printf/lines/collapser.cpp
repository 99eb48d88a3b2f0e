#include "loader/printf/lines/collapser.hpp"

#include <utility>

namespace ptxrt::loader {

bool line_collapser::is_same(const distinct_line &line, const origin &from,
                             std::string_view text) const {
  return line.text == text && line.launch.grid_id == from.launch.grid_id &&
         (!separates_places_ || line.where == from.where);
}

void line_collapser::grow_index() {
  constexpr size_t smallest = 64;
  const std::pmr::vector<slot> old = std::exchange(
      index_, std::pmr::vector<slot>(std::max(2 * index_.size(), smallest), &memory_));
  const size_t mask = index_.size() - 1;
  for (const slot &each : old) {
    if (each.number != 0) {
      size_t at = each.hash & mask;
      while (index_[at].number != 0) {
        at = (at + 1) & mask;
      }
      index_[at] = each;
    }
  }
}

line_collapser::distinct_line &line_collapser::find_or_add(const origin &from,
                                                           std::string_view text, uint32_t hash) {
  if (2 * lines_.size() >= index_.size()) {
    grow_index();
  }
  const size_t mask = index_.size() - 1;
  size_t at = hash & mask;
  for (; index_[at].number != 0; at = (at + 1) & mask) {
    if (index_[at].hash == hash && is_same(*lines_[index_[at].number - 1], from, text)) {
      return *lines_[index_[at].number - 1];
    }
  }
  auto *const line = static_cast<distinct_line *>(
      arena_.allocate(sizeof(distinct_line) + text.size(), alignof(distinct_line)));
  char *const copy = reinterpret_cast<char *>(line + 1);
  lines_.push_back(
      new (line) distinct_line{from.launch, from.where, {copy, text.copy(copy, text.size())}});
  index_[at] = {hash, static_cast<uint32_t>(lines_.size())};
  size_ += bytes_per_line + text.size();
  return *lines_.back();
}

void line_collapser::add(const origin &from, std::string_view text) {
  add_pending();
  if (last_ != nullptr && is_same(*last_, from, text)) {
    count(*last_, from);
    return;
  }
  // Neighbouring launches must not give neighbouring slots, which would make long probes.
  constexpr uint32_t golden_ratio = 0x9E37'79B9;
  const uint32_t hash = std::hash<std::string_view>()(text) + from.launch.grid_id * golden_ratio;
  if (index_.empty() || text.size() > pending_.text.size()) {
    count(find_or_add(from, text, hash), from);
    return;
  }
  __builtin_prefetch(&index_[hash & (index_.size() - 1)]);
  pending_.from = from;
  pending_.hash = hash;
  pending_.size = text.copy(pending_.text.data(), text.size());
  has_pending_ = true;
}

void line_collapser::add_pending() {
  if (std::exchange(has_pending_, false)) {
    count(find_or_add(pending_.from, {pending_.text.data(), pending_.size}, pending_.hash),
          pending_.from);
  }
}

void line_collapser::count(distinct_line &line, const origin &from) {
  last_ = &line;
  ++line.count;
  if (line.where != from.where) {
    line.where = nullptr;
  }
  size_ -= line.threads.size_in_bytes();
  line.threads.add(from);
  size_ += line.threads.size_in_bytes();
}

void line_collapser::flush_to(line_writer &next) {
  add_pending();
  std::vector<thread_box> boxes;
  for (distinct_line *const line : lines_) {
    line->threads.list_boxes(line->launch, boxes);
    next.write_collapsed({line->launch, line->where, line->count, boxes}, line->text);
  }
  clear();
}

void line_collapser::clear() {
  for (distinct_line *const line : std::exchange(lines_, {})) {
    std::destroy_at(line);
  }
  index_ = std::pmr::vector<slot>(&memory_);
  arena_.release();
  last_ = nullptr;
  size_ = 0;
}

} // namespace ptxrt::loader
