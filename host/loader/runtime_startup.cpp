// The part of `runtime` that runs a module's constructors, its destructors and its `main`, by the
// kernels that rewrite/startup.hpp has added.
#include "loader/runtime.hpp"
#include "ptx/helper_kernels.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace ptxrt::loader {
namespace {

/// Null if the module has no such kernel.
cu::function find_helper(const driver &api, cu::module handle, const char *symbol) {
  cu::function found = nullptr;
  const cu::result status = api.cuModuleGetFunction(&found, handle, symbol);
  if (status == cu::result::not_found) {
    return nullptr;
  }
  api.check(status, "look for a module's constructors");
  return found;
}

/// Zero if the module has no such variable.
cu::address find_address(const driver &api, cu::module handle, const char *symbol) {
  cu::address address = 0;
  size_t size = 0;
  return api.cuModuleGetGlobal_v2(&address, &size, handle, symbol) == cu::result::success ? address
                                                                                          : 0;
}

/// The driver's number for the allocation at an address, which it never reuses. Null if there is no
/// allocation.
std::optional<uint64_t> buffer_id(const driver &api, cu::address address) {
  uint64_t id = 0;
  return api.cuPointerGetAttribute(&id, cu::pointer_attribute::buffer_id, address) ==
                 cu::result::success
             ? std::optional(id)
             : std::nullopt;
}

/// The pointers of argv, its null, and then the strings. That null is also the empty environment.
buffer upload_argv(const context &owner, std::span<const std::string> words) {
  std::vector<cu::address> pointers(words.size() + 1);
  std::string bytes(pointers.size() * sizeof(pointers[0]), '\0');
  for (size_t index = 0; index < words.size(); ++index) {
    pointers[index] = bytes.size();
    bytes.append(words[index]).push_back('\0');
  }
  buffer argv(owner, bytes.size(), "the arguments of main");
  for (size_t index = 0; index < words.size(); ++index) {
    pointers[index] += argv.span().address;
  }
  std::memcpy(bytes.data(), pointers.data(), std::span(pointers).size_bytes());
  argv.span().write(std::as_bytes(std::span(bytes)));
  return argv;
}

} // namespace

exit_mailbox &runtime::open_exit_mailbox() {
  const std::scoped_lock lock(mutex_);
  if (!exit_storage_) {
    exit_ = &exit_storage_.emplace(context_);
  }
  return *exit_storage_;
}

void runtime::run_helper(cu::function helper, std::span<void *> arguments, std::string subject) {
  // Destructors must follow the kernels of every stream, and a failure must get the right name.
  wait_for_kernels();
  const driver &api = context_.api();
  api.check(api.cuLaunchKernel(helper, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr),
            "run {}", subject);
  running_.set_helper(std::move(subject));
  wait_for_kernels();
  running_.set_helper("");
}

void runtime::run_step(cu::function startup, ptx::startup_step step, std::string_view name) {
  cu::address report = open_exit_mailbox().address();
  std::array<void *, 2> arguments = {&report, &step};
  run_helper(startup, arguments,
             fmt::format("a {} of {}",
                         step == ptx::startup_step::construct ? "constructor" : "destructor",
                         name));
}

void runtime::start(const loader::module &loaded, unloading unloads) {
  if (loaded.code().outline().find_function(ptx::startup_kernel) != nullptr) {
    start(loaded.handle(), loaded.code().name(), unloads);
  }
}

void runtime::start(cu::module handle, const std::string &name, unloading unloads) {
  const driver &api = context_.api();
  const cu::function startup = find_helper(api, handle, ptx::startup_kernel);
  if (startup == nullptr) {
    if (find_address(api, handle, "__init_array_start") != 0 ||
        find_address(api, handle, "__fini_array_start") != 0 ||
        find_address(api, handle, abi::exit_handler_table_symbol) != 0) {
      throw error(PTXRT_ERROR_MODULE,
                  "cannot attach {}: it has constructors or destructors, which ptxrt must see in "
                  "the PTX; load that with ptxrt_module_load, or pass it through `ptxrt compile`",
                  name);
    }
    return;
  }
  run_step(startup, ptx::startup_step::construct, name);
  if (const cu::address marker = find_address(api, handle, ptx::destructor_marker)) {
    started_module started = {handle, startup, name, unloads, marker, buffer_id(api, marker)};
    const std::scoped_lock lock(mutex_);
    // It may be attached twice, or have the handle of a module that is gone.
    std::erase_if(started_, [&](const started_module &each) { return each.handle == handle; });
    started_.push_back(std::move(started));
  }
  // Options such as `tail` take a program's output as a whole.
  if (!exit_.load()->expects_main()) {
    flush();
  }
}

std::optional<runtime::started_module> runtime::take_started(cu::module handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::find_if(started_.rbegin(), started_.rend(), [&](const auto &each) {
    return handle == nullptr || each.handle == handle;
  });
  if (found == started_.rend()) {
    return std::nullopt;
  }
  started_module taken = std::move(*found);
  started_.erase(std::next(found).base());
  return taken;
}

void runtime::run_destructors(const started_module &started, bool is_loaded) {
  // `exit` has run them, and `_Exit` must not.
  if (exit_.load()->has_exited()) {
    return;
  }
  const auto current = context_.enter();
  // Even a loaded module may only have inherited the handle.
  if (started.unloads == unloading::at_any_time &&
      (!(is_loaded || started.marker_id) ||
       buffer_id(context_.api(), started.marker) != started.marker_id)) {
    check_failure();
    notify(fmt::format("the destructors of {} did not run; to run them, unload it with "
                       "ptxrt_module_unload and not with cuModuleUnload",
                       started.name));
    return;
  }
  run_step(started.startup, ptx::startup_step::destruct, started.name);
}

void runtime::stop(cu::module handle) {
  if (const std::optional<started_module> started = take_started(handle)) {
    run_destructors(*started, true);
    flush();
  }
}

void runtime::stop_all() {
  while (const std::optional<started_module> started = take_started(nullptr)) {
    run_destructors(*started, false);
  }
}

int runtime::run_main(const loader::module &loaded, std::span<const std::string> words) {
  exit_mailbox &mailbox = open_exit_mailbox();
  mailbox.expect_main();
  const buffer argv = upload_argv(context_, words);
  start(loaded);
  if (!mailbox.has_exited()) {
    std::array<uint64_t, 4> values = {mailbox.address(), words.size(), argv.span().address,
                                      argv.span().address + words.size() * sizeof(cu::address)};
    std::array<void *, 4> arguments = {};
    std::ranges::transform(values, arguments.begin(), [](uint64_t &each) { return &each; });
    run_helper(find_helper(context_.api(), loaded.handle(), ptx::main_kernel), arguments, "main");
  }
  stop_all();
  flush();
  return mailbox.status();
}

} // namespace ptxrt::loader
