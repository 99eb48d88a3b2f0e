#include "loader/rewrite/sites/call_sites.hpp"

#include "loader/program/call_location.hpp"
#include "loader/program/site_table.hpp"
#include "loader/rewrite/sites/argument_plan.hpp"
#include "loader/rewrite/sites/function_body.hpp"
#include "loader/rewrite/sites/literals.hpp"
#include "loader/rewrite/sites/runtime_functions.hpp"
#include "loader/rewrite/sites/writers.hpp"
#include "strings.hpp"

#include <algorithm>
#include <cstring>
#include <ptxrt/detail/abi/state.hpp>
#include <utility>

namespace ptxrt::loader {
namespace {

/// A call that chooses among more literals than this keeps the general record.
constexpr size_t max_formats = 16;

/// A function with at most this many printf calls gets its writers inline. A call's registers add
/// to all that its caller holds, whereas ptxas fits inline code in among them. But each copy takes
/// ptxas and the CPU device's JIT some time.
constexpr ptrdiff_t max_inlined_calls = 16;

/// The initial bytes of a state that has no table yet, and that the writers understand.
std::optional<std::string> plain_state(const ptx::outline &module) {
  const ptx::declaration *const variable = module.find_variable(abi::state_symbol);
  std::optional<std::string> bytes = variable != nullptr ? initial_bytes(*variable) : std::nullopt;
  abi::module_state state = {};
  if (!bytes || variable->where != ptx::space::global || bytes->size() < abi::first_state_size ||
      bytes->size() % alignof(abi::module_state) != 0) {
    return std::nullopt;
  }
  bytes->copy(reinterpret_cast<char *>(&state), sizeof state);
  return state.version == abi::version && state.sites_offset == 0 ? bytes : std::nullopt;
}

/// Whether the function calls itself, directly or not, or makes a call through a pointer, which
/// may.
bool may_recurse(const ptx::outline &module, const ptx::function &function) {
  std::vector<const ptx::function *> callees;
  const ptx::token_span body = function.body.value_or(ptx::token_span{});
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at].text == ".callprototype") {
      return true;
    }
    if (const ptx::function *callee = module.find_function(body[at].text);
        callee != nullptr && !ptx::is_opcode(body, at)) {
      callees.push_back(callee);
    }
  }
  return module.reachable_from(callees).contains(function.name);
}

class site_compiler {
public:
  site_compiler(const program &code, std::string state)
      : editor_(code), module_(code.outline()), state_(std::move(state)),
        roles_(find_runtime_functions(module_)), lines_(module_.source(), module_.tokens()),
        suffix_(ptx::unused_suffix("$site", {module_.source()})) {}

  /// Null if there is no call to compile.
  std::optional<program> compile();

private:
  void compile_function(const ptx::function &function);
  std::optional<std::string> emit_assertion(const function_body &body, const direct_call &call);
  std::optional<std::string> emit_print(const function_body &body, const direct_call &call,
                                        runtime_role role);
  std::optional<std::string> emit_literals(const value_sources &formats,
                                           const value_sources &packed,
                                           const source_location &where);
  std::string emit_literal(call_site site, const argument_plan &plan);
  std::string add_site(call_site site);
  std::string writer(std::string_view name);
  std::string inline_writer(std::string_view name, const std::vector<std::string> &arguments);
  void replace_call(const direct_call &call, const std::string &statements, bool uses_arguments);
  std::string state_with_table();
  std::string steps_symbol() const {
    return fmt::format("{}steps{}", abi::ring_symbol_prefix, suffix_);
  }
  /// A variable that shows `program::use_by` where an inline writer is an assert's.
  std::string assertion_marker() const { return "ptxrt_ring_site_assertion" + suffix_; }
  std::string new_label() { return fmt::format("$L{}{}", labels_++, suffix_); }

  /// Fills in `{0}`, which ends the name of each temporary, and then the other fields.
  template <class... Args> std::string emit(std::string_view text, const Args &...args) const {
    return fmt::format(fmt::runtime(text), suffix_, args...);
  }

  ptx_editor editor_;
  const ptx::outline &module_;
  std::string state_;
  const runtime_roles roles_;
  const ptx::line_table lines_;
  const std::string suffix_;
  std::vector<call_site> sites_;
  std::vector<abi::site_step> steps_;
  std::vector<const ptx::function *> writers_;
  std::set<const ptx::token *> replaced_;
  uint32_t labels_ = 0;
  bool has_inline_assertion_ = false;
  // These are for the function that is being compiled.
  bool inlines_assertion_ = false;
  ptrdiff_t inlines_left_ = 0;
  std::set<std::string_view> inlined_; ///< The writers' names.
  uint32_t ptx_line_ = 0;              ///< Of the call that is being compiled.
};

/// Returns the statement that loads the site's entry.
std::string site_compiler::add_site(call_site site) {
  site.ptx_line = ptx_line_;
  sites_.push_back(std::move(site));
  return emit("ld.global.u32 %entry{0}, [{1}+{2}]; ", abi::state_symbol,
              state_.size() + offset_of_entry(sites_.size() - 1));
}

/// Has a function of the writers' library appended, and returns its name there.
std::string site_compiler::writer(std::string_view name) {
  const ptx::function *const function = embedded_site_writers().find_function(name);
  if (std::ranges::find(writers_, function) == writers_.end()) {
    writers_.push_back(function);
  }
  return std::string(name) + suffix_;
}

std::string site_compiler::inline_writer(std::string_view name,
                                         const std::vector<std::string> &arguments) {
  inlined_.insert(name);
  return inlined_writer(*embedded_site_writers().find_function(name), arguments, new_label(),
                        suffix_);
}

std::optional<std::string> site_compiler::emit_assertion(const function_body &body,
                                                         const direct_call &call) {
  const auto text_of = [&](size_t index) {
    const value_sources sources = body.sources_of(call.arguments[index].value);
    return sources.number() == 0 ? "(null)"
           : !sources.may_be_other && sources.count() == 1 && !sources.symbols.empty()
               ? literal_text(module_, *sources.symbols.begin(), index == 3)
               : std::nullopt;
  };
  const std::optional<std::string> expression = text_of(0);
  const std::optional<std::string> file = text_of(1);
  const std::optional<uint64_t> line = body.sources_of(call.arguments[2].value).number();
  const std::optional<std::string> function = text_of(3);
  if (!expression || !file || !line || !function) {
    return std::nullopt;
  }
  std::string text =
      add_site(
          {site_kind::assertion, *expression, {*file, static_cast<uint32_t>(*line)}, *function}) +
      emit("activemask.b32 %lanes{0}; ");
  constexpr std::string_view name = "ptxrt_ring_site_assert";
  if (inlines_assertion_) {
    has_inline_assertion_ = true;
    return text + emit("mov.u64 %address{0}, {1}; ", assertion_marker()) +
           inline_writer(name, {emit("%entry{0}"), emit("%lanes{0}")});
  }
  // The trap is never reached. It tells ptxas that no register need survive the call.
  return text + emit("call.uni {1}, (%entry{0}, %lanes{0}); trap; ", writer(name));
}

std::string site_compiler::emit_literal(call_site site, const argument_plan &plan) {
  std::string text = add_site(std::move(site)) + emit("activemask.b32 %lanes{0}; ");
  // This mention also shows that a function with inline writers needs the ring.
  text += emit("mov.u64 %address{0}, {1}+{2}; ", steps_symbol(),
               steps_.size() * sizeof(abi::site_step));
  std::string_view name = "ptxrt_ring_site_text";
  std::vector arguments = {emit("%entry{0}"), emit("%lanes{0}")};
  if (!plan.steps.empty()) {
    text += emit("cvta.to.local.u64 %local{0}, %packed{0}; ");
    arguments.push_back(emit("%local{0}"));
    if (const std::optional<uint32_t> mask = plan.word_mask()) {
      name = "ptxrt_ring_site_numbers";
      arguments.push_back(fmt::format("{:#x}", *mask));
    } else {
      name = "ptxrt_ring_site_steps";
      arguments.insert(arguments.end(), {emit("%address{0}"), std::to_string(plan.strings),
                                         std::to_string(plan.steps.size())});
      steps_.insert(steps_.end(), plan.steps.begin(), plan.steps.end());
    }
  }
  text += inlines_left_-- > 0
              ? inline_writer(name, arguments)
              : fmt::format("call.uni {}, ({}); ", writer(name), join(arguments, ", "));
  return text + emit("mov.b32 %result{0}, {1}; ", plan.argument_count);
}

/// Compilers merge calls, so one call may have several formats, and `packed` may or may not be
/// null. Each case gets a site, and the code chooses among them.
std::optional<std::string> site_compiler::emit_literals(const value_sources &formats,
                                                        const value_sources &packed,
                                                        const source_location &where) {
  if (formats.may_be_other || formats.symbols.empty() ||
      formats.count() != formats.symbols.size() || formats.count() > max_formats) {
    return std::nullopt;
  }
  const bool may_be_null = packed.numbers.contains(0);
  const bool is_local_or_null =
      !packed.may_be_other &&
      packed.count() == (may_be_null ? 1U : 0U) + (packed.may_be_local ? 1 : 0);
  std::vector<std::tuple<std::string_view, std::string, argument_plan>> literals;
  for (const std::string_view symbol : formats.symbols) {
    std::optional<std::string> text = literal_text(module_, symbol);
    std::optional<argument_plan> plan = text ? plan_arguments(*text) : std::nullopt;
    if (!text || !plan || (!is_local_or_null && text->find('%') != std::string::npos)) {
      return std::nullopt;
    }
    literals.emplace_back(symbol, std::move(*text), std::move(*plan));
  }

  std::string code;
  const std::string end = new_label();
  for (size_t left = literals.size(); const auto &[symbol, text, plan] : literals) {
    const bool needs_test = --left != 0;
    const std::string next = new_label();
    if (needs_test) {
      const bool is_global = module_.find_variable(symbol)->where == ptx::space::global;
      code += emit("cvta.{1}.u64 %address{0}, {2}; setp.ne.b64 %skips{0}, %format{0}, %address{0}; "
                   "@%skips{0} bra {3}; ",
                   is_global ? "global" : "const", symbol, next);
    }
    const bool has_both = may_be_null && packed.may_be_local && text.find('%') != std::string::npos;
    const call_site without_arguments = {site_kind::print_without_arguments, text, where};
    if (has_both) {
      code += emit("setp.ne.b64 %skips{0}, %packed{0}, 0; @%skips{0} bra {1}; {2}bra {3}; {1}: ",
                   new_label(), emit_literal(without_arguments, {}), end);
    }
    code += packed.may_be_local ? emit_literal({site_kind::print, text, where}, plan)
                                : emit_literal(without_arguments, {});
    code += needs_test ? fmt::format("bra {}; {}: ", end, next) : "";
  }
  return code.find(end) == std::string::npos ? code : code + end + ": ";
}

std::optional<std::string> site_compiler::emit_print(const function_body &body,
                                                     const direct_call &call, runtime_role role) {
  const std::optional<uint64_t> mode =
      role == runtime_role::print ? 0 : body.sources_of(call.arguments[2].value).number();
  if (!mode) {
    return std::nullopt;
  }
  const source_location where = location_of_call(lines_, ptx_line_);
  if (is_plain_print(mode)) {
    if (auto code = emit_literals(body.sources_of(call.arguments[0].value),
                                  body.sources_of(call.arguments[1].value), where)) {
      return code;
    }
  }
  // The module's own writer may be too old to take a site.
  return add_site({site_kind::general_print, "", where}) +
         emit("call.uni (%result{0}), {1}, (%format{0}, %packed{0}, {2}, %entry{0}); ",
              writer("ptxrt_ring_write"), *mode);
}

/// The new statements take the arguments from two registers, and leave the result in a third.
void site_compiler::replace_call(const direct_call &call, const std::string &statements,
                                 bool uses_arguments) {
  std::string text;
  for (size_t index = 0; const auto &[value, store] : call.arguments) {
    const std::string_view name = index == 0 ? "format" : index == 1 ? "packed" : "";
    const std::string copy =
        name.empty() || !uses_arguments
            ? ""
            : emit("mov.b64 %{1}{0}, {2}; ", name, join(value, "", &ptx::token::text));
    if (store != nullptr) {
      editor_.replace(store->text(), copy);
    } else {
      text += copy;
    }
    ++index;
  }
  text += statements;
  if (!call.result_register.empty()) {
    text += emit("mov.b32 {1}, %result{0}; ", call.result_register);
  }
  if (const ptx::token_span guard = call.call->guard; !guard.empty()) {
    text = fmt::format("@{0}{1} bra {2}; {3}{2}: ", guard.size() == 2 ? "!" : "", guard.back().text,
                       new_label(), text);
  }
  editor_.replace(call.call->text(), text);
  replaced_.insert(call.callee);
  for (const statement *load : call.result_loads) {
    // Like the load, a conversion may fill a wider register.
    const std::string_view type = load->modifiers[1].text;
    editor_.replace(load->text(),
                    emit("cvt.{1}{2}.s32 {3}, %result{0};", type[1] == 's' ? 's' : 'u',
                         type.substr(2), load->operands[0][0].text));
  }
}

void site_compiler::compile_function(const ptx::function &function) {
  const ptx::token_span tokens = function.body.value_or(ptx::token_span{});
  if (roles_.contains(function.name) || std::ranges::none_of(tokens, [&](const ptx::token &word) {
        return word.kind == ptx::token_kind::name && word.text[0] != '%' &&
               roles_.contains(word.text);
      })) {
    return;
  }
  const function_body body(function);
  const size_t earlier_sites = sites_.size();
  const std::vector<direct_call> calls = body.direct_calls();
  const auto count_calls = [&](runtime_role wanted) {
    return std::ranges::count_if(calls, [&](const direct_call &call) {
      const auto role = roles_.find(call.callee->text);
      return role != roles_.end() && role->second == wanted;
    });
  };
  // An assert's writer never returns, so a call costs no registers, and several asserts share one.
  // But ptxas copies it into each kernel anyway, and is quicker with no call.
  inlines_assertion_ = function.is_kernel && count_calls(runtime_role::assertion) == 1;
  const ptrdiff_t prints = count_calls(runtime_role::print) + count_calls(runtime_role::ring_write);
  // An inline writer would add its stack to every level of a recursion.
  const bool inlines_prints = prints != 0 && prints <= max_inlined_calls &&
                              (function.is_kernel || !may_recurse(module_, function));
  inlines_left_ = inlines_prints ? max_inlined_calls : 0;
  for (const direct_call &call : calls) {
    const auto role = roles_.find(call.callee->text);
    if (role == roles_.end() || role->second == runtime_role::internal ||
        call.arguments.size() != module_.find_function(role->first)->parameters.size()) {
      continue;
    }
    ptx_line_ = call.call->tokens[0].line;
    if (const std::optional<std::string> statements = role->second == runtime_role::assertion
                                                          ? emit_assertion(body, call)
                                                          : emit_print(body, call, role->second)) {
      replace_call(call, *statements, role->second != runtime_role::assertion);
    }
  }
  if (sites_.size() == earlier_sites) {
    return;
  }
  // Only the general writer ever leaves the counting of arguments to its caller.
  const bool has_general_call =
      std::ranges::count(std::span(sites_).subspan(earlier_sites), site_kind::general_print,
                         &call_site::kind) != 0 ||
      std::ranges::any_of(tokens, [&](const ptx::token &word) {
        return word.text.starts_with("ptxrt_ring_write") && !replaced_.contains(&word);
      });
  for (const direct_call &call : calls) {
    if (!has_general_call && call.callee->text.starts_with("ptxrt_ring_count_arguments")) {
      replace_call(call, "", false);
    }
  }
  std::string declarations =
      emit(".reg .b64 %format{0}, %packed{0}, %local{0}, %address{0}; "
           ".reg .b32 %entry{0}, %lanes{0}, %result{0}; .reg .pred %skips{0}; ");
  for (const std::string_view name : std::exchange(inlined_, {})) {
    declarations += declare_locals(*embedded_site_writers().find_function(name), suffix_);
  }
  editor_.insert_before(tokens[0].text, std::move(declarations));
}

/// A declaration of an array of bytes, without its linkage.
std::string declare_bytes(std::string_view name, std::string_view bytes) {
  return fmt::format(".global .align 8 .b8 {}[{}] = {{{}}};", name, bytes.size(),
                     join(bytes, ", ", [](uint8_t byte) { return std::to_string(byte); }));
}

std::string site_compiler::state_with_table() {
  const uint32_t offset = state_.size();
  std::memcpy(&state_[offsetof(abi::module_state, sites_offset)], &offset, sizeof offset);
  // It is no longer weak, because a linker that chose another unit's state would lose the table.
  const bool is_private =
      module_.find_variable(abi::state_symbol)->linked == ptx::linkage::internal;
  return (is_private ? " " : " .visible ") +
         declare_bytes(abi::state_symbol, state_ + write_site_table(sites_));
}

std::optional<program> site_compiler::compile() {
  for (const ptx::function &each : module_.functions) {
    compile_function(each);
  }
  if (sites_.empty()) {
    return std::nullopt;
  }
  remove_unused(editor_, roles_, replaced_);

  // All that the calls mention must be declared before them.
  steps_.emplace_back(); // An array cannot be empty.
  std::string declarations =
      state_with_table() + " " +
      declare_bytes(steps_symbol(), {reinterpret_cast<const char *>(steps_.data()),
                                     std::span(steps_).size_bytes()});
  if (has_inline_assertion_) {
    declarations += fmt::format(" .global .b8 {};", assertion_marker());
  }
  for (const ptx::function *each : writers_) {
    declarations += emit_prototype(*each, suffix_);
  }
  editor_.replace(module_.find_variable(abi::state_symbol)->text, "");
  editor_.insert_after(module_.header(), std::move(declarations));
  editor_.append_library("ptxrt's writers for call sites", embedded_site_writers(), writers_,
                         suffix_);
  return editor_.result();
}

} // namespace

std::optional<program> compile_call_sites(const program &code) {
  std::optional<std::string> state = plain_state(code.outline());
  return state ? site_compiler(code, std::move(*state)).compile() : std::nullopt;
}

} // namespace ptxrt::loader
