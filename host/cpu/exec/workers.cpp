#include "cpu/exec/workers.hpp"

#include <thread>
#include <vector>

namespace ptxrt::cpu {

void run_on_cores(uint64_t most, const std::function<void()> &work) {
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<uint64_t>(std::thread::hardware_concurrency(), most)) {
    try {
      helpers.emplace_back(work);
    } catch (const std::system_error &) {
      break; // The threads that did start take all the work.
    }
  }
  work();
}

} // namespace ptxrt::cpu
