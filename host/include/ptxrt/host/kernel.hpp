// `kernel`: launches a kernel, and checks the arguments against its parameters.
#pragma once

#include <array>
#include <ptxrt/host/buffer.hpp>
#include <ptxrt/host/launch_shape.hpp>
#include <ptxrt/host/stream.hpp>

namespace ptxrt {
namespace detail {

struct kernel_state;

/// One argument of a launch, with as much of its type as can be checked against PTX.
struct argument {
  const void *bytes;
  size_t size;
  argument_kind kind;
  const device_memory *memory; ///< The memory of a buffer or a grid, or else null.
};

template <class T>
concept owns_memory = requires(const T &owner) {
  { owner.memory() } -> std::same_as<const device_memory &>;
};

/// The value that the kernel receives for an argument.
template <class T> auto passed_as(const T &value) {
  if constexpr (!owns_memory<T>) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_array_v<T> &&
                      !std::ranges::borrowed_range<T>,
                  "a kernel cannot reach the host's memory; copy this into a ptxrt::buffer");
    static_assert(!owns_memory<std::remove_pointer_t<T>>,
                  "pass the buffer or the grid itself, and not its address");
    return value;
  } else if constexpr (requires { value.view(); }) {
    return value.view();
  } else {
    return value.data();
  }
}

template <class T, class Passed> argument describe(const T &value, const Passed &passed) {
  using enum argument_kind;
  argument result = {static_cast<const void *>(&passed), sizeof(Passed),
                     std::is_pointer_v<Passed> || std::is_null_pointer_v<Passed> ? pointer
                     : std::is_floating_point_v<Passed>                          ? real
                     : std::is_integral_v<Passed> || std::is_enum_v<Passed>      ? integer
                                                                                 : structure,
                     nullptr};
  if constexpr (std::is_null_pointer_v<Passed>) {
    static constexpr uint64_t null = 0;
    result.bytes = &null;
  } else if constexpr (owns_memory<T>) {
    result.memory = &value.memory();
  }
  return result;
}

} // namespace detail

/// A kernel of a module, which it keeps loaded.
class PTXRT_API kernel {
public:
  const std::string &name() const;

  /// The same kernel, whose launches keep all blocks resident, as `grid.sync()` needs.
  kernel cooperative() const;
  /// How many such blocks the device holds at once, which is the largest cooperative grid.
  uint64_t resident_blocks(dim3 block, size_t shared = 0) const;

  /// Starts the kernel, and returns at once. It throws, with the cause, if the device cannot run
  /// the shape, or if the arguments differ from the parameters in count, size or kind. Nothing is
  /// converted: pass `2.0F` for a `float`.
  template <class... Args> void launch(const launch_shape &shape, const Args &...args) const {
    start(nullptr, shape,
          std::array<detail::argument, sizeof...(Args)>{
              detail::describe(args, detail::passed_as(args))...});
  }

  template <class... Args>
  void launch(const stream &queue, const launch_shape &shape, const Args &...args) const {
    start(&queue, shape,
          std::array<detail::argument, sizeof...(Args)>{
              detail::describe(args, detail::passed_as(args))...});
  }

private:
  friend detail::access;
  kernel() = default;
  void start(const stream *queue, const launch_shape &shape,
             std::span<const detail::argument> arguments) const;

  std::shared_ptr<const detail::kernel_state> state_;
};

} // namespace ptxrt
