#include "loader/rewrite/bind.hpp"

#include "loader/rewrite/call.hpp"
#include "loader/rewrite/library.hpp"
#include "loader/support/error.hpp"
#include "ptx/text.hpp"

#include <algorithm>
#include <map>
#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {
namespace {

/// The first whose lanes make independent progress, which the ring and the heap need.
constexpr uint32_t oldest_architecture = 70;

/// A function that a module declares and does not define.
struct imported_function {
  std::string_view head;                 ///< From `.func` to before the semicolon.
  std::vector<std::string_view> linkage; ///< Of each declaration; there may be several.
  size_t uses = 0;
};

using import_map = std::map<std::string_view, imported_function>;

bool is_linkage(std::string_view word) {
  return word == ".extern" || word == ".visible" || word == ".weak";
}

bool is_undefined(const ptx::outline &outline, std::string_view name) {
  const ptx::function *found = outline.find_function(name);
  return found != nullptr && !found->body && !found->is_kernel;
}

/// Those that the module uses, and that `library` defines.
import_map find_imports(const ptx::outline &outline, ptx::token_span tokens,
                        const ptx::outline &library) {
  import_map imports;
  const char *declared = nullptr;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (word == ".func") {
      ptx::cursor rest(tokens.subspan(at + 1));
      ptx::parse_parameters(rest);
      if (const std::string_view name = rest.peek().text; is_undefined(outline, name)) {
        declared = name.data();
        imported_function &entry = imports[name];
        entry.head = {word.begin(), rest.take_until(";").back().text.end()};
        for (size_t before = at - 1; is_linkage(tokens[before].text); --before) {
          entry.linkage.push_back(tokens[before].text);
        }
      }
    } else if (const auto entry = imports.find(word);
               entry != imports.end() && word.data() != declared && !ptx::is_opcode(tokens, at)) {
      ++entry->second.uses;
    }
  }
  std::erase_if(imports, [&](const import_map::value_type &entry) {
    const ptx::function *found = library.find_function(entry.first);
    return entry.second.uses == 0 || found == nullptr || !found->body;
  });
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

/// The module's text, with a header that allows the library's code and no import left external.
std::string make_room(const ptx::outline &outline, ptx::token_span tokens,
                      const import_map &imports, const ptx::outline &library) {
  std::vector<ptx::text_edit> edits;
  if (outline.version < library.version) {
    edits.push_back(
        {tokens[1].text, fmt::format("{}.{}", library.version / 10, library.version % 10)});
  }
  if (outline.architecture < library.architecture) {
    edits.push_back({outline.target, std::string(library.target)});
  }
  for (const auto &[name, entry] : imports) {
    for (const std::string_view word : entry.linkage) {
      edits.push_back({word, ""});
    }
  }
  return ptx::edited(outline.source(), std::move(edits));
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

/// Whether the instruction at the start of `tokens` is one by which lanes talk with no sync.
bool may_assume_lockstep(ptx::token_span tokens) {
  const std::string_view opcode = tokens[0].text;
  if (opcode == "shfl" || opcode == "vote") {
    // With no modifier at all, it is a name of the user's.
    return tokens.size() > 1 && tokens[1].kind == ptx::token_kind::directive &&
           !has_modifier(tokens, ".sync");
  }
  return (opcode == "ld" || opcode == "st") && has_modifier(tokens, ".volatile");
}

/// Why `code` cannot take our runtime, as a clause. Empty if it can.
std::string binding_obstacle(const program &code) {
  const ptx::outline &outline = code.outline();
  if (outline.address_size != 64) {
    return "it has 32-bit addresses";
  }
  if (outline.architecture >= oldest_architecture) {
    return "";
  }
  // Any GPU runs code for an older target with each warp in lockstep, and a raised target ends
  // that.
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

/// ptxas inlines nothing, and each level of calls holds a register. Given a zero for its `request`,
/// the ring's writer does all that `vprintf` does, and calling it keeps a small kernel within 32.
const ptx::function &direct_callee(const ptx::outline &library, std::string_view name) {
  const ptx::function *const ring = library.find_function("ptxrt_ring_write");
  const bool is_printf = name == "vprintf" || name == "ptxrt_vprintf";
  return is_printf && ring != nullptr ? *ring : *library.find_function(name);
}

} // namespace

program bind_to_library(program code, const ptx::outline &library, const notice_sink &notify) {
  const ptx::outline &outline = code.outline();
  const ptx::token_span tokens = outline.tokens();
  const import_map imports = find_imports(outline, tokens, library);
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

  const std::string suffix = ptx::unused_suffix("$ptxrt", {outline.source()});
  ptx::name_set names;
  std::vector<const ptx::function *> callees;
  std::string adapters;
  for (const auto &[name, entry] : imports) {
    const ptx::function &declared = *outline.find_function(name);
    check_same_shape(code, declared, *library.find_function(name));
    const ptx::function &callee = direct_callee(library, name);
    adapters += fmt::format("\n{}\n{}", entry.head, adapter_body(declared, callee, suffix));
    names.insert(name);
    callees.push_back(&callee);
  }

  if (outline.architecture < library.architecture) {
    notify(fmt::format("{} is raised from {} to {}, which ptxrt's runtime needs", code.name(),
                       outline.target, library.target));
  }

  const std::string call_suffix = suffix + "_call";
  return {code.name(), fmt::format("{}\n\n// ptxrt's runtime\n{}{}",
                                   ptx::renamed(make_room(outline, tokens, imports, library), names,
                                                call_suffix),
                                   library_excerpt(library, callees, outline, suffix),
                                   ptx::renamed(adapters, names, call_suffix))};
}

program bind_system_calls(program code, const notice_sink &notify) {
  // This spares most modules the reading of the library.
  if (std::ranges::all_of(code.outline().functions,
                          [](const ptx::function &each) { return each.body.has_value(); })) {
    return code;
  }
  return bind_to_library(std::move(code), embedded_library(), notify);
}

} // namespace ptxrt::loader
