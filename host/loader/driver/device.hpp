// A device of a driver library, and its attributes.
#pragma once

#include "loader/driver/driver.hpp"

#include <vector>

namespace ptxrt::loader {

class device {
public:
  /// Every device behind a driver library. Throws if there is none.
  static std::vector<device> all(const std::string &library);
  /// The device of the calling thread's current context.
  static device current(const std::shared_ptr<const driver> &api);

  const driver &api() const { return *api_; }
  int handle() const { return handle_; }

  std::string name() const;
  size_t memory() const;
  uint32_t attribute(cu::device_attribute which) const;
  /// 90 for sm_90.
  uint32_t architecture() const;

private:
  device(std::shared_ptr<const driver> api, int handle) : api_(std::move(api)), handle_(handle) {}

  std::shared_ptr<const driver> api_;
  int handle_;
};

} // namespace ptxrt::loader
