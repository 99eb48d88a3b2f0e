#include "cpu/exec/module_data.hpp"

#include "cpu/abi/limits.hpp"
#include "cpu/ptx/declarations.hpp"
#include "cpu/ptx/initializer.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>

namespace ptxrt::cpu {

module_data::module_data(const ptx::outline &outline, address_space &memory,
                         const module_data *original)
    : memory_(memory) {
  static std::atomic<uint64_t> modules_loaded = 0;
  placement_.code = code_window + (modules_loaded++ % (1U << 16) << 24);
  const std::vector<owned_declaration> declared = gather(outline);
  place(declared, original);

  // An initialiser in a function may name that function's earlier variables.
  std::map<std::pair<const ptx::function *, std::string_view>, std::string_view> visible;
  for (const auto &[item, owner] : declared) {
    visible[{owner, item.name.substr(0, item.name.find('@'))}] = item.name;
    const std::optional<variable> target = find(item.name);
    // The fields of a texture or a sampler mean nothing to a device that has none.
    if (!target || target->size == 0 || item.element.name.ends_with("ref") ||
        (target->is_managed && original != nullptr)) {
      continue;
    }
    const std::vector<std::byte> first =
        ptx::evaluate_initializer(item, [&](ptx::token name, bool generic) {
          const auto inner = visible.find({owner, name.text});
          name.text = inner == visible.end() ? name.text : inner->second;
          return address_of(outline, name, generic);
        });
    if (first.size() > target->size) {
      throw ptx::error(item.line, "the values of '{}' lack commas", item.name);
    }
    std::byte *host = memory.find(target->address, target->size);
    std::memset(host, 0, target->size);
    std::ranges::copy(first, host);
  }
}

uint64_t module_data::allocate(size_t size, allocation_kind kind, size_t alignment) {
  const uint64_t address = memory_.allocate(std::max<size_t>(size, 1), kind, alignment);
  allocations_.emplace_back(
      nullptr, [&memory = memory_, address, kind](void *) { memory.release(address, kind); });
  return address;
}

std::vector<module_data::owned_declaration> module_data::gather(const ptx::outline &outline) {
  std::vector<owned_declaration> all;
  all.reserve(outline.variables.size());
  for (const ptx::declaration &item : outline.variables) {
    all.push_back({item, nullptr});
  }
  for (const ptx::function &owner : outline.functions) {
    const ptx::token_span body = owner.body.value_or(ptx::token_span{});
    for (size_t index = 0; index < body.size(); ++index) {
      // After an opcode or a modifier, a state space is a modifier too.
      if ((body[index].text != ".global" && body[index].text != ".const") ||
          (index != 0 && (body[index - 1].kind == ptx::token_kind::name ||
                          body[index - 1].kind == ptx::token_kind::directive))) {
        continue;
      }
      ptx::cursor tokens(body.subspan(index));
      for (ptx::declaration &item : ptx::parse_declarations(tokens)) {
        item.name = function_variable_names_.emplace_back(function_variable_name(outline, item));
        all.push_back({ptx::with_whole_set(item), &owner});
      }
    }
  }
  return all;
}

void module_data::place(const std::vector<owned_declaration> &declared,
                        const module_data *original) {
  ptx::layout constants;
  std::vector<std::string_view> constant_names;
  for (auto [item, owner] : declared) {
    item.count = item.count == 0 ? ptx::initializer_count(item) : item.count;
    if (item.is_extern || item.where == ptx::space::shared) {
      continue;
    }
    if (item.where == ptx::space::global) {
      const allocation_kind kind =
          item.is_managed ? allocation_kind::managed_variable : allocation_kind::internal;
      // LLVM widens a load into the padding that the alignment promises.
      // It also widens an atomic on one or two bytes to their word.
      const uint64_t padded =
          std::max<uint64_t>(ptx::align_up(item.size(), std::min(item.alignment, 16U)), 4);
      const uint64_t address = item.is_managed && original != nullptr
                                   ? original->variables_.at(item.name).address
                                   : allocate(padded, kind, item.alignment);
      variables_[item.name] = {address, item.size(), item.is_managed};
      placement_.addresses[item.name] = address;
    } else if (item.where == ptx::space::constant) {
      const uint64_t offset = constants.place(item);
      variables_[item.name] = {offset, item.size()};
      placement_.addresses[item.name] = space_origin + offset;
      constant_names.push_back(item.name);
    } else {
      throw ptx::error(item.line, "'{}' must be declared in a function", item.name);
    }
    if (constants.size() > limits::constant) {
      throw ptx::error(item.line, "'{}' takes the module past {} bytes of constant memory",
                       item.name, limits::constant);
    }
  }

  const uint64_t bank = allocate(constants.size(), allocation_kind::constant, space_origin);
  placement_.constants = {bank, constants.size(), 0, memory_.find(bank, 1)};
  for (const std::string_view name : constant_names) {
    variables_[name].address += bank;
  }
}

uint64_t module_data::address_of(const ptx::outline &outline, const ptx::token &name,
                                 bool generic) const {
  if (const ptx::function *code = outline.find_function(name.text)) {
    return placement_.function_address(code - outline.functions.data());
  }
  if (const std::optional<variable> found = find(name.text)) {
    return generic ? found->address : placement_.addresses.at(name.text);
  }
  if (const ptx::declaration *item = outline.find_variable(name.text);
      item != nullptr && item->is_extern && ptx::is_static(*item)) {
    return 0; // Nothing defines it, so a kernel that follows the pointer fails.
  }
  throw ptx::error(name.line, "'{}' is not a function, or a global or constant variable",
                   name.text);
}

std::optional<module_data::variable> module_data::find(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace ptxrt::cpu
