#include "loader/runtime.hpp"

#include "loader/driver/stack.hpp"
#include "loader/printf/call_filter.hpp"
#include "loader/program/names.hpp"
#include "loader/rewrite/checked_heap.hpp"
#include "loader/rewrite/kernel_ids.hpp"

#include <ptxrt/detail/abi/state.hpp>
#include <utility>

namespace ptxrt::loader {
namespace {

/// NVIDIA's buffer must hold all that a launch prints.
constexpr size_t max_driver_buffer_size = size_t{16} << 30;

void check_buffer_size(const options &settings, size_t largest) {
  if (settings.buffer_size < min_ring_size || settings.buffer_size > largest) {
    throw error("the printf buffer must be from 64 KiB to {} GiB, not {} bytes", largest >> 30,
                settings.buffer_size);
  }
}

owned<cu::event> make_event(const context &owner) {
  cu::event handle = nullptr;
  owner.api().check(owner.api().cuEventCreate(&handle, 0), "create an event");
  return owner.own(handle, owner.api().cuEventDestroy_v2);
}

} // namespace

void check_options(const options &settings) {
  if (settings.heap_size < min_heap_size || settings.heap_size > max_heap_size) {
    throw error("the heap must be from 1 MiB to 512 GiB, not {} bytes", settings.heap_size);
  }
  check_buffer_size(settings, settings.binds_system_calls ? max_ring_size : max_driver_buffer_size);
  parse_filter(settings.lines.only_block, settings.lines.only_thread);
  if (const size_t limit = settings.lines.hold_limit;
      limit < min_ring_size || limit > size_t{1} << call_sorter::offset_bits) {
    throw error("the limit on text that is held back must be from 64 KiB to 32 GiB, not {} bytes",
                limit);
  }
}

runtime::runtime(const context &owner, options settings, bool guards_blocks)
    : owner_(owner), settings_(std::move(settings)),
      checks_(settings_.checks_heap ? heap_checks::all
              : guards_blocks       ? heap_checks::guards
                                    : heap_checks::none),
      probe_(make_stream(owner, cu::stream_non_blocking)) {
  check_options(settings_);
  if (!settings_.output || !settings_.diagnostics) {
    throw error("the options lack a sink for the {}", settings_.output ? "diagnostics" : "output");
  }
  if (owner.target().attribute(cu::device_attribute::has_watchdog) != 0) {
    spool_.emplace(settings_);
  }
  const auto current = owner.enter();
  if (settings_.stack_size) {
    set_stack_size(owner, *settings_.stack_size);
  }
  if (settings_.lines.json) {
    launch_table_pin_ = pin(owner, launch_table_->memory(), "the table of launches");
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
  const auto pause = ring_ ? ring_->interrupt_drain() : std::unique_lock<std::mutex>();
  settings_.diagnostics(fmt::format("ptxrt: {}\n", sentence));
}

void runtime::size_driver_runtime(const runtime_use &use) {
  const driver &api = owner_.api();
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
  const line_options &lines = settings_.lines;
  if (use.driver_printf &&
      (lines.prefix || lines.sort || lines.collapse || lines.json || lines.tail ||
       !lines.only_block.empty() || !lines.only_thread.empty())) {
    throw error(
        PTXRT_ERROR_MODULE,
        "cannot filter or arrange the lines of {}: it uses NVIDIA's printf, and not ptxrt's",
        code.name());
  }
}

loader::module runtime::compile(const program &code, const runtime_use &use) {
  ptx_editor editor(code);
  if (use.heap && checks_ != heap_checks::none && code.is_linked_with_ptxrt()) {
    enable_heap_checks(editor);
  }
  if (use.ring && launch_table_pin_) {
    store_kernel_ids(
        editor, device_address(owner_, launch_table_pin_), launch_table::entries,
        [&](const ptx::function &each) { return launch_table_->id_of(short_name(each.name)); });
  }
  return {owner_, code, editor.text()};
}

loader::module runtime::load(const program &code) {
  const runtime_use use = code.use_by(code.outline().kernels());
  check_use(code, use);
  // NVIDIA's heap is made when a module that uses it is loaded, and cannot be resized after that.
  // In a borrowed context, its limits are the owner's to set.
  if (!owner_.is_borrowed()) {
    size_driver_runtime(use);
  }
  loader::module loaded = compile(code, use);
  if (code.is_linked_with_ptxrt() && (use.ring || use.heap)) {
    fill_state(loaded.find_variable(abi::state_symbol), code.name(), use);
  }
  // Last, because the stack can do with less memory and the heap cannot.
  if (code.has_unforeseeable_stack()) {
    may_overflow_stack_ = true;
    if (const std::string notice = settings_.stack_size ? "" : raise_stack_for_recursion(owner_);
        !notice.empty()) {
      notify(notice);
    }
  }
  return loaded;
}

void runtime::fill_state(const device_span &variable, std::string_view name,
                         const runtime_use &use) {
  abi::module_state state = {};
  variable.read(std::as_writable_bytes(std::span(&state.version, 1)));
  if (state.version != abi::version || variable.size != sizeof state) {
    throw error(PTXRT_ERROR_ABI_VERSION,
                "cannot attach {}: it is built for ptxrt ABI version {}{}, and this loader knows "
                "version {}",
                name, state.version, state.version == abi::version ? " with another layout" : "",
                abi::version);
  }
  std::unique_lock lock(mutex_);
  if (use.ring && !ring_) {
    check_buffer_size(settings_, max_ring_size);
    made_ring_ = &ring_.emplace(owner_, settings_, launch_table_);
  }
  if (use.heap && !heap_) {
    made_heap_ = &heap_.emplace(owner_, settings_.heap_size, checks_);
  }
  state.ring = ring_ ? ring_->state() : state.ring;
  state.filter = parse_filter(settings_.lines.only_block, settings_.lines.only_thread);
  state.heap = heap_ ? heap_->state() : state.heap;
  state.diagnostics = heap_ ? heap_->watch() : state.diagnostics;
  lock.unlock();
  variable.write(std::as_bytes(std::span(&state, 1)));
  owner_.api().check(owner_.api().cuCtxSynchronize(), "attach {}", name);
}

void runtime::launch(const kernel &function, const launch_shape &shape, std::span<void *> arguments,
                     cu::stream queue) {
  function.launch(shape, arguments, queue);
  launches_.note(function.name());
}

double runtime::run(const kernel &function, const launch_shape &shape,
                    std::span<void *> arguments) {
  const driver &api = owner_.api();
  const auto current = owner_.enter();
  const owned<cu::event> start = make_event(owner_);
  const owned<cu::event> stop = make_event(owner_);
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

} // namespace ptxrt::loader
