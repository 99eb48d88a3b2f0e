// The symbols that take `ptxrt::options` as release 0.1 laid it out. The struct has grown since,
// and so has an ABI tag, which gives the functions that take it new symbols. The library's name
// promises that the earlier ones stay.
#include <ptxrt/host/device.hpp>

namespace ptxrt::v1 {

struct options {
  sink output;
  sink diagnostics;
  size_t heap_size;
  size_t buffer_size;
  std::optional<size_t> stack_size;
  bool binds_system_calls;
  bool checks_heap;
  struct {
    bool prefix, sort, collapse, json, colour;
    std::string only_block, only_thread;
    std::optional<uint64_t> tail;
    size_t hold_limit;
  } lines;

  ptxrt::options widened() const {
    return {output,
            diagnostics,
            heap_size,
            buffer_size,
            stack_size,
            binds_system_calls,
            checks_heap,
            {lines.prefix, lines.sort, lines.collapse, lines.json, lines.colour, lines.only_block,
             lines.only_thread, lines.tail, lines.hold_limit}};
  }
};

// A constructor has two symbols: C1 for a whole object, and C2 for a base.
PTXRT_API void construct(device *self,
                         const options &settings) asm("_ZN5ptxrt6deviceC1ERKNS_7optionsE");
PTXRT_API void construct_base(device *self,
                              const options &settings) asm("_ZN5ptxrt6deviceC2ERKNS_7optionsE");
PTXRT_API void construct(device *self, std::string_view name, const options &settings) asm(
    "_ZN5ptxrt6deviceC1ESt17basic_string_viewIcSt11char_traitsIcEERKNS_7optionsE");
PTXRT_API void construct_base(device *self, std::string_view name, const options &settings) asm(
    "_ZN5ptxrt6deviceC2ESt17basic_string_viewIcSt11char_traitsIcEERKNS_7optionsE");
PTXRT_API device from_current_context(const options &settings) asm(
    "_ZN5ptxrt6device20from_current_contextERKNS_7optionsE");

void construct(device *self, const options &settings) { new (self) device(settings.widened()); }

void construct_base(device *self, const options &settings) { construct(self, settings); }

void construct(device *self, std::string_view name, const options &settings) {
  new (self) device(name, settings.widened());
}

void construct_base(device *self, std::string_view name, const options &settings) {
  construct(self, name, settings);
}

device from_current_context(const options &settings) {
  return device::from_current_context(settings.widened());
}

} // namespace ptxrt::v1
