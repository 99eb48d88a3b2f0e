#include "loader/rewrite/startup.hpp"

#include "loader/rewrite/editor.hpp"
#include "loader/support/error.hpp"
#include "ptx/helper_kernels.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <ptxrt/detail/abi/startup.hpp>

namespace ptxrt::loader {
namespace {

using function_list = std::vector<const ptx::function *>;

uint32_t priority_of(const ptx::declaration &array_object) {
  const std::string_view digits = array_object.name.substr(array_object.name.rfind('_') + 1);
  uint32_t priority = 65535;
  std::from_chars(digits.begin(), digits.end(), priority);
  return priority;
}

/// Removes LLVM's variables of one array, and returns their functions: by priority, and then in the
/// module's order.
function_list take_array(ptx_editor &editor, std::string_view prefix) {
  std::multimap<uint32_t, const ptx::declaration *> objects;
  for (const ptx::declaration &each : editor.outline().variables) {
    if (each.name.starts_with(prefix)) {
      objects.emplace(priority_of(each), &each);
    }
  }
  function_list functions;
  for (const auto &[priority, each] : objects) {
    const ptx::function *const target =
        each->initializer.size() == 1 ? editor.outline().find_function(each->initializer[0].text)
                                      : nullptr;
    if (target == nullptr || target->is_kernel) {
      throw error(PTXRT_ERROR_MODULE,
                  "cannot load {}: the constructor or destructor on PTX line {} is not a device "
                  "function",
                  editor.code().name(), each->line);
    }
    functions.push_back(target);
    editor.replace(each->text, "");
  }
  return functions;
}

function_list defined_with_prefix(const ptx::outline &outline, std::string_view prefix) {
  function_list found;
  for (const ptx::function &each : outline.functions) {
    if (each.body && each.name.starts_with(prefix)) {
      found.push_back(&each);
    }
  }
  return found;
}

std::string emit_calls(const function_list &callees) {
  std::string calls;
  for (const ptx::function *each : callees) {
    calls += fmt::format("\t{{ {}}}\n", emit_call(*each, "", {}, {}, " "));
  }
  return calls;
}

/// Calls them if that changes `ptxrt$is_constructed` to `is_constructed`, and otherwise returns.
std::string emit_calls_once(const function_list &callees, bool is_constructed) {
  return fmt::format(R"(	{{
	.reg .b32 %was;
	.reg .pred %is_done;
	atom.global.exch.b32 %was, [ptxrt$is_constructed], {0:d};
	setp.eq.b32 %is_done, %was, {0:d};
	@%is_done ret;
	}}
{1})",
                     is_constructed, emit_calls(callees));
}

void add_startup_kernel(ptx_editor &editor) {
  const ptx::outline &outline = editor.outline();
  const function_list constructors = take_array(editor, "__init_array_object_");
  function_list destructors = take_array(editor, "__fini_array_object_");
  std::ranges::reverse(destructors);
  // Linked units that each contain the runtime have a copy each of these.
  const function_list handlers = defined_with_prefix(outline, abi::exit_handlers_prefix);
  std::string report_stores;
  for (const ptx::declaration &each : outline.variables) {
    if (each.name.starts_with(abi::exit_report_prefix)) {
      report_stores += fmt::format("\tst.global.b64 [{}], %report;\n", each.name);
    }
  }
  const bool has_destructors = !destructors.empty() || !handlers.empty();
  if (constructors.empty() && !has_destructors && report_stores.empty()) {
    return;
  }

  for (const char *name : {ptx::llvm_init_kernel, ptx::llvm_fini_kernel}) {
    if (const ptx::function *const unused = outline.find_function(name)) {
      editor.replace(unused->text, "");
    }
  }
  // Binding defines only functions.
  if (const ptx::declaration *handle = outline.find_variable("__dso_handle");
      handle != nullptr && handle->is_extern) {
    editor.replace(handle->text, ".global .align 8 .b8 __dso_handle[8];");
  }
  std::string text = "\n\n// ptxrt's start-up\n.global .u32 ptxrt$is_constructed;\n";
  const std::string_view finalize = has_destructors ? "call.uni ptxrt$finalize, (); " : "";
  if (has_destructors) {
    editor.insert_after(outline.header(), " .func ptxrt$finalize();");
    for (const ptx::function *hook : defined_with_prefix(outline, abi::exit_hook_prefix)) {
      editor.insert_before(hook->body->front().text, std::string(finalize));
    }
    text += fmt::format(".visible .global .u8 {};\n.func ptxrt$finalize()\n{{\n{}{}\tret;\n}}\n",
                        ptx::destructor_marker, emit_calls(handlers),
                        emit_calls_once(destructors, false));
  }
  text += fmt::format(R"(.visible .entry {}(.param .u64 ptxrt$report, .param .u32 ptxrt$step)
{{
	.reg .b64 %report;
	.reg .b32 %step;
	.reg .pred %constructs;
	ld.param.b64 %report, [ptxrt$report];
	ld.param.b32 %step, [ptxrt$step];
	setp.eq.b32 %constructs, %step, {};
	@%constructs bra ptxrt$construct;
	{}ret;
ptxrt$construct:
{}{}	ret;
}}
)",
                      ptx::startup_kernel, static_cast<uint32_t>(ptx::startup_step::construct),
                      finalize, report_stores, emit_calls_once(constructors, true));
  editor.append(text, {}, "");
}

void add_main_kernel(ptx_editor &editor, const ptx::function &main) {
  const auto is_word = [](const ptx::declaration &each) {
    return !each.is_aggregate && each.size() <= 8 && each.where == ptx::space::param;
  };
  if (main.parameters.size() > 3 || !std::ranges::all_of(main.parameters, is_word) ||
      !std::ranges::all_of(main.results, is_word)) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot run the main of {}: it must return an int or nothing, and take at most "
                "argc, argv and envp",
                editor.code().name());
  }
  editor.append(
      fmt::format(R"(
.visible .entry {}(
	.param .u64 ptxrt$report, .param .u64 ptxrt$argc, .param .u64 ptxrt$argv, .param .u64 ptxrt$envp)
{{
	.reg .b64 %report, %argc, %argv, %envp, %status;
	ld.param.b64 %argc, [ptxrt$argc];
	ld.param.b64 %argv, [ptxrt$argv];
	ld.param.b64 %envp, [ptxrt$envp];
	mov.b64 %status, 0;
	{{ {}}}
	ld.param.b64 %report, [ptxrt$report];
	st.global.b32 [%report+{}], %status;
	ret;
}}
)",
                  ptx::main_kernel,
                  emit_call(main, "", {{"%argc"}, {"%argv"}, {"%envp"}}, {"%status"}, " "),
                  offsetof(abi::exit_report, status)),
      {}, "");
}

} // namespace

program with_helper_kernels(program code) {
  const ptx::outline &outline = code.outline();
  if (outline.address_size != 64 || outline.find_function(ptx::startup_kernel) != nullptr ||
      code.has_main()) {
    return code;
  }
  ptx_editor editor(code);
  add_startup_kernel(editor);
  if (const ptx::function *main = outline.find_function("main");
      main != nullptr && main->body && code.user_kernels().empty()) {
    add_main_kernel(editor, *main);
  }
  return editor.has_changes() ? editor.result() : std::move(code);
}

} // namespace ptxrt::loader
