// The call sites of all modules that share a ring, by the numbers that their records carry.
//
// Nothing is ever removed, since an unloaded module's records may still be in the ring or be held
// back. Modules with the same sites share their numbers, so loading one again takes no memory.
#pragma once

#include "format/parsed_format.hpp"
#include "loader/program/site_table.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <set>

namespace ptxrt::loader {

struct registered_site {
  call_site site;
  format::parsed_format parsed; ///< Empty, unless the records rely on it.
  const source_location *place; ///< One object for all sites that share it. Null if unknown.
};

class site_registry {
public:
  /// Returns the first site's number, which the others follow. Any thread may call it.
  uint32_t add(const std::vector<call_site> &sites);

  /// Null if no site has this number. Only the reader may call it.
  const registered_site *find(uint32_t number) {
    return number < seen_by_reader_.size() ? seen_by_reader_[number] : find_new(number);
  }

private:
  const registered_site *find_new(uint32_t number);

  std::mutex mutex_; ///< Guards the next three members.
  std::deque<registered_site> sites_;
  std::set<source_location> places_;
  std::map<std::vector<call_site>, uint32_t> first_numbers_;
  /// By number, which starts at 1. With this copy, a record needs no lock.
  std::vector<const registered_site *> seen_by_reader_ = {nullptr};
};

} // namespace ptxrt::loader
