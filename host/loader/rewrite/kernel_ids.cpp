#include "loader/rewrite/kernel_ids.hpp"

#include "ptx/helper_kernels.hpp"

#include <ptxrt/detail/abi/state.hpp>

namespace ptxrt::loader {

void store_kernel_ids(ptx_editor &editor, const kernel_id_tables &tables,
                      const std::function<uint32_t(const ptx::function &)> &id_of) {
  const std::string find_place =
      fmt::format(".reg .b64 %entry, %place; mov.u64 %entry, %gridid; and.b64 %place, %entry, {}; "
                  "mad.lo.u64 %place, %place, 8, {};",
                  tables.entries - 1, tables.on_device);
  const std::string copy_to_host =
      fmt::format("{{ {} ld.volatile.global.u64 %entry, [%place]; add.u64 %place, %place, {}; "
                  "st.volatile.global.u64 [%place], %entry; }} ",
                  find_place, tables.on_host - tables.on_device);
  for (const ptx::function &each : editor.outline().functions) {
    const ptx::token_span body = each.body.value_or(ptx::token_span{});
    if (each.is_kernel && each.name != ptx::startup_kernel && !body.empty() &&
        editor.code().use_by({&each}).ring) {
      editor.insert_before(
          body[0].text, fmt::format("{{ {} shl.b64 %entry, %entry, 32; or.b64 %entry, %entry, {}; "
                                    "st.volatile.global.u64 [%place], %entry; }} ",
                                    find_place, id_of(each)));
    }
    // The ring's writers have a fence only before a commit word or a trap. An inline one labels it.
    const bool is_writer = each.name.starts_with(abi::ring_symbol_prefix);
    for (size_t at = 2; at < body.size(); ++at) {
      if (body[at].text == "fence" &&
          (is_writer || body[at - 2].text.starts_with(abi::ring_symbol_prefix))) {
        editor.insert_before(body[at].text, copy_to_host);
      }
    }
  }
}

} // namespace ptxrt::loader
