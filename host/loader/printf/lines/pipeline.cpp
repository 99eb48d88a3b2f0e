#include "loader/printf/lines/pipeline.hpp"

#include <fmt/core.h>

namespace ptxrt::loader {

line_pipeline::line_pipeline(const line_options &settings, std::unique_ptr<line_writer> writer,
                             format::text_sink notify, std::string_view limit_name)
    : limit_(settings.hold_limit), limit_name_(limit_name), notify_(std::move(notify)),
      joiner_([this](const origin &from, std::string_view text) { add_line(from, text); }),
      writer_(std::move(writer)) {
  if (settings.sort) {
    sorter_.emplace(limit_);
  }
  if (settings.collapse) {
    collapser_.emplace(settings.where);
  }
}

void line_pipeline::add(const origin &from, std::string_view text) {
  if (!sorter_) {
    joiner_.add(from, text);
  } else if (!sorter_->add(from, text)) {
    report_limit("the text to sort", "it is sorted in parts");
    sorter_->flush_to(joiner_, false);
    if (!sorter_->add(from, text)) {
      joiner_.add(from, text);
    }
  }
  if (joiner_.size() > limit_) {
    report_limit("the text of unfinished lines", "they are ended early");
    joiner_.end_all_lines();
  }
}

void line_pipeline::add_line(const origin &from, std::string_view text) {
  if (!collapser_) {
    writer_->write(from, text);
    return;
  }
  collapser_->add(from, text);
  if (collapser_->size() > limit_) {
    report_limit("the text to collapse", "it is collapsed in parts");
    collapser_->flush_to(*writer_);
  }
}

void line_pipeline::add_assertion(const origin &from, const assertion &failed) {
  joiner_.end_line(from);
  writer_->write_assertion(from, failed);
}

void line_pipeline::finish() {
  if (sorter_) {
    sorter_->flush_to(joiner_, true);
  }
  joiner_.end_all_lines();
  if (collapser_) {
    collapser_->flush_to(*writer_);
  }
}

void line_pipeline::report_limit(std::string_view holder, std::string_view consequence) {
  if (at_limit_.insert(holder).second) {
    notify_(fmt::format("{} needs more than {} bytes, so {}; nothing is lost. Raise the limit with "
                        "{}",
                        holder, limit_, consequence, limit_name_));
  }
}

} // namespace ptxrt::loader
