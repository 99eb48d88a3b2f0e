#include "api/device_state.hpp"
#include "loader/program/parameters.hpp"

namespace ptxrt {

using detail::access;

const std::string &kernel::name() const { return access::state(*this)->function.name(); }

kernel kernel::cooperative() const {
  const detail::kernel_state &self = *access::state(*this);
  return access::make_kernel({self.owner, self.function.cooperative()});
}

uint64_t kernel::resident_blocks(dim3 block, size_t shared) const {
  const detail::kernel_state &self = *access::state(*this);
  return self.owner->device->use([&] { return self.function.resident_blocks(block, shared); });
}

void kernel::start(const stream *queue, const launch_shape &shape,
                   std::span<const detail::argument> arguments) const {
  const loader::kernel &function = access::state(*this)->function;
  detail::device_state &device = *state_->owner->device;
  const std::vector<ptx::declaration> &parameters = function.signature().parameters;
  if (arguments.size() != parameters.size()) {
    throw loader::error("kernel '{}' takes {} parameter(s) ({}), but {} argument(s) were given",
                        name(), parameters.size(), loader::describe(parameters), arguments.size());
  }

  std::vector<void *> values;
  values.reserve(arguments.size());
  for (const detail::argument &given : arguments) {
    const ptx::declaration &wanted = parameters[values.size()];
    if (!loader::fits(wanted, given.kind, given.size)) {
      throw loader::error("argument {} of kernel '{}' is {}, and must be {}", values.size(), name(),
                          loader::describe(given.kind, given.size), loader::describe(wanted));
    }
    if (given.memory != nullptr &&
        access::state(*given.memory)->context.handle() != device.context.handle()) {
      throw loader::error("argument {} of kernel '{}' lies on another device", values.size(),
                          name());
    }
    values.push_back(const_cast<void *>(given.bytes));
  }

  const detail::stream_state *const on = queue == nullptr ? nullptr : access::state(*queue).get();
  if (on != nullptr && on->device->context.handle() != device.context.handle()) {
    throw loader::error("cannot launch kernel '{}' on a stream of another device", name());
  }
  device.use([&] {
    device.running.launch(function, shape, values, on == nullptr ? nullptr : on->value.get());
  });
}

} // namespace ptxrt
