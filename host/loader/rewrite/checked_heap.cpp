#include "loader/rewrite/checked_heap.hpp"

#include "loader/rewrite/bind.hpp"
#include "loader/rewrite/library.hpp"
#include "loader/support/error.hpp"
#include "ptx/text.hpp"

#include <algorithm>

namespace ptxrt::loader {
namespace {

constexpr std::string_view mark_prefix = "ptxrt_mark_";

std::string_view text_of(ptx::token_span tokens) {
  return tokens.empty() ? "" : std::string_view(tokens[0].text.begin(), tokens.back().text.end());
}

/// `rest` starts at a mark's first operand. Gives one line that calls `callee` with both operands,
/// and returns its result from `caller`, unless the optimiser has dropped that.
std::string diversion(ptx::cursor &rest, const ptx::function &caller, const ptx::function &callee,
                      std::string_view suffix) {
  const std::string_view first = text_of(rest.take_until(","));
  rest.expect(",");
  const std::string_view second = text_of(rest.take_until(";"));
  const bool returns = !callee.results.empty();
  const std::string forward =
      returns && !caller.results.empty()
          ? fmt::format("ld.param.b64 %value{0}, [result{0}]; st.param.b64 [{1}], %value{0}; ",
                        suffix, caller.results[0].name)
          : "";
  return fmt::format(".reg .b64 %value{0}; .param .b64 first{0}, second{0}, result{0}; "
                     "st.param.b64 [first{0}], {1}; st.param.b64 [second{0}], {2}; "
                     "call {3}{4}{0}, (first{0}, second{0}); {5}ret",
                     suffix, first, second, returns ? fmt::format("(result{}), ", suffix) : "",
                     callee.name, forward);
}

} // namespace

std::string with_checked_heap(const program &code) {
  const ptx::outline &outline = code.outline();
  const ptx::outline &library = embedded_library();
  const std::string suffix = ptx::unused_suffix("$checked", {outline.source()});
  std::vector<ptx::text_edit> edits;
  std::vector<const ptx::function *> callees;
  std::string header(outline.header());
  for (const ptx::function &caller : outline.functions) {
    for (ptx::cursor rest(caller.body.value_or(ptx::token_span{}));
         !rest.at(ptx::token_kind::end);) {
      const std::string_view opcode = rest.next().text;
      const std::string_view mark = rest.peek(1).text;
      if (opcode != "add" || !mark.starts_with(mark_prefix) || rest.peek(2).text != ",") {
        continue;
      }
      const ptx::function *callee =
          library.find_function(fmt::format("ptxrt_checked_{}", mark.substr(mark_prefix.size())));
      if (callee == nullptr || caller.is_kernel) {
        throw error(PTXRT_ERROR_MODULE,
                    "cannot check the heap of {}: '{}' on PTX line {} is not where ptxrt put it",
                    code.name(), mark, rest.line());
      }
      rest.take_until(",");
      rest.expect(",");
      std::string call = diversion(rest, caller, *callee, suffix);
      edits.push_back({{opcode.begin(), rest.peek().text.begin()}, std::move(call)});
      if (std::ranges::find(callees, callee) == callees.end()) {
        callees.push_back(callee);
        header += fmt::format(" .func {}{}{}(.param .b64 first, .param .b64 second);",
                              callee->results.empty() ? "" : "(.param .b64 result) ", callee->name,
                              suffix);
      }
    }
  }
  if (edits.empty()) {
    throw error(PTXRT_ERROR_MODULE,
                "cannot check the heap of {}: its runtime is too old or was changed; rebuild it",
                code.name());
  }
  edits.push_back({outline.header(), std::move(header)});
  return fmt::format("{}\n\n// ptxrt's checked heap\n{}",
                     ptx::edited(outline.source(), std::move(edits)),
                     library_excerpt(library, callees, outline, suffix));
}

program quarantine_emptier() {
  return bind_system_calls({"ptxrt's own kernel", fmt::format(R"({}
    .extern .func ptxrt_heap_empty_quarantine();
    .visible .entry empty_quarantine() {{ call ptxrt_heap_empty_quarantine, (); ret; }})",
                                                              embedded_library().header())},
                           [](std::string_view) {});
}

} // namespace ptxrt::loader
