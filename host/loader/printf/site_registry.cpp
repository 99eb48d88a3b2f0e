#include "loader/printf/site_registry.hpp"

namespace ptxrt::loader {

uint32_t site_registry::add(const std::vector<call_site> &sites) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = first_numbers_.find(sites); known != first_numbers_.end()) {
    return known->second;
  }
  const uint32_t first = sites_.size() + 1;
  for (const call_site &site : sites) {
    sites_.push_back({site,
                      {site.kind == site_kind::assertion ? "" : site.text,
                       site.kind == site_kind::print ? format::grammar::extended
                                                     : format::grammar::no_arguments},
                      site.where.line != 0 ? &*places_.insert(site.where).first : nullptr});
  }
  first_numbers_.emplace(sites, first);
  return first;
}

const registered_site *site_registry::find_new(uint32_t number) {
  const std::scoped_lock lock(mutex_);
  while (seen_by_reader_.size() <= sites_.size()) {
    seen_by_reader_.push_back(&sites_[seen_by_reader_.size() - 1]);
  }
  return number < seen_by_reader_.size() ? seen_by_reader_[number] : nullptr;
}

} // namespace ptxrt::loader
