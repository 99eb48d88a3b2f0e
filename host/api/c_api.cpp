// The C API of <ptxrt/host.h>. It keeps one `device_state` for each context of the caller's.
#include "api/device_state.hpp"
#include "loader/program/image.hpp"

#include <algorithm>
#include <map>
#include <pthread.h>
#include <ptxrt/detail/abi/state.hpp>

namespace {

using namespace ptxrt;
using detail::device_state;

sink to_callback(ptxrt_sink callback, void *user) {
  return [callback, user](std::string_view text) {
    if (const int result = callback(user, text.data(), text.size()); result != 0) {
      throw loader::error(PTXRT_ERROR_OUTPUT, "the sink refused text, and returned {}", result);
    }
  };
}

line_options lines_of(const ptxrt_options &given) {
  constexpr uint64_t known_flags = PTXRT_LINES_PREFIX | PTXRT_LINES_SORT | PTXRT_LINES_COLLAPSE |
                                   PTXRT_LINES_JSON | PTXRT_LINES_WHERE;
  if ((given.lines & ~known_flags) != 0) {
    throw loader::error("a flag is set in the options' lines that ptxrt {} does not know",
                        PTXRT_VERSION);
  }
  return {.prefix = (given.lines & PTXRT_LINES_PREFIX) != 0,
          .sort = (given.lines & PTXRT_LINES_SORT) != 0,
          .collapse = (given.lines & PTXRT_LINES_COLLAPSE) != 0,
          .json = (given.lines & PTXRT_LINES_JSON) != 0,
          .only_block = given.only_block != nullptr ? given.only_block : "",
          .only_thread = given.only_thread != nullptr ? given.only_thread : "",
          .tail = given.tail != 0 ? std::optional(given.tail) : std::nullopt,
          .hold_limit = given.hold_limit != 0 ? given.hold_limit : line_options().hold_limit,
          .where = (given.lines & PTXRT_LINES_WHERE) != 0,
          .only_line = given.only_line != nullptr ? given.only_line : ""};
}

/// Copies the caller's options, whose struct may be shorter or longer than ours.
ptxrt_options read_options(const ptxrt_options *given) {
  ptxrt_options known = {};
  if (given == nullptr) {
    return known;
  }
  constexpr size_t min_size = offsetof(ptxrt_options, user) + sizeof(void *);
  constexpr size_t max_size = 4096;
  if (given->size < min_size || given->size > max_size) {
    throw loader::error("the options' size is {}; set it to sizeof(ptxrt_options)", given->size);
  }
  const std::string_view bytes(reinterpret_cast<const char *>(given), given->size);
  if (bytes.find_first_not_of('\0', sizeof known) != std::string_view::npos) {
    throw loader::error("an option is set that ptxrt {} does not know", PTXRT_VERSION);
  }
  bytes.copy(reinterpret_cast<char *>(&known), sizeof known);
  return known;
}

/// Ignores `output_path`.
options from_c(const ptxrt_options &given) {
  options settings;
  settings.heap_size = given.heap_size != 0 ? given.heap_size : settings.heap_size;
  settings.buffer_size = given.buffer_size != 0 ? given.buffer_size : settings.buffer_size;
  settings.checks_heap = given.heap_check != 0;
  settings.lines = lines_of(given);
  if (given.output != nullptr) {
    settings.output = to_callback(given.output, given.user);
  }
  if (given.diagnostics != nullptr) {
    settings.diagnostics = to_callback(given.diagnostics, given.user);
  }
  return settings;
}

/// `size` is that of the caller's struct.
ptxrt_heap_stats to_c(const heap_stats &given, size_t size) {
  ptxrt_heap_stats stats = {size,
                            given.live_bytes,
                            given.free_bytes,
                            given.largest_free_run,
                            given.failed_requests,
                            given.large_blocks,
                            given.large_bytes,
                            given.classes.size(),
                            {},
                            {}};
  static_assert(abi::class_count <= std::extent_v<decltype(stats.classes)>);
  std::ranges::copy(given.classes, stats.classes);
  if (!given.damage.empty()) {
    given.damage[0].copy(stats.damage, sizeof stats.damage - 1);
  }
  return stats;
}

struct registry {
  std::mutex mutex;
  std::map<cu::context, std::shared_ptr<device_state>> by_context;
};

/// Never destroyed: the modules keep their ring and heap until the process ends.
registry &contexts() {
  static auto *const all = new registry;
  return *all;
}

/// What `ptxrt_last_error` and `ptxrt_failed_assertion` return to one thread.
struct last_failure {
  std::string message;
  std::optional<assertion> failed;
  ptxrt_assertion failed_in_c = {};
};

/// A `thread_local` would be destroyed before the exit handlers run, and they may call this API.
pthread_key_t failure_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made = {};
    pthread_key_create(&made, [](void *kept) { delete static_cast<last_failure *>(kept); });
    return made;
  }();
  return key;
}

/// Null if this thread's last call succeeded.
const last_failure *own_failure() {
  return static_cast<const last_failure *>(pthread_getspecific(failure_key()));
}

void set_own_failure(std::unique_ptr<last_failure> failure) {
  delete own_failure();
  pthread_setspecific(failure_key(), failure.release());
}

void remember_failure(const std::exception &problem, const std::optional<assertion> &failed = {}) {
  auto kept = std::make_unique<last_failure>(last_failure{problem.what(), failed});
  if (const std::optional<assertion> &place = kept->failed) {
    kept->failed_in_c = {place->file.c_str(),
                         place->function.c_str(),
                         place->expression.c_str(),
                         place->line,
                         {place->block.x, place->block.y, place->block.z},
                         {place->thread.x, place->thread.y, place->thread.z}};
  }
  set_own_failure(std::move(kept));
}

/// Runs the body of a function, and turns what it throws into a status and a message.
template <class Body> ptxrt_status guarded(Body body) {
  try {
    detail::check_not_in_sink();
    body();
    set_own_failure(nullptr);
    return PTXRT_SUCCESS;
  } catch (const kernel_failure &failure) {
    remember_failure(failure, failure.assertion);
    return failure.status();
  } catch (const error &problem) {
    remember_failure(problem);
    return problem.status();
  } catch (const std::exception &problem) {
    remember_failure(problem);
    return PTXRT_ERROR_HOST;
  }
}

std::shared_ptr<device_state> current_device() {
  const cu::context handle = loader::current_context();
  const std::scoped_lock lock(contexts().mutex);
  const auto found = contexts().by_context.find(handle);
  if (found == contexts().by_context.end()) {
    throw loader::error("ptxrt_create has not been called for the current context");
  }
  return found->second;
}

std::shared_ptr<device_state> open_current(const ptxrt_options &given) {
  options settings = from_c(given);
  // Opening the file empties it, so that comes after all else that can fail.
  const bool has_file = given.output == nullptr && given.output_path != nullptr;
  const auto file = std::make_shared<sink>();
  if (has_file) {
    settings.output = [file](std::string_view text) { (*file)(text); };
  }
  auto device = device_state::open(loader::choose_current_context(), std::move(settings),
                                   {.names = {.checks_heap = "heap_check in the host API"}});
  if (has_file) {
    *file = to_file(std::filesystem::path(given.output_path));
  }
  return device;
}

void require(const void *pointer, std::string_view what) {
  if (pointer == nullptr) {
    throw loader::error("{} is null", what);
  }
}

} // namespace

ptxrt_status ptxrt_create(const ptxrt_options *options) {
  return guarded([&] {
    const ptxrt_options known = read_options(options);
    const cu::context handle = loader::current_context();
    const std::scoped_lock lock(contexts().mutex);
    // A new context may have the handle of one that was destroyed without ptxrt_destroy.
    std::erase_if(contexts().by_context,
                  [](const auto &entry) { return !entry.second->context.is_alive(); });
    if (contexts().by_context.contains(handle)) {
      throw loader::error("ptxrt_create has already been called for the current context");
    }
    contexts().by_context.emplace(handle, open_current(known));
  });
}

ptxrt_status ptxrt_destroy() {
  return guarded([] {
    const std::shared_ptr<device_state> device = current_device();
    device->check_caller();
    {
      const std::scoped_lock lock(contexts().mutex);
      contexts().by_context.erase(device->context.handle());
    }
    device->running.synchronize();
    device->running.stop_all();
    device->running.flush();
  });
}

ptxrt_status ptxrt_module_load(CUmod_st **module, const char *ptx) {
  return guarded([&] {
    require(static_cast<const void *>(module), "the place for the module");
    require(ptx, "the PTX");
    const std::shared_ptr<device_state> device = current_device();
    loader::program code =
        loader::image_at("the PTX", ptx, device->context.target().architecture());
    device->use([&] {
      loader::module loaded = device->running.load(std::move(code));
      device->running.start(loaded, loader::unloading::at_any_time);
      *module = reinterpret_cast<CUmod_st *>(loaded.release());
    });
  });
}

ptxrt_status ptxrt_module_unload(CUmod_st *module) {
  return guarded([&] {
    require(module, "the module");
    const std::shared_ptr<device_state> device = current_device();
    device->use([&] {
      const auto handle = reinterpret_cast<cu::module>(module);
      device->running.stop(handle);
      const loader::driver &api = device->context.api();
      api.check(api.cuModuleUnload(handle), "unload the module");
    });
  });
}

ptxrt_status ptxrt_attach(CUmod_st *module) {
  return guarded([&] {
    require(module, "the module");
    const std::shared_ptr<device_state> device = current_device();
    device->use([&] {
      const loader::driver &api = device->context.api();
      loader::device_span variable = {&api};
      const cu::result status =
          api.cuModuleGetGlobal_v2(&variable.address, &variable.size,
                                   reinterpret_cast<cu::module>(module), ptxrt::abi::state_symbol);
      if (status == cu::result::not_found) {
        throw loader::error(PTXRT_ERROR_MODULE,
                            "cannot attach the module: it is not linked with ptxrt.bc; load its "
                            "PTX with ptxrt_module_load");
      }
      api.check(status, "attach the module");
      device->running.attach(variable, "the module");
      device->running.start(reinterpret_cast<cu::module>(module), "the module",
                            loader::unloading::at_any_time);
    });
  });
}

ptxrt_status ptxrt_attach_state(uint64_t address, size_t size) {
  return guarded([&] {
    const std::shared_ptr<device_state> device = current_device();
    device->use(
        [&] { device->running.attach({&device->context.api(), address, size}, "the module"); });
  });
}

ptxrt_status ptxrt_flush() {
  return guarded([] {
    const std::shared_ptr<device_state> device = current_device();
    device->check_caller();
    device->running.flush();
  });
}

ptxrt_status ptxrt_get_heap_stats(ptxrt_heap_stats *stats) {
  return guarded([&] {
    require(stats, "the place for the statistics");
    if (stats->size < sizeof *stats) {
      throw loader::error("the statistics' size is {}; set it to sizeof(ptxrt_heap_stats)",
                          stats->size);
    }
    const std::shared_ptr<device_state> device = current_device();
    *stats = to_c(device->use([&] { return device->running.measure_heap(); }), stats->size);
  });
}

const ptxrt_assertion *ptxrt_failed_assertion() {
  const auto *const failure = own_failure();
  return failure != nullptr && failure->failed ? &failure->failed_in_c : nullptr;
}

const char *ptxrt_last_error() {
  const auto *const failure = own_failure();
  return failure != nullptr ? failure->message.c_str() : "";
}

const char *ptxrt_version() { return PTXRT_VERSION; }
