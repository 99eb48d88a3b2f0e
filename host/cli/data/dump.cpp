#include "cli/data/dump.hpp"

#include "cli/data/array_file.hpp"
#include "cli/support/output_file.hpp"
#include "cli/support/signals.hpp"
#include "cli/support/standard_streams.hpp"
#include "format/text_buffer.hpp"
#include "toolchain/support/input_file.hpp"
#include "toolchain/support/symbols.hpp"
#include "toolchain/support/text.hpp"

#include <cstring>

namespace ptxrt::cli {
namespace {

const argument::pointee &select_buffer(std::string_view which,
                                       const std::vector<argument> &arguments) {
  const size_t dot = std::min(which.find('.'), which.size());
  const size_t index = to_number<size_t>(which.substr(0, dot)).value_or(SIZE_MAX);
  if (index >= arguments.size()) {
    throw error("there is no argument {}: they count from 0, and the kernel has {}",
                which.substr(0, dot), arguments.size());
  }
  const std::vector<argument::pointee> &buffers = arguments[index].buffers();
  if (buffers.empty()) {
    throw error("argument {} is not a buffer", index);
  }
  const size_t member = dot < which.size()
                            ? to_number<size_t>(which.substr(dot + 1)).value_or(SIZE_MAX)
                        : buffers.size() == 1 ? 0
                                              : SIZE_MAX;
  if (member >= buffers.size()) {
    throw error("argument {0} holds {1} buffer(s); choose from {0}.0 to {0}.{2}", index,
                buffers.size(), buffers.size() - 1);
  }
  return buffers[member];
}

/// The scalar type and the shape of `type`, with no bytes. Null unless it is all one kind of
/// number.
std::optional<array> as_numbers(const source_type &type) {
  if (type.form == source_type::kind::number) {
    return type.is_signless ? std::nullopt : std::optional(array{.type = type.number});
  }
  const bool is_array = type.form == source_type::kind::array;
  if (!is_array && (type.form != source_type::kind::structure || type.members.empty())) {
    return std::nullopt;
  }
  const source_type &first = is_array ? *type.target : *type.members[0].type;
  const uint64_t count = is_array ? type.count : type.members.size();
  const auto is_like_first = [&](const member &each) {
    return each.bit_count == 0 && to_spec(*each.type) == to_spec(first);
  };
  std::optional<array> result = as_numbers(first);
  if (!result || first.size * count != type.size ||
      !std::ranges::all_of(type.members, is_like_first)) {
    return std::nullopt;
  }
  result->shape.insert(result->shape.begin(), count);
  return result;
}

} // namespace

dump::dump(std::string_view spec, const std::vector<argument> &arguments,
           const loader::module &loaded, const program_types &types) {
  if (const size_t equals = spec.find('='); equals != std::string_view::npos) {
    path_ = spec.substr(equals + 1);
    check_writable(path_);
    spec = spec.substr(0, equals);
  }
  const scalar_type *wanted = nullptr;
  if (const size_t colon = spec.rfind(':');
      colon != std::string_view::npos && !spec.substr(0, colon).ends_with(':')) {
    wanted = &scalar_type::named(spec.substr(colon + 1));
    spec = spec.substr(0, colon);
  }
  const bool needs_type = wanted == nullptr && (path_.empty() || extension_of(path_) == ".npy");

  if (spec.find_first_of("0123456789") == 0) {
    const argument::pointee &chosen = select_buffer(spec, arguments);
    memory_ = chosen.memory.span();
    type_ = chosen.type;
    shape_ = chosen.shape;
    if (needs_type && chosen.retyped != nullptr) {
      report(fmt::format("--dump {0} is read as its pointer's {1}; for {2}, give --dump {0}:{2}",
                         spec, chosen.retyped->name, type_->name));
      read_as(*chosen.retyped);
    }
  } else {
    const ptx::declaration &declared = symbols.select_variable(loaded.code(), spec);
    memory_ = loaded.find_variable(declared.name);
    type_ = &scalar_type::named("u8");
    shape_ = {memory_.size};
    if (needs_type) {
      take_type(types.variable(declared), spec);
    }
  }
  if (wanted != nullptr && wanted != type_) {
    read_as(*wanted);
    shape_ = {memory_.size / wanted->size};
  }
  check_format(path_, *type_);
}

void dump::read_as(const scalar_type &type) {
  if (memory_.size % type.size != 0) {
    throw error("its {} bytes are not a whole number of {} values", memory_.size, type.name);
  }
  if (type.size != type_->size) {
    shape_ = {memory_.size / type.size};
  }
  type_ = &type;
}

void dump::take_type(const typed_name &variable, std::string_view name) {
  const std::optional<array> numbers = variable.type ? as_numbers(*variable.type) : std::nullopt;
  if (!numbers) {
    throw error("{} needs a type, as in {}:f32",
                variable.type ? "a variable of " + to_spec(*variable.type) : "a variable", name);
  }
  type_ = numbers->type;
  shape_ = numbers->shape;
}

bool dump::is_saved() const { return !path_.empty() && !names_stdout(path_); }

bool dump::replaces(const dump &other) const {
  return is_saved() && other.is_saved() && destination(path_) == destination(other.path_);
}

void dump::write() const {
  array values = {type_, shape_, std::string(memory_.size, '\0')};
  const std::string &bytes = values.bytes;
  memory_.read(std::as_writable_bytes(std::span(values.bytes)));
  if (!path_.empty()) {
    save_array(path_, values);
  } else {
    format::text_buffer out(print);
    for (size_t at = 0; at < bytes.size(); at += type_->size) {
      uint64_t bits = 0;
      std::memcpy(&bits, &bytes[at], type_->size);
      out.append(scalar_to_text(*type_, bits) + "\n");
      out.flush_if_full();
    }
    out.flush();
  }
}

void expect_dumps(const std::vector<dump> &dumps) {
  for (const dump &each : dumps) {
    if (each.is_saved()) {
      expect_output_file(each.path());
      continue_after_write_errors();
    }
  }
}

void write_dumps(const std::vector<dump> &dumps) {
  std::vector<std::string> problems;
  const auto save = [&](bool is_pipe_or_device) {
    for (const dump &each : dumps) {
      try {
        if (each.is_saved() && std::filesystem::is_other(each.path()) == is_pipe_or_device) {
          each.write();
        }
      } catch (const error &problem) {
        problems.emplace_back(problem.what());
      }
    }
  };
  {
    // A signal must not leave some files of this run beside others from the previous run.
    const signal_delay until_all_are_saved;
    save(false);
  }
  // Pipes and devices may block for ever, so signals are not put off for them.
  save(true);
  if (!problems.empty()) {
    throw error("{}", join(problems, "; "));
  }
  for (const dump &each : dumps) {
    if (!each.is_saved()) {
      each.write();
    }
  }
  check_output();
}

} // namespace ptxrt::cli
