#include "loader/rewrite/bind.hpp"

#include "loader/rewrite/editor.hpp"
#include "loader/rewrite/variadic_calls.hpp"
#include "loader/support/error.hpp"
#include "strings.hpp"

#include <algorithm>
#include <map>
#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {
namespace {

constexpr uint32_t runtime_ptx_version = 63;

/// The first architecture with independent thread scheduling, which the ring and the heap need.
constexpr uint32_t oldest_architecture = 70;

/// The functions that the module uses and only declares, and that `library` defines.
ptx::name_set find_imports(const ptx::outline &outline, const ptx::outline &library) {
  // Each declaration mentions the name once. Any further mention is a use.
  std::map<std::string_view, size_t> declarations_left;
  for (const ptx::function &each : outline.functions) {
    const ptx::function *definition = library.find_function(each.name);
    if (!outline.find_function(each.name)->body && !each.is_kernel && definition != nullptr &&
        definition->body) {
      declarations_left[each.name] = each.linkage_spans.size();
    }
  }
  ptx::name_set imports;
  const ptx::token_span tokens = outline.tokens();
  for (size_t at = 0; at < tokens.size(); ++at) {
    const auto entry = declarations_left.find(tokens[at].text);
    if (entry != declarations_left.end() && tokens[at].text.data() >= entry->first.data() &&
        !ptx::is_opcode(tokens, at) && entry->second-- == 0) {
      imports.insert(entry->first);
    }
  }
  return imports;
}

void check_state_name(const program &code) {
  const ptx::declaration *state = code.outline().find_variable(abi::state_symbol);
  if (code.outline().find_function(abi::state_symbol) != nullptr ||
      (state != nullptr && (state->is_extern || state->where != ptx::space::global))) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot load {}: the name '{}' belongs to ptxrt's runtime; rename it", code.name(),
                abi::state_symbol);
  }
}

/// For example, "b64 (b64, b8[4])".
std::string describe_signature(const ptx::function &signature) {
  const auto describe_value = [](const ptx::declaration &each) {
    return fmt::format("{}{}{}", each.element.name.substr(1),
                       each.is_aggregate ? fmt::format("[{}]", each.count) : "",
                       each.alignment < each.size() ? fmt::format(" aligned to {}", each.alignment)
                                                    : "");
  };
  return fmt::format(
      "{} ({})", signature.results.empty() ? "void" : join(signature.results, ", ", describe_value),
      join(signature.parameters, ", ", describe_value));
}

/// Throws unless `declared` takes and returns values of the same sizes as `definition`.
void check_signature(const program &code, const ptx::function &declared,
                     const ptx::function &definition) {
  // The adapter copies a scalar in one piece, and a struct in pieces as large as its alignment.
  const auto is_compatible = [](const ptx::declaration &given, const ptx::declaration &real) {
    return given.size() == real.size() && given.alignment >= std::min(real.alignment, 8U) &&
           (given.where == ptx::space::param || !(given.is_aggregate || real.is_aggregate));
  };
  if (!std::ranges::equal(declared.parameters, definition.parameters, is_compatible) ||
      !std::ranges::equal(declared.results, definition.results, is_compatible)) {
    throw error(PTXRT_ERROR_MODULE, "cannot load {}: PTX line {} declares '{}' as {}, but it is {}",
                code.name(), declared.line, declared.name, describe_signature(declared),
                describe_signature(definition));
  }
}

/// A definition of `declared` that passes its values on to `callee`.
std::string emit_adapter(const ptx::function &declared, const ptx::function &callee,
                         std::string_view suffix) {
  const auto operand = [](const ptx::declaration &value) {
    return call_operand{value.name, value.where != ptx::space::reg};
  };
  std::vector<call_operand> arguments;
  std::ranges::transform(declared.parameters, std::back_inserter(arguments), operand);
  const call_operand result =
      declared.results.empty() ? call_operand() : operand(declared.results[0]);
  return fmt::format("\n{}\n{{\n\t{}ret;\n}}\n", declared.head,
                     emit_call(callee, suffix, std::move(arguments), result, "\n\t"));
}

/// Whether the instruction at the start of `tokens` has this modifier.
bool has_modifier(ptx::token_span tokens, std::string_view modifier) {
  for (ptx::cursor rest(tokens.subspan(1)); rest.at(ptx::token_kind::directive); rest.next()) {
    if (rest.at(modifier)) {
      return true;
    }
  }
  return false;
}

/// Whether the instruction at the start of `tokens` lets lanes communicate without a sync.
bool may_assume_lockstep(ptx::token_span tokens) {
  const std::string_view opcode = tokens[0].text;
  if (opcode == "shfl" || opcode == "vote") {
    // With no modifier at all, it is one of the user's symbols.
    return tokens.size() > 1 && tokens[1].kind == ptx::token_kind::directive &&
           !has_modifier(tokens, ".sync");
  }
  return (opcode == "ld" || opcode == "st") && has_modifier(tokens, ".volatile");
}

/// Why `code` cannot be bound, as a clause. Empty if it can.
std::string binding_obstacle(const program &code) {
  const ptx::outline &outline = code.outline();
  if (outline.address_size != 64) {
    return "it has 32-bit addresses";
  }
  if (outline.architecture >= oldest_architecture) {
    return "";
  }
  // Every GPU runs code for an older target with warps in lockstep. Raising the target ends that.
  for (const ptx::function &each : outline.functions) {
    for (ptx::token_span rest = each.body.value_or(ptx::token_span{}); !rest.empty();
         rest = rest.subspan(1)) {
      if (may_assume_lockstep(rest)) {
        return fmt::format("it is built for {}, and the '{}{}' on line {} may need a warp to run "
                           "in lockstep, which sm_{} does not promise",
                           outline.target, rest[0].text, rest[1].text, rest[0].line,
                           oldest_architecture);
      }
    }
  }
  return "";
}

/// The function that the adapter for `name` calls. printf skips a level, because ptxas inlines
/// nothing and each level of calls costs a register: `ptxrt_ring_write` with a zero `request` does
/// all that `vprintf` does, and calling it directly keeps a small kernel within 32 registers.
const ptx::function &direct_callee(const ptx::outline &library, std::string_view name) {
  const ptx::function *const ring = library.find_function("ptxrt_ring_write");
  const bool is_printf = name == "vprintf" || name == "ptxrt_vprintf";
  return is_printf && ring != nullptr ? *ring : *library.find_function(name);
}

/// Turns a declaration of one of the library's variables, such as `stderr`, into a private copy.
void define_variables(ptx_editor &editor, const ptx::outline &library) {
  for (const ptx::declaration &each : editor.outline().variables) {
    const ptx::declaration *const definition = library.find_variable(each.name);
    if (each.is_extern && definition != nullptr && definition->linked == ptx::linkage::weak &&
        each.text.find('\n') == std::string_view::npos) {
      editor.replace(each.text, std::string(definition->text));
    }
  }
}

/// What the comment above an appended library calls it, and what its names end in.
struct library_names {
  std::string_view title = "ptxrt's runtime";
  std::string_view suffix = "$ptxrt";
};

program bind_to_library(program code, const ptx::outline &library, const notice_sink &notify,
                        const library_names &names = {}) {
  code = with_packed_arguments(std::move(code), library);
  code.mark_bound();
  const ptx::outline &outline = code.outline();
  const ptx::name_set imports = find_imports(outline, library);
  if (imports.empty()) {
    return code;
  }
  if (const std::string obstacle = binding_obstacle(code); !obstacle.empty()) {
    notify(fmt::format("{} keeps NVIDIA's printf, assert and heap, because {}; to get ptxrt's, "
                       "rebuild it for 64-bit sm_70 or later",
                       code.name(), obstacle));
    return code;
  }
  check_state_name(code);

  ptx_editor editor(code);
  const std::string suffix = ptx::unused_suffix(names.suffix, {outline.source()});
  std::vector<const ptx::function *> callees;
  std::string adapters;
  for (const std::string_view name : imports) {
    const ptx::function &declared = *outline.find_function(name);
    check_signature(code, declared, *library.find_function(name));
    callees.push_back(&direct_callee(library, name));
    adapters += emit_adapter(declared, *callees.back(), suffix);
    for (const std::string_view linkage : declared.linkage_spans) {
      editor.replace(linkage, "");
    }
  }
  editor.require_version(library.version);
  if (outline.architecture < library.architecture) {
    editor.replace(outline.target, std::string(library.target));
    notify(fmt::format("{} is raised from {} to {}, which ptxrt's runtime needs", code.name(),
                       outline.target, library.target));
  }
  define_variables(editor, library);
  editor.rename(imports, suffix + "_call");
  editor.append_library(names.title, library, callees, suffix);
  editor.append(adapters, imports, suffix + "_call");
  return editor.result();
}

/// Binds the C library, whose own calls are then left for `runtime`. It is parsed only if the
/// module declares a function that neither `runtime` nor a driver has.
program with_libc(program code, const ptx::outline &runtime, const notice_sink &notify) {
  const auto is_in_runtime = [&](std::string_view name) {
    return runtime.find_function(name) != nullptr;
  };
  if (std::ranges::all_of(code.use_by_any_function().undefined, is_in_runtime) ||
      !binding_obstacle(code).empty()) {
    return code;
  }
  return bind_to_library(std::move(code), embedded_libc(), notify, {"ptxrt's C library", "$libc"});
}

/// ptxrt-driver.ptx records each block's size for realloc. If a module uses that library's heap
/// functions, its direct calls of NVIDIA's heap must go through wrappers that record sizes too.
program with_heap_wrappers(program code, const ptx::outline &library) {
  constexpr std::string_view wrapper_suffix = "_ptxrt";
  std::vector<const ptx::function *> imported;
  for (const std::string_view name : code.use_by_any_function().undefined) {
    if (const ptx::function *found = library.find_function(name)) {
      imported.push_back(found);
    }
  }
  if (!library.reachable_from(imported).contains("free")) {
    return code;
  }
  ptx::name_set heap_calls;
  for (const ptx::function &each : code.outline().functions) {
    if (!each.body &&
        library.find_function(std::string(each.name).append(wrapper_suffix)) != nullptr) {
      heap_calls.insert(each.name);
    }
  }
  ptx_editor editor(code);
  editor.rename(heap_calls, wrapper_suffix);
  return editor.result();
}

} // namespace

program bind_system_calls(program code, const notice_sink &notify) {
  // For sm_70, llc writes PTX 6.0 by default, even if the runtime that was linked in needs more.
  if (code.outline().version < runtime_ptx_version && code.is_linked_with_ptxrt()) {
    ptx_editor editor(code);
    editor.require_version(runtime_ptx_version);
    code = editor.result();
  }
  // Most modules declare nothing, and for those the library need not be parsed.
  if (code.is_bound() ||
      std::ranges::all_of(code.outline().functions,
                          [](const ptx::function &each) { return each.body.has_value(); })) {
    return code;
  }
  const ptx::outline &library = embedded_library();
  return bind_to_library(with_libc(std::move(code), library, notify), library, notify);
}

program bind_to_driver_runtime(program code, const ptx::outline &library,
                               const notice_sink &notify) {
  code = with_libc(std::move(code), library, notify);
  return bind_to_library(with_heap_wrappers(std::move(code), library), library, notify);
}

} // namespace ptxrt::loader
