#include "cpu/lower/instructions/special_registers.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/lower/core/address.hpp"

namespace ptxrt::cpu::lower {
namespace {

value of_thread(instruction_lowering &op, uint32_t thread_state::*member) {
  return op.ir.load_invariant(op.function.thread, member);
}

template <auto Member> value of_block(instruction_lowering &op) {
  return op.ir.load_invariant(op.function.block, Member);
}

/// `Bits` shifted up to this lane, and inverted if asked.
template <uint32_t Bits, bool Inverted> value lane_mask(instruction_lowering &op) {
  const value mask = op.ir.CreateShl(op.ir.getInt32(Bits), of_thread(op, &thread_state::lane));
  return Inverted ? op.ir.CreateNot(mask) : mask;
}

value warp_slot(instruction_lowering &op) {
  const value first = of_block<&block_state::first_warp_slot>(op);
  return op.ir.CreateAdd(first, of_thread(op, &thread_state::warp));
}

/// The clocks tick once a nanosecond.
value read_clock(instruction_lowering &op) { return op.ir.call(services::read_clock); }
value read_clock_high(instruction_lowering &op) { return op.ir.CreateLShr(read_clock(op), 32); }

constexpr uint32_t reserved_size = 512;

/// Where cooperative groups keep their scratch space. Here it is one more shared variable.
value reserved_shared(instruction_lowering &op) {
  constexpr ptx::declaration scratch = {.name = "%reserved_smem_offset_1",
                                        .where = ptx::space::shared,
                                        .element = ptx::b64,
                                        .count = reserved_size / 8,
                                        .alignment = 16};
  if (op.module.shared_indices.try_emplace(scratch.name, op.module.result.shared_variables.size())
          .second) {
    op.module.result.shared_variables.push_back(scratch);
  }
  return address_of_symbol(op, {.name = scratch.name}).address;
}

value reserved_end(instruction_lowering &op) {
  return op.ir.CreateAdd(reserved_shared(op), op.ir.getInt64(reserved_size));
}

template <uint32_t Number> value constant_register(instruction_lowering &op) {
  return op.ir.getInt32(Number);
}

/// Cooperative groups read this address as two halves.
template <uint32_t Shift> value grid_workspace_half(instruction_lowering &op) {
  const value address = of_block<&block_state::grid_workspace>(op);
  return op.ir.CreateTrunc(op.ir.CreateLShr(address, Shift), op.ir.getInt32Ty());
}

struct special_register {
  std::string_view name;
  value (*read)(instruction_lowering &);
  uint32_t architecture = 0;
  uint32_t version = 0;
  uint32_t width = 32;
  uint32_t min_width = width; ///< Old code reads some with a narrower type than they now have.
};

// Each block is a cluster of its own, as in a launch without clusters.
constexpr auto scalars = std::to_array<special_register>({
    {"%laneid", [](auto &op) { return of_thread(op, &thread_state::lane); }},
    {"%warpid", warp_slot},
    {"%nwarpid", constant_register<limits::multiprocessor_threads / 32>},
    {"%smid", of_block<&block_state::multiprocessor>},
    {"%nsmid", constant_register<limits::multiprocessors>},
    {"%gridid", of_block<&block_state::grid_id>, 0, 0, 64, 16},
    {"%envreg1", grid_workspace_half<32>},
    {"%envreg2", grid_workspace_half<0>},
    {"%dynamic_smem_size", of_block<&block_state::dynamic_shared_size>, 0, 41},
    {"%total_smem_size", of_block<&block_state::total_shared_size>, 0, 41},
    {"%aggr_smem_size", of_block<&block_state::total_shared_size>, 90, 81},
    {"%reserved_smem_offset_begin", reserved_shared, 80, 76},
    {"%reserved_smem_offset_0", reserved_shared, 80, 76},
    {"%reserved_smem_offset_1", reserved_shared, 80, 76},
    {"%reserved_smem_offset_end", reserved_end, 80, 76},
    {"%reserved_smem_offset_cap", constant_register<reserved_size>, 80, 76},
    {"%lanemask_eq", lane_mask<1, false>},
    {"%lanemask_ge", lane_mask<~0U, false>},
    {"%lanemask_gt", lane_mask<~1U, false>},
    {"%lanemask_lt", lane_mask<~0U, true>},
    {"%lanemask_le", lane_mask<~1U, true>},
    {"%clock", read_clock},
    {"%clock_hi", read_clock_high, 0, 50},
    {"%clock64", read_clock, 0, 0, 64},
    {"%globaltimer", read_clock, 30, 31, 64},
    {"%globaltimer_lo", read_clock, 30, 31},
    {"%globaltimer_hi", read_clock_high, 30, 31},
    {"%cluster_ctarank", constant_register<0>, 90, 78},
    {"%cluster_nctarank", constant_register<1>, 90, 78},
    {"%is_explicit_cluster", of_block<&block_state::is_explicit_cluster>, 90, 78, 1},
    {"%current_graph_exec", constant_register<0>, 50, 80, 64},
});

/// The performance counters count nothing, and the driver passes nothing in any other %envreg.
std::optional<special_register> find_numbered(llvm::StringRef name) {
  const bool is_counter = name.consume_front("%pm");
  const bool is_long = is_counter && name.consume_back("_64");
  unsigned number = 0;
  if ((!is_counter && !name.consume_front("%envreg")) || name.getAsInteger(10, number) ||
      name != std::to_string(number) || number >= (is_counter ? 8 : 32)) {
    return std::nullopt;
  }
  return is_long
             ? special_register{{}, constant_register<0>, 50, 40, 64}
             : special_register{{}, constant_register<0>, 0, is_counter && number >= 4 ? 30U : 0U};
}

struct special_vector {
  std::string_view name;
  value (*axes)(instruction_lowering &); ///< The address of a `dim3`, or the value of every axis.
  bool needs_clusters = false;
};

template <auto Member> value in_block(instruction_lowering &op) {
  return op.ir.field(op.function.block, Member);
}

constexpr auto vectors = std::to_array<special_vector>({
    {"%tid", [](auto &op) { return op.ir.field(op.function.thread, &thread_state::thread_idx); }},
    {"%ntid", in_block<&block_state::block_dim>},
    {"%ctaid", in_block<&block_state::block_idx>},
    {"%nctaid", in_block<&block_state::grid_dim>},
    {"%clusterid", in_block<&block_state::block_idx>, true},
    {"%nclusterid", in_block<&block_state::grid_dim>, true},
    {"%cluster_ctaid", constant_register<0>, true},
    {"%cluster_nctaid", constant_register<1>, true},
});

constexpr auto axis_names = std::to_array<std::string_view>({".x", ".y", ".z", ".w"});

value read_as(instruction_lowering &op, const ptx::operand &from, const special_register &source,
              value whole, ptx::type as, type_check check) {
  op.require_architecture(source.architecture);
  op.require_version(source.version);
  if (as.is_float() || (as.width < source.min_width && check == type_check::strict) ||
      as.width > source.width || from.is_negated ||
      (from.value != 0 && (as == ptx::pred || !from.component.empty()))) {
    op.fail("'{}{}' has {} bits, and must fit {}", from.name, from.component, source.width,
            as.name);
  }
  const value bits = op.ir.resize(whole, as.width);
  return from.value == 0 ? bits : op.ir.CreateAdd(bits, builder::int_like(bits, from.value));
}

value read_axis(instruction_lowering &op, const ptx::operand &from, ptx::type as,
                type_check check) {
  const auto *found = std::ranges::find(vectors, from.name, &special_vector::name);
  const size_t axis = std::ranges::find(axis_names, from.component) - axis_names.begin();
  if (found == vectors.end() || axis == axis_names.size()) {
    return nullptr;
  }
  value whole = axis == 3 ? op.ir.getInt32(0) : found->axes(op);
  if (whole->getType()->isPointerTy()) {
    whole = op.ir.load_invariant(whole, std::array{&dim3::x, &dim3::y, &dim3::z}[axis]);
  }
  return read_as(op, from,
                 found->needs_clusters ? special_register{.architecture = 90, .version = 78}
                                       : special_register{.min_width = 16},
                 whole, as, check);
}

} // namespace

value read_special_register(instruction_lowering &op, const ptx::operand &from, ptx::type as,
                            type_check check) {
  if (from.form != ptx::operand::kind::name || op.find_register(from) != nullptr) {
    return nullptr;
  }
  if (!from.component.empty()) {
    return read_axis(op, from, as, check);
  }
  const auto *named = std::ranges::find(scalars, from.name, &special_register::name);
  const std::optional found = named == scalars.end() ? find_numbered(from.name) : *named;
  return found ? read_as(op, from, *found, found->read(op), as, check) : nullptr;
}

ptx::operand expand_special_vector(const ptx::operand &from) {
  if (!from.component.empty() ||
      std::ranges::find(vectors, from.name, &special_vector::name) == vectors.end()) {
    return from;
  }
  ptx::operand axes = {.form = ptx::operand::kind::vector};
  for (const std::string_view axis : axis_names) {
    axes.items.push_back(from);
    axes.items.back().component = axis;
  }
  return axes;
}

} // namespace ptxrt::cpu::lower
