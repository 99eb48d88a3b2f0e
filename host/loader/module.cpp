#include "loader/module.hpp"

#include <array>

namespace ptxrt::loader {

module::module(const context &owner, program code, const std::string &rewritten) :owner_(&owner),
    code_(std::move(code)) {
  const driver &api = owner.api();
  const ptx::outline &outline = code_.outline();
  const std::string &ptx = rewritten.empty() ? outline.source() : rewritten;

  std::string log(size_t{16} << 10, '\0');
  std::array options = {cu::jit_option::error_log, cu::jit_option::error_log_size};
  std::array<void *, 2> values = {log.data(), reinterpret_cast<void *>(log.size() - 1)};
  cu::module handle = nullptr;
  const cu::result status =
      api.cuModuleLoadDataEx(&handle, ptx.c_str(), options.size(), options.data(), values.data());
  log.resize(log.find('\0'));
  log.erase(log.find_last_not_of('\n') + 1);
  // The driver decides, because the CPU device takes targets that are newer than itself.
  if (status != cu::result::success && outline.architecture > owner.target().architecture()) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot load {}: it is built for {}, and {} is sm_{}; rebuild it for that or an "
                "older architecture{}",
                code_.name(), outline.target, owner.target().name(), owner.target().architecture(),
                log.empty() ? "" : fmt::format(" ({})", log));
  }
  if (status == cu::result::unsupported_ptx_version) {
    int cuda = 0;
    api.cuDriverGetVersion(&cuda);
    throw error(PTXRT_ERROR_MODULE,
                "cannot load {}: it needs PTX {}.{}, which this driver (CUDA {}.{}) does not "
                "support; update the driver, or rebuild it with an older CUDA toolkit or with none",
                code_.name(), outline.version / 10, outline.version % 10, cuda / 1000,
                cuda % 1000 / 10);
  }
  if (status != cu::result::success && !log.empty()) {
    throw error(PTXRT_ERROR_MODULE, "cannot load {}: {}", code_.name(), log);
  }
  api.check(status, "load {}", code_.name());
  handle_ = owner.own(handle, api.cuModuleUnload);
}

kernel module::find_kernel(const ptx::function &signature, std::string name) const {
  const driver &api = owner_->api();
  cu::function handle = nullptr;
  api.check(api.cuModuleGetFunction(&handle, handle_.get(), std::string(signature.name).c_str()),
            "find kernel '{}' in {}", name, code_.name());
  return {*owner_, handle, signature, std::move(name)};
}

device_span module::find_variable(std::string_view symbol) const {
  const driver &api = owner_->api();
  device_span found = {&api};
  api.check(api.cuModuleGetGlobal_v2(&found.address, &found.size, handle_.get(),
                                     std::string(symbol).c_str()),
            "find variable '{}' in {}", symbol, code_.name());
  return found;
}

} // namespace ptxrt::loader
