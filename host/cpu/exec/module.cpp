#include "cpu/exec/module.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/exec/failure.hpp"
#include "ptx/helper_kernels.hpp"
#include "ptx/link.hpp"
#include "strings.hpp"

#include <algorithm>

namespace ptxrt::cpu {
namespace {

/// The architectures, each with the first PTX version that has it. Unlike a GPU, the device takes
/// those that are newer than itself, as nearly all their instructions are the same.
constexpr auto targets = std::to_array<std::pair<uint32_t, uint32_t>>(
    {{20, 20},  {21, 20},  {30, 30},  {32, 40},  {35, 31},  {37, 41}, {50, 40},
     {52, 41},  {53, 42},  {60, 50},  {61, 50},  {62, 50},  {70, 60}, {72, 61},
     {75, 63},  {80, 70},  {86, 71},  {87, 74},  {88, 73},  {89, 78}, {90, 78},
     {100, 86}, {101, 86}, {103, 88}, {110, 90}, {120, 87}, {121, 88}});

void check_target(const ptx::outline &outline) {
  const auto *known = std::ranges::find_if(
      targets, [&](auto target) { return target.first == outline.architecture; });
  if (known == targets.end()) {
    throw ptx::error(1, "the target is {}, and the CPU device is sm_{}", outline.target,
                     limits::architecture);
  }
  if (outline.version < known->second) {
    throw ptx::error(1, "the target {} needs .version {}.{} or later", outline.target,
                     known->second / 10, known->second % 10);
  }
}

ptx::outline checked_outline(std::string source) {
  if (const auto non_ascii = std::ranges::find_if(
          source, [](char letter) { return static_cast<uint8_t>(letter) > 127; });
      non_ascii != source.end()) {
    throw ptx::error(1 + std::count(source.begin(), non_ascii, '\n'),
                     "PTX must be ASCII, even in comments");
  }
  ptx::outline outline(std::move(source));
  require(outline.version <= limits::ptx_version, cu::result::unsupported_ptx_version);
  check_target(outline);
  if (outline.address_size != 64) {
    throw ptx::error(1, "the CPU device needs .address_size 64");
  }
  return outline;
}

/// Collects the stack and the shared variables of a kernel and of everything that it can call.
class call_graph_walk {
public:
  explicit call_graph_walk(const lower::module_info &code) : code_(code) {}

  stack_usage stack_from(size_t index) {
    const auto [known, is_new] = usages_.try_emplace(index, stack_usage{.is_unbounded = true});
    if (!is_new) {
      return known->second;
    }
    const lower::compiled_function &self = code_.functions[index];
    shared_used.insert(self.shared_used.begin(), self.shared_used.end());
    calls_indirectly |= self.calls_indirectly();
    stack_usage usage = {.is_unbounded = self.calls_indirectly() || self.grows_frame};
    for (const size_t callee : code_.possible_callees(self)) {
      const stack_usage below = stack_from(callee);
      usage = {std::max(usage.local, below.local), usage.is_unbounded || below.is_unbounded};
    }
    usage.local += self.local_frame;
    return usages_[index] = usage;
  }

  std::set<size_t> shared_used;
  bool calls_indirectly = false;

private:
  const lower::module_info &code_;
  /// A function that is still being walked counts as unbounded: only recursion reaches one.
  std::unordered_map<size_t, stack_usage> usages_;
};

/// The nearest unsupported function that `root` can reach, or null. A call through a pointer can
/// reach only the functions of its own signature.
const lower::compiled_function *
find_unsupported(const std::vector<lower::compiled_function> &functions, size_t root) {
  std::vector<size_t> reached = {root};
  std::set<size_t> known = {root};
  const auto visit = [&](size_t index) {
    if (known.insert(index).second) {
      reached.push_back(index);
    }
  };
  for (size_t next = 0; next < reached.size();) {
    const lower::compiled_function &self = functions[reached[next++]];
    if (!self.unsupported.empty()) {
      return &self;
    }
    std::ranges::for_each(self.callees, visit);
    for (size_t other = 0; self.calls_indirectly() && other < functions.size(); ++other) {
      if (functions[other].is_callable &&
          self.indirect_signatures.contains(functions[other].signature)) {
        visit(other);
      }
    }
  }
  return nullptr;
}

} // namespace

size_t stack_usage::native_bytes(const lower::lowered_kernel &code, size_t local_limit) const {
  constexpr size_t for_services = size_t{64} << 10;
  return for_services + code.native_stack +
         (is_unbounded ? local_limit / call_overhead * code.largest_native_frame : 0);
}

std::string kernel::name() const {
  return source->name == ptx::main_kernel ? "main" : demangled_name(source->name);
}

std::string kernel::subject() const {
  return source->name == ptx::main_kernel      ? "main"
         : source->name == ptx::startup_kernel ? "a constructor or destructor"
                                               : fmt::format("kernel '{}'", shortened_name(name()));
}

uint32_t kernel::max_block_threads() const {
  const dim3 bound =
      source->required_threads.value_or(source->max_threads.value_or(dim3{limits::block_threads}));
  return std::min<uint64_t>(bound.volume(), limits::block_threads);
}

const lower::lowered_kernel &kernel::lowered() const {
  if (unsupported != nullptr) {
    throw failure{
        cu::result::not_supported,
        ptx::with_input_lines("PTX " + unsupported->unsupported, owner->outline().source())};
  }
  return engines->lowered();
}

module::module(std::string source, address_space &memory, const modes &mode,
               const module *original) :mode(mode),
    outline_(checked_outline(std::move(source))),
    data_(outline_, memory, original == nullptr ? nullptr : &original->data_),
    code_(outline_, data_.placement(), mode) {
  for (const ptx::function *entry : outline_.kernels()) {
    kernels_.push_back(make_kernel(entry - outline_.functions.data()));
  }
}

kernel module::make_kernel(size_t index) {
  const ptx::function &source = outline_.functions[index];
  call_graph_walk walk(code_);
  kernel result = {.owner = this,
                   .source = &source,
                   .stack = walk.stack_from(index),
                   .shared = shared_layout(code_.shared_variables, walk.shared_used, mode.check)};
  result.engines = std::make_shared<engine_selector>(
      code_, mode, source.name, index, walk.calls_indirectly, result.stack.is_unbounded);
  result.unsupported = find_unsupported(code_.functions, index);
  result.max_dynamic_shared = limits::static_shared - result.shared.static_size;

  ptx::layout parameters;
  for (const ptx::declaration &parameter : source.parameters) {
    result.parameter_offsets.push_back(parameters.place(parameter));
  }
  result.parameter_bytes = parameters.size();
  const auto check = [&](std::string_view what, size_t used, size_t limit) {
    if (used > limit) {
      throw ptx::error(source.line, "kernel '{}' needs {} bytes of {}, and the limit is {}",
                       source.name, used, what, limit);
    }
  };
  check("static shared memory", result.shared.static_size, limits::static_shared);
  check("local memory", result.stack.local, limits::local);
  check("parameters", parameters.size(), limits::parameters(outline_.version));
  return result;
}

bool module::uses_driver_heap() const {
  return std::ranges::any_of(outline_.functions, [](const ptx::function &each) {
    return !each.body && each.name.ends_with("malloc");
  });
}

kernel *module::find_kernel(std::string_view name) {
  const auto found =
      std::ranges::find(kernels_, name, [](const kernel &each) { return each.source->name; });
  return found == kernels_.end() ? nullptr : &*found;
}

const lower::compiled_function *module::function_at(uint64_t address) const {
  const size_t index = (address - data_.placement().code) / placement::function_stride;
  const bool is_valid = index < code_.functions.size() &&
                        address == data_.placement().function_address(index) &&
                        code_.functions[index].is_callable;
  return is_valid ? &code_.functions[index] : nullptr;
}

} // namespace ptxrt::cpu
