#include "cpu/exec/workers.hpp"

#include <thread>
#include <vector>

namespace ptxrt::cpu {

uint64_t host_cores() {
  static const uint64_t count = std::max(std::thread::hardware_concurrency(), 1U);
  return count;
}

void run_on_cores(uint64_t most, const std::function<void()> &work) {
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(host_cores(), most)) {
    try {
      helpers.emplace_back(work);
    } catch (const std::system_error &) {
      break; // The threads that did start take all the work.
    }
  }
  work();
}

} // namespace ptxrt::cpu
