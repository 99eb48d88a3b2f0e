#include "loader/rewrite/kernel_ids.hpp"

#include "loader/program/helper_kernels.hpp"

namespace ptxrt::loader {

void store_kernel_ids(ptx_editor &editor, uint64_t table, uint32_t entries,
                      const std::function<uint32_t(const ptx::function &)> &id_of) {
  for (const ptx::function *each : editor.outline().kernels()) {
    if (each->name != startup_kernel && editor.code().use_by({each}).ring) {
      editor.insert_before(
          each->body->front().text,
          fmt::format("{{ .reg .b64 %entry, %place; mov.u64 %entry, %gridid; "
                      "and.b64 %place, %entry, {}; mad.lo.u64 %place, %place, 8, {}; "
                      "shl.b64 %entry, %entry, 32; or.b64 %entry, %entry, {}; "
                      "st.volatile.global.u64 [%place], %entry; }} ",
                      entries - 1, table, id_of(*each)));
    }
  }
}

} // namespace ptxrt::loader
