#include "loader/kernel.hpp"

#include <array>

namespace ptxrt::loader {
namespace {

/// The shared memory that a block may use without opting in to more.
constexpr size_t default_shared_limit = size_t{48} << 10;

std::string extent_problem(const device &target, std::string_view what, dim3 extent,
                           std::array<cu::device_attribute, 3> limits) {
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t limit = target.attribute(limits[axis]);
    if (extent[axis] == 0 || extent[axis] > limit) {
      return fmt::format("the {}'s {} axis is {}, and must be from 1 to {}", what, "xyz"[axis],
                         extent[axis], limit);
    }
  }
  return {};
}

} // namespace

uint32_t kernel::attribute(cu::function_attribute which) const {
  int value = 0;
  owner_->api().check(owner_->api().cuFuncGetAttribute(&value, which, handle_),
                      "read the limits of kernel '{}'", name_);
  return value;
}

uint32_t kernel::dynamic_shared_room() const {
  return owner_->target().attribute(cu::device_attribute::max_shared) -
         attribute(cu::function_attribute::static_shared);
}

void kernel::check(const launch_shape &shape) const {
  using enum cu::device_attribute;
  const device &target = owner_->target();
  const auto fail_if = [&](const std::string &problem) {
    if (!problem.empty()) {
      throw error("cannot launch kernel '{}': {}", name_, problem);
    }
  };
  fail_if(extent_problem(target, "grid", shape.grid, {max_grid_x, max_grid_y, max_grid_z}));
  fail_if(extent_problem(target, "block", shape.block, {max_block_x, max_block_y, max_block_z}));

  if (const std::optional<dim3> &required = signature_->required_threads;
      required && *required != shape.block) {
    fail_if(fmt::format("it requires a block of {}x{}x{}", required->x, required->y, required->z));
  }
  if (const uint32_t limit = attribute(cu::function_attribute::max_block_threads);
      shape.block.volume() > limit) {
    const char *cause = limit == target.attribute(max_block_threads) ? "the device allows"
                        : signature_->max_threads                    ? "its launch bounds allow"
                                                                     : "its registers allow";
    fail_if(fmt::format("the block has {} threads, and {} {}", shape.block.volume(), cause, limit));
  }
  if (const uint32_t room = dynamic_shared_room(); shape.shared > room) {
    fail_if(fmt::format("it asks for {} bytes of dynamic shared memory, and has room for {}",
                        shape.shared, room));
  }
  if (const uint64_t limit =
          is_cooperative_ ? resident_blocks(shape.block, shape.shared) : UINT64_MAX;
      shape.grid.volume() > limit) {
    fail_if(fmt::format("a cooperative launch needs all {} blocks resident at once, and the device "
                        "holds {} of this size",
                        shape.grid.volume(), limit));
  }
}

void kernel::allow_shared(size_t bytes) const {
  const driver &api = owner_->api();
  if (bytes + attribute(cu::function_attribute::static_shared) > default_shared_limit) {
    // Opt in to the maximum, so that host threads which launch with different sizes do not
    // conflict.
    api.check(api.cuFuncSetAttribute(handle_, cu::function_attribute::max_dynamic_shared,
                                     static_cast<int>(dynamic_shared_room())),
              "give kernel '{}' {} bytes of shared memory", name_, bytes);
  }
}

uint64_t kernel::resident_blocks(dim3 block, size_t shared) const {
  kernel(*owner_, handle_, *signature_, name_).check({.block = block, .shared = shared});
  allow_shared(shared);
  const driver &api = owner_->api();
  int each = 0;
  api.check(api.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                &each, handle_, static_cast<int>(block.volume()), shared),
            "read the occupancy of kernel '{}'", name_);
  return uint64_t{owner_->target().attribute(cu::device_attribute::multiprocessors)} * each;
}

void kernel::launch(const launch_shape &shape, std::span<void *> arguments,
                    cu::stream queue) const {
  check(shape);
  allow_shared(shape.shared);
  const driver &api = owner_->api();
  const auto call = [&](auto function, auto... last) {
    return function(handle_, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y,
                    shape.block.z, shape.shared, queue, arguments.data(), last...);
  };
  api.check(is_cooperative_ ? call(api.cuLaunchCooperativeKernel)
                            : call(api.cuLaunchKernel, nullptr),
            "launch kernel '{}'", name_);
}

} // namespace ptxrt::loader
