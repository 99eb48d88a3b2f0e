// The part of `runtime` that gives a module's printf calls their places in the source, and chooses
// among them for `only_line`.
#include "loader/runtime.hpp"
#include "ptx/line_table.hpp"

#include <map>
#include <utility>

namespace ptxrt::loader {

runtime::site_choice runtime::choose_sites(std::string_view name, std::vector<call_site> sites) {
  const line_options &lines = settings_.lines;
  const bool needs_places = lines.where || !lines.only_line.empty();
  std::unique_lock lock(lines_mutex_);
  std::vector<bool> silenced;
  std::string lack = sites.empty() ? "has no table of its printf calls; load it through ptxrt, or "
                                     "build it with ptxrt compile --line-tables"
                                   : "";
  std::map<std::string, std::string> shortened;
  for (call_site &site : sites) {
    source_location &where = site.where;
    if (site.kind == site_kind::assertion) {
      silenced.push_back(false);
      continue;
    }
    if (where.file.empty() && where.line != 0) {
      lack = "has no line table, so the source lines of its printf calls are unknown; compile it "
             "with ptxrt's --line-tables, clang's -gline-directives-only or nvcc's -lineinfo";
      // PTX that the user can open is its own source.
      where = needs_places && name.ends_with(".ptx")
                  ? source_location{std::string(name), where.line}
                  : source_location();
    }
    silenced.push_back(!line_filter_.passes(where));
    if ((needs_places || lines.json) && where.line != 0) {
      const auto [known, is_new] = shortened.try_emplace(where.file);
      where.file = is_new ? known->second = ptx::shortened_path(where.file) : known->second;
    }
  }
  lack = lack.empty() ? "" : fmt::format("{} {}", name, lack);
  const bool is_news = !lack.empty() && line_filter_.add_obstacle(lack);
  const std::vector<std::string> problems = line_filter_.problems();
  lock.unlock();

  if (is_news && lines.where) {
    notify(lack);
  }
  if (caller_.on_line_problems) {
    caller_.on_line_problems(problems);
  }
  return {std::move(sites), std::move(silenced)};
}

std::vector<std::string> runtime::take_line_problems() {
  const std::scoped_lock lock(lines_mutex_);
  if (caller_.on_line_problems || std::exchange(has_told_line_problems_, true)) {
    return {};
  }
  std::vector<std::string> problems = line_filter_.problems();
  std::erase(problems, "");
  return problems;
}

} // namespace ptxrt::loader
