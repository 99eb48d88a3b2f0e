#include "cudart/context_state.hpp"

#include "cudart/program_runtime.hpp"
#include "fatbin/fat_binary.hpp"
#include "loader/rewrite/relocate.hpp"

#include <dlfcn.h>
#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::cudart {
namespace {

bool is_legacy_stream(cudaStream_t stream) {
  return stream == nullptr || stream == cudaStreamLegacy;
}

std::string name_of(const image &source) {
  Dl_info file = {};
  return dladdr(source.wrapper, &file) != 0 && file.dli_fname != nullptr
             ? fmt::format("the device code of {}", file.dli_fname)
             : "the program's device code";
}

cudaError_t code_of(fatbin::fault cause) {
  return cause == fatbin::fault::damaged  ? cudaErrorInvalidKernelImage
         : cause == fatbin::fault::no_ptx ? cudaErrorNoKernelImageForDevice
                                          : cudaErrorInvalidPtx;
}

/// Output that cannot be written is reported, but is no reason to fail the program's copy or sync.
template <class Action> void despite_lost_output(Action action) {
  try {
    action();
  } catch (const error &problem) {
    if (problem.status() != PTXRT_ERROR_OUTPUT) {
      throw;
    }
    report_problem(problem);
  }
}

} // namespace

void report_unrunnable(const std::string &message) {
  report_problem(kernel_failure(kernel_failure::cause::other, message));
}

context_state::context_state(int ordinal, cu::context handle, bool is_primary)
    : ordinal_(ordinal), is_primary_(is_primary),
      runtime_({devices()[ordinal], "", handle}, settings_from_launcher().options,
               settings_from_launcher().front_end) {
  if (const options &settings = runtime_.settings(); !settings.binds_system_calls) {
    const auto current = runtime_.context().enter();
    driver::cuCtxSetLimit(cudaLimitPrintfFifoSize, settings.buffer_size);
    driver::cuCtxSetLimit(cudaLimitMallocHeapSize, settings.heap_size);
  }
}

context_state::~context_state() {
  for (image *const each : registry::get().with_managed_in_use()) {
    const std::scoped_lock lock(each->managed_mutex);
    if (each->managed_home == this) {
      each->managed_home = nullptr;
    }
  }
}

loader::module context_state::compile(image &source) {
  const uint32_t architecture = runtime_.context().target().architecture();
  loader::program code =
      loader::with_one_state({name_of(source), fatbin::ptx_at(source.wrapper, architecture)});
  std::unique_lock lock(source.managed_mutex);
  if (source.managed_home != nullptr) {
    std::map<std::string_view, uint64_t> addresses;
    for (const auto &[pointer, name] : source.managed) {
      addresses[name] = reinterpret_cast<uintptr_t>(*pointer);
    }
    code = loader::relocate_variables(code, addresses);
  }
  if (source.managed_home != nullptr || source.managed.empty()) {
    lock.unlock();
  }
  loader::module loaded = runtime_.load(std::move(code), loader::attachment::by_caller);
  if (lock.owns_lock()) {
    for (const auto &[pointer, name] : source.managed) {
      *pointer = loaded.find_variable(name).pointer<char>();
    }
    source.managed_home = this;
  }
  return loaded;
}

loaded_image &context_state::load_locked(image &source) {
  loaded_image &loaded = images_[&source];
  if (!loaded.module && loaded.status == cudaSuccess) {
    try {
      loaded.module.emplace(compile(source));
    } catch (const fatbin::error &problem) {
      report_unrunnable(fmt::format("cannot load {}: {}", name_of(source), problem.what()));
      loaded.status = code_of(problem.cause());
    } catch (const error &problem) {
      if (problem.status() == PTXRT_ERROR_DRIVER) {
        throw;
      }
      // The driver also refuses a good module once a kernel has failed.
      check(diagnose());
      report_unrunnable(problem.what());
      loaded.status = cudaErrorInvalidPtx;
    }
  }
  check(loaded.status);
  if (!loaded.has_started) {
    start_locked(loaded);
    loaded.has_started = true;
  }
  return loaded;
}

void context_state::start_locked(loaded_image &owner) {
  const loader::program &code = owner.module->code();
  if (const ptx::function *const startup = code.outline().find_function(ptx::startup_kernel)) {
    attach_locked(owner, code.use_by({startup}));
    order_host_output();
    despite_lost_output([&] { runtime_.start(*owner.module); });
  }
}

loaded_image &context_state::load(image &source) {
  const std::scoped_lock lock(images_mutex_);
  return load_locked(source);
}

void context_state::unload(const image &source) {
  const std::scoped_lock lock(images_mutex_);
  const auto found = images_.find(&source);
  if (found == images_.end()) {
    return;
  }
  if (is_alive()) {
    // Its kernels may still run. If one has failed, the next call says so.
    runtime_.context().call(runtime_.context().api().cuCtxSynchronize);
    if (const std::optional<loader::module> &module = found->second.module) {
      supervised_.stop(module->handle());
    }
  }
  const std::scoped_lock kernels_lock(kernels_mutex_);
  std::erase_if(kernels_, [&](const auto &each) { return &each.second.owner == &found->second; });
  images_.erase(found);
}

loaded_kernel &context_state::find_kernel(const void *host_address) {
  std::unique_lock lock(kernels_mutex_);
  if (const auto found = kernels_.find(host_address); found != kernels_.end()) {
    return found->second;
  }
  lock.unlock();
  const std::optional<symbol> registered = registry::get().find(host_address, symbol_kind::kernel);
  if (!registered) {
    throw api_error{cudaErrorInvalidDeviceFunction};
  }
  loaded_image &owner = load(*registered->owner);
  const loader::program &code = owner.module->code();
  const std::string name = settings_from_launcher().front_end.symbols.short_name(registered->name);
  const ptx::function *signature = code.outline().find_function(registered->name);
  if (signature == nullptr || !signature->is_kernel) {
    report_unrunnable(fmt::format("cannot find kernel '{}' in {}", name, code.name()));
    throw api_error{cudaErrorInvalidDeviceFunction};
  }
  loader::kernel function = owner.module->find_kernel(*signature, name);
  lock.lock();
  return kernels_.try_emplace(host_address, owner, std::move(function)).first->second;
}

device_variable context_state::find_variable(const void *host_address) {
  std::optional<symbol> registered = registry::get().find(host_address, symbol_kind::variable);
  const bool is_managed = !registered;
  if (is_managed) {
    registered = registry::get().find_managed(host_address);
  }
  if (!registered) {
    throw api_error{cudaErrorInvalidSymbol};
  }
  const std::scoped_lock lock(images_mutex_);
  loaded_image &owner = load_locked(*registered->owner);
  const bool is_state = loader::is_state_variable(registered->name);
  const char *const name = is_state ? abi::state_symbol : registered->name;
  if (const loader::program &code = owner.module->code();
      code.outline().find_variable(name) == nullptr) {
    report_problem(
        loader::error("cannot find variable '{}' in {}: the compiler has left it out, as it may "
                      "a constant that no kernel uses",
                      settings_from_launcher().front_end.symbols.full_name(name), code.name()));
    throw api_error{cudaErrorInvalidSymbol};
  }
  // This is ptxrt_cuda_init, which gives the module a ring and a heap with its own options.
  if (is_state) {
    is_attached_by_program_ = true;
    if (may_program_attach()) {
      owner.has_ring = owner.has_heap = true;
    }
  }
  const loader::device_span found = owner.module->find_variable(name);
  return {is_managed ? static_cast<char *>(const_cast<void *>(host_address))
                     : found.pointer<char>(),
          found.size};
}

void context_state::prepare_launch(loaded_kernel &kernel, std::optional<cudaStream_t> stream) {
  const bool is_serial = stream && is_legacy_stream(*stream);
  if (!is_serial && !has_used_other_streams_) {
    has_used_other_streams_ = true;
  }
  if (kernel.is_attached) {
    return;
  }
  const std::scoped_lock lock(images_mutex_);
  loaded_image &owner = kernel.owner;
  const loader::program &code = owner.module->code();
  // Attaching waits for running kernels. In another stream this one may wait in turn for a kernel
  // that is launched later, so attach for all of them now.
  attach_locked(owner, code.use_by(is_serial ? std::vector{&kernel.function.signature()}
                                             : code.outline().kernels()));
  kernel.is_attached = true;
}

void context_state::attach_locked(loaded_image &owner, const loader::runtime_use &use) {
  if ((use.ring && !owner.has_ring) || (use.heap && !owner.has_heap)) {
    try {
      runtime_.attach(*owner.module, use);
    } catch (const error &problem) {
      check(diagnose());
      report_unrunnable(problem.what());
      throw api_error{problem.status() == PTXRT_ERROR_ABI_VERSION ? cudaErrorInvalidKernelImage
                                                                  : cudaErrorMemoryAllocation};
    }
    owner.has_ring |= use.ring;
    owner.has_heap |= use.heap;
    has_output_ = true;
  }
}

void context_state::synchronize() {
  order_host_output();
  despite_lost_output([&] { runtime_.synchronize(); });
  flush_program_output();
}

void context_state::wait_for(cudaStream_t stream, const std::function<void()> &wait) {
  order_host_output();
  const uint64_t launched = runtime_.running().launch_count();
  wait();
  if (is_legacy_stream(stream) && !has_used_other_streams_) {
    runtime_.running().remove_up_to(launched);
  }
  flush();
}

void context_state::flush() {
  if (has_output_) {
    despite_lost_output([&] { runtime_.flush(); });
  }
  flush_program_output();
}

void context_state::flush_program_output() {
  if (is_attached_by_program_) {
    const auto current = runtime_.context().enter();
    flush_program_runtime();
  }
}

cudaError_t context_state::diagnose() noexcept {
  if (sticky_error_ != cudaSuccess) {
    return sticky_error_;
  }
  cudaError_t status = driver_status();
  try {
    if (status != cudaSuccess) {
      flush_program_output();
      runtime_.check_failure();
    }
  } catch (const kernel_failure &failure) {
    report_problem(failure);
    // To the driver, our assert is a trap like any other.
    status = failure.why == kernel_failure::cause::assertion ? cudaErrorAssert : status;
    sticky_error_ = status;
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): the status says why
  }
  return status;
}

void context_state::finish_at_exit() noexcept {
  if (is_alive()) {
    supervised_.wait_at_exit();
  }
  finish();
}

void context_state::finish() noexcept {
  if (is_alive() && is_attached_by_program_) {
    runtime_.context().call(runtime_.context().api().cuCtxSynchronize);
    // Our runtime has not seen the assert, and would report it again as a trap.
    if (diagnose() == cudaErrorAssert) {
      runtime_.abandon();
      return;
    }
  }
  supervised_.finish();
}

} // namespace ptxrt::cudart
