// The part of `runtime` that loads modules and launches kernels. The rest is in runtime_sync.cpp.
#include "loader/runtime.hpp"

#include "loader/printf/call_filter.hpp"
#include "loader/rewrite/bind.hpp"
#include "loader/rewrite/checked_heap.hpp"
#include "loader/rewrite/initial_errno.hpp"
#include "loader/rewrite/kernel_ids.hpp"
#include "loader/rewrite/sites/call_sites.hpp"
#include "loader/rewrite/startup.hpp"
#include "loader/state_variable.hpp"

#include <ptxrt/detail/abi/state.hpp>
#include <utility>

namespace ptxrt::loader {
namespace {

/// Larger than our ring's limit, because NVIDIA's buffer must hold all that a launch prints.
constexpr size_t max_driver_buffer_size = size_t{16} << 30;

void check_buffer_size(const options &settings, size_t largest) {
  if (settings.buffer_size < min_ring_size || settings.buffer_size > largest) {
    throw error("the printf buffer must be from 64 KiB to {} GiB, not {} bytes", largest >> 30,
                settings.buffer_size);
  }
}

options checked(options settings) {
  check_options(settings);
  if (!settings.output || !settings.diagnostics) {
    throw error("the options lack a sink for the {}", settings.output ? "diagnostics" : "output");
  }
  return settings;
}

owned<cu::event> make_event(const context &owner) {
  cu::event handle = nullptr;
  owner.api().check(owner.api().cuEventCreate(&handle, 0), "create an event");
  return owner.own(handle, owner.api().cuEventDestroy_v2);
}

} // namespace

void check_options(const options &settings) {
  if (settings.heap_size < min_heap_size || settings.heap_size > abi::max_heap_size) {
    throw error("the heap must be from 1 MiB to 512 GiB, not {} bytes", settings.heap_size);
  }
  check_buffer_size(settings, settings.binds_system_calls ? max_ring_size : max_driver_buffer_size);
  parse_filter(settings.lines.only_block, settings.lines.only_thread);
  const line_filter places(settings.lines.only_line);
  if (const size_t limit = settings.lines.hold_limit;
      limit < min_ring_size || limit > size_t{1} << call_sorter::offset_bits) {
    throw error("the limit on text that is held back must be from 64 KiB to 32 GiB, not {} bytes",
                limit);
  }
}

runtime::runtime(const device_choice &target, options settings, const front_end &caller)
    : settings_(checked(std::move(settings))), caller_(caller),
      context_(target.chosen, target.borrowed),
      checks_(settings_.checks_heap    ? heap_checks::all
              : caller.needs_red_zones ? heap_checks::red_zones
                                       : heap_checks::none) {
  if (context_.target().attribute(cu::device_attribute::has_watchdog) != 0) {
    spool_.emplace(settings_);
  }
  const auto current = context_.enter();
  if (settings_.stack_size) {
    set_stack_size(context_, *settings_.stack_size, caller.names.stack_size);
  }
  if (settings_.lines.json) {
    launch_table_pin_ = pin(context_, launch_table_->memory(), "the table of launches");
    kernel_ids_.emplace(context_, launch_table_->memory().size(), "the table of launches");
    kernel_ids_->span().zero();
  }
}

void runtime::notify(std::string_view sentence) {
  if (spool_) {
    settings_.diagnostics(fmt::format("ptxrt: {}\n", sentence));
    spool_->flush();
    return;
  }
  // Calls of the sinks must not overlap.
  const std::scoped_lock lock(mutex_);
  const auto pause = ring_storage_ ? ring_storage_->pause_drain() : std::unique_lock<std::mutex>();
  settings_.diagnostics(fmt::format("ptxrt: {}\n", sentence));
}

bool runtime::resize_ring(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!ring_storage_) {
    settings_.buffer_size = bytes;
  }
  return !ring_storage_;
}

bool runtime::resize_heap(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!heap_storage_) {
    settings_.heap_size = bytes;
  }
  return !heap_storage_;
}

void runtime::size_driver_runtime(const runtime_use &use) {
  const driver &api = context_.api();
  const std::scoped_lock lock(mutex_);
  if (use.driver_printf && !std::exchange(sized_.driver_printf, true)) {
    api.check(api.cuCtxSetLimit(cu::limit::printf_buffer, settings_.buffer_size),
              "size the driver's printf buffer to {} bytes", settings_.buffer_size);
  }
  if (use.driver_heap && !std::exchange(sized_.driver_heap, true)) {
    api.check(api.cuCtxSetLimit(cu::limit::malloc_heap, settings_.heap_size),
              "size the driver's heap to {} bytes", settings_.heap_size);
  }
}

void runtime::check_use(const program &code, const runtime_use &use) const {
  if (use.driver_heap && checks_ == heap_checks::all) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot check the heap of {}: it uses NVIDIA's, and not ptxrt's", code.name());
  }
  if (use.driver_printf && has_line_options(settings_.lines)) {
    throw error(
        PTXRT_ERROR_MODULE,
        "cannot filter or arrange the lines of {}: it uses NVIDIA's printf, and not ptxrt's",
        code.name());
  }
}

/// The PTX with its call sites compiled, and with the rewrites that the options ask for.
std::string runtime::instrument(const program &bound, const runtime_use &use) {
  const std::optional<program> compiled = compile_call_sites(bound);
  const program &code = compiled ? *compiled : bound;
  ptx_editor editor(code);
  if (use.heap && checks_ != heap_checks::none && code.is_linked_with_ptxrt()) {
    enable_heap_checks(editor);
  } else if (use.heap && code.is_linked_with_ptxrt()) {
    replace_old_allocator(editor);
  }
  if (!use.ring || !kernel_ids_) {
    return editor.text();
  }
  // The checks have writers of their own.
  const program checked = editor.result();
  ptx_editor second(checked);
  store_kernel_ids(second,
                   {kernel_ids_->span().address, device_address(context_, launch_table_pin_),
                    launch_table::entries},
                   [&](const ptx::function &each) {
                     return launch_table_->id_of(caller_.symbols.short_name(each.name));
                   });
  return second.text();
}

loader::module runtime::load(program code, attachment when) {
  if (settings_.binds_system_calls) {
    code = bind_system_calls(std::move(code), std::bind_front(&runtime::notify, this));
  }
  code = with_helper_kernels(std::move(code));
  const runtime_use use = code.use_by(code.outline().kernels());
  check_use(code, use);
  // NVIDIA's heap is made when a module that uses it is loaded, and cannot be resized after that.
  // In a borrowed context, its limits are the owner's to set.
  if (!context_.is_borrowed()) {
    size_driver_runtime(use);
  }
  const std::optional<program> zeroed = with_errno_zeroed(code);
  const std::string ptx = instrument(zeroed ? *zeroed : code, use);
  loader::module loaded(context_, std::move(code), ptx);
  if (when == attachment::at_load) {
    attach(loaded, use);
  }
  // Cooperative groups find the grid's barrier through this register, and trap if it is zero.
  if (ptx.find("%envreg2") != std::string::npos) {
    has_grid_barrier_ = true;
  }
  // This comes last, because the stack can shrink to fit the free memory and the heap cannot.
  if (loaded.code().has_dynamic_stack()) {
    has_dynamic_stack_ = true;
    if (const std::string notice =
            settings_.stack_size ? ""
                                 : raise_stack_for_recursion(context_, loaded.code().has_main());
        !notice.empty()) {
      notify(notice);
    }
  }
  return loaded;
}

void runtime::attach(const loader::module &loaded, const runtime_use &use) {
  if (loaded.code().is_linked_with_ptxrt() && (use.ring || use.heap)) {
    fill_state(loaded.find_variable(abi::state_symbol), loaded.code().name(), use);
  }
}

void runtime::attach(const device_span &variable, std::string_view name) {
  // Its blocks would lack the headers that the other modules expect.
  if (checks_ != heap_checks::none) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot check the heap of {}: the checks go into PTX as ptxrt loads it, and this "
                "is already loaded; use ptxrt_module_load",
                name);
  }
  const bool has_old_allocator = state_variable(variable, name).is_from_release_0_1();
  // A heap that is in use may refuse the module, which must then stay unattached.
  if (heap *existing = heap_; existing != nullptr && has_old_allocator) {
    existing->admit_old_allocator(name);
  }
  fill_state(variable, name, {.ring = true, .heap = true});
  if (has_old_allocator) {
    heap_.load()->admit_old_allocator(name);
  }
}

void runtime::fill_state(const device_span &variable, std::string_view name,
                         const runtime_use &use) {
  state_variable target(variable, name);
  // A module that only allocates has nothing to say of `only_line`.
  const auto [sites, silenced] =
      use.ring || !target.sites().empty() ? choose_sites(name, target.sites()) : site_choice();
  abi::module_state state = {};
  std::unique_lock lock(mutex_);
  if (use.ring && !ring_storage_) {
    check_buffer_size(settings_, max_ring_size);
    ring_ = &ring_storage_.emplace(context_, settings_, launch_table_, caller_.names);
  }
  if (use.heap && !heap_storage_) {
    heap_ = &heap_storage_.emplace(context_, settings_.heap_size, checks_);
  }
  if (ring_storage_) {
    state.ring = ring_storage_->state();
    target.number_sites(ring_storage_->add_sites(sites), silenced,
                        !settings_.lines.only_block.empty() ||
                            !settings_.lines.only_thread.empty());
  }
  if (heap_storage_) {
    state.heap = heap_storage_->state();
    state.diagnostics = heap_storage_->diagnostics();
  }
  state.filter = parse_filter(settings_.lines.only_block, settings_.lines.only_thread);
  if (sites.empty() && !settings_.lines.only_line.empty()) {
    state.filter.thread[0] = {.first = UINT32_MAX, .count = 1};
  }
  lock.unlock();
  target.write(state);
  context_.api().check(context_.api().cuCtxSynchronize(), "attach {}", name);
}

void runtime::launch(const kernel &function, const launch_shape &shape, std::span<void *> arguments,
                     cu::stream queue) {
  function.launch(shape, arguments, queue);
  was_cooperative_ = function.is_cooperative();
  running_.add(function.name());
}

double runtime::run(const kernel &function, const launch_shape &shape,
                    std::span<void *> arguments) {
  const driver &api = context_.api();
  const auto current = context_.enter();
  const owned<cu::event> start = make_event(context_);
  const owned<cu::event> stop = make_event(context_);
  api.check(api.cuEventRecord(start.get(), nullptr), "time kernel '{}'", function.name());
  launch(function, shape, arguments);
  // If the kernel has already failed, so does this, and the sync says why.
  api.cuEventRecord(stop.get(), nullptr);
  synchronize();
  float milliseconds = 0;
  api.check(api.cuEventElapsedTime(&milliseconds, start.get(), stop.get()), "time kernel '{}'",
            function.name());
  return milliseconds / 1000.0;
}

heap_stats runtime::measure_heap() {
  synchronize();
  if (heap_ == nullptr) {
    return {};
  }
  const auto current = context_.enter();
  if (checks_ != heap_checks::none) {
    const loader::module loaded(context_, quarantine_release_program());
    fill_state(loaded.find_variable(abi::state_symbol), loaded.code().name(), {.heap = true});
    launch(loaded.find_kernel(*loaded.code().outline().kernels()[0], "empty_quarantine"), {}, {});
    synchronize();
  }
  return heap_.load()->stats();
}

} // namespace ptxrt::loader
