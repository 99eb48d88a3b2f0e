// The system calls that NVIDIA's driver provides to PTX: vprintf, malloc, free and __assertfail.
#include "blocking_write.hpp"
#include "cpu/exec/fibers/block.hpp"
#include "format/assertion.hpp"
#include "format/parsed_format.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ptxrt/detail/abi/extended_format.hpp>
#include <ptxrt/detail/abi/utf8.hpp>

namespace ptxrt::cpu::services {
namespace {

/// As NVIDIA's programming guide states.
constexpr uint32_t max_printf_arguments = 32;

/// The caller's side of a system call.
class caller {
public:
  caller(thread_state *thread, std::byte *frame) : thread_(fiber::of(thread)), frame_(frame) {}

  builtin_printf_and_heap &runtime() const { return thread_.owner->launch().runtime; }
  uint32_t line() const { return thread_.call_lines[thread_.call_depth - 1]; }

  /// The result, if there is one, is slot 0, and the parameters follow.
  template <class T> T slot(size_t index) const {
    if (thread_.frame_shadow != nullptr) {
      require_initialised(thread_.frame_shadow + index * frame_alignment, sizeof(T));
    }
    return *reinterpret_cast<T *>(frame_ + index * frame_alignment);
  }

  template <class T> void set_result(T result) const {
    std::memcpy(frame_, &result, sizeof result);
    if (thread_.frame_shadow != nullptr) {
      std::memset(thread_.frame_shadow, 0xFF, sizeof result);
    }
  }

  void annotate(instrumentation::annotation what, uint64_t first, uint64_t second = 0) const {
    instrumentation::annotate(&thread_, what, first, second, line());
  }

  template <class T> T load(uint64_t address) const {
    const access what = {line(), sizeof(T), {ptx::space::generic, access_kind::load}};
    T value;
    std::memcpy(&value, thread_.owner->begin_access(thread_, address, what), sizeof value);
    require_initialised(thread_.access_shadow, sizeof value);
    return value;
  }

  std::string load_string(uint64_t address, size_t limit = SIZE_MAX, bool wide = false) const {
    std::string text;
    for (; text.size() < limit; address += wide ? 4 : 1) {
      const auto [bytes, size] = wide ? abi::to_utf8(load<uint32_t>(address))
                                      : abi::utf8_sequence{load<uint8_t>(address), 1};
      if (bytes == 0 || size > limit - text.size()) {
        break;
      }
      text.append(reinterpret_cast<const char *>(&bytes), size);
    }
    return text;
  }

  [[noreturn]] void fail(failure &&reason) const {
    thread_.owner->fail(thread_, line(), std::move(reason));
  }

private:
  void require_initialised(const std::byte *shadow, size_t size) const {
    if (shadow != nullptr &&
        std::count(shadow, shadow + size, std::byte{0xFF}) != static_cast<ptrdiff_t>(size)) {
      instrumentation::use_uninitialised(&thread_, instrumentation::use::system_call, line());
    }
  }

  fiber &thread_;
  std::byte *frame_;
};

class packed_arguments {
public:
  packed_arguments(const caller &from, const std::string &format, uint64_t packed)
      : from_(from), packed_(packed) {
    abi::argument_numbering numbering = {};
    for (size_t at = format.find('%'); packed != 0 && at != std::string::npos;) {
      const abi::conversion each = abi::parse_extended_conversion(format.c_str(), at, numbering);
      values_.emplace_back(each.value, numbering.positions[abi::value_part]);
      std::ranges::remove_copy(numbering.positions, std::back_inserter(positions_), 0);
      at = format.find('%', each.end);
    }
  }

  uint32_t count() const {
    return positions_.empty() ? 0 : std::min(std::ranges::max(positions_), max_printf_arguments);
  }

  uint32_t word() { return take<uint32_t>(); }
  uint64_t double_word() { return take<uint64_t>(); }

  format::string_value string(const abi::conversion &spec) {
    const uint64_t address = double_word();
    text_ = from_.load_string(address, address == 0 ? 0 : static_cast<size_t>(spec.precision),
                              spec.value == abi::operand::wide_string);
    return {text_, address == 0};
  }

private:
  template <class T> T take() {
    const uint32_t position = positions_[taken_++];
    const auto for_each = [&](auto visit) {
      for (const auto &each : values_) {
        std::apply(visit, each);
      }
    };
    return position > max_printf_arguments
               ? 0
               : from_.load<T>(packed_ + abi::argument_offset(position, for_each));
  }

  const caller &from_;
  uint64_t packed_;
  std::vector<std::pair<abi::operand, uint32_t>> values_; ///< Each conversion's, with its position.
  std::vector<uint32_t> positions_;                       ///< In the order in which they are taken.
  uint32_t taken_ = 0;
  std::string text_;
};

void call_vprintf(thread_state *thread, std::byte *frame) {
  const caller from(thread, frame);
  if (from.slot<uint64_t>(1) == 0) {
    from.set_result(-1);
    return;
  }
  const uint64_t packed = from.slot<uint64_t>(2);
  const format::parsed_format parsed(from.load_string(from.slot<uint64_t>(1)),
                                     packed != 0 ? format::grammar::extended
                                                 : format::grammar::no_arguments);
  std::string text;
  format::text_buffer out([&](std::string_view piece) { text += piece; });
  packed_arguments arguments(from, parsed.text(), packed);
  parsed.print(out, arguments);
  out.flush();
  from.runtime().print(std::move(text));
  from.set_result(arguments.count());
}

void allocate(const caller &from, uint64_t alignment) {
  const auto size = from.slot<uint64_t>(1);
  const uint64_t address = from.runtime().allocate(size, alignment);
  from.annotate(instrumentation::annotation::allocated, address, size);
  // The checker cannot see the lock by which this heap orders a block's owners.
  from.annotate(instrumentation::annotation::reused, address, size);
  from.set_result(address);
}

void call_malloc(thread_state *thread, std::byte *frame) {
  allocate({thread, frame}, builtin_printf_and_heap::heap_alignment);
}

void call_aligned_malloc(thread_state *thread, std::byte *frame) {
  const caller from(thread, frame);
  allocate(from, from.slot<uint64_t>(2));
}

void call_free(thread_state *thread, std::byte *frame) {
  const caller from(thread, frame);
  const auto address = from.slot<uint64_t>(0);
  from.annotate(instrumentation::annotation::freed, address);
  if (address != 0 && !from.runtime().release(address)) {
    from.fail({cu::result::illegal_address,
               fmt::format("free of {:#x}, which is not a live block", address)});
  }
}

void call_assertfail(thread_state *thread, std::byte *frame) {
  const caller from(thread, frame);
  { // The strings must be freed before the thread fails.
    const assertion failed = {.file = from.load_string(from.slot<uint64_t>(1)),
                              .function = from.load_string(from.slot<uint64_t>(3)),
                              .expression = from.load_string(from.slot<uint64_t>(0)),
                              .line = from.slot<uint32_t>(2),
                              .block = thread->block->block_idx,
                              .thread = thread->thread_idx};
    from.runtime().flush();
    write_blocking(stderr, format::line_for(failed));
  }
  from.fail({cu::result::assertion, "__assertfail was called"});
}

} // namespace

const system_call *find_system_call(std::string_view name) {
  static const std::array<system_call, 5> all = {{
      {"vprintf", {4}, {8, 8}, call_vprintf},
      {"malloc", {8}, {8}, call_malloc},
      {"free", {}, {8}, call_free},
      {"__assertfail", {}, {8, 8, 4, 8, 8}, call_assertfail},
      {"__cuda_syscall_aligned_malloc", {8}, {8, 8}, call_aligned_malloc},
  }};
  const auto *found = std::ranges::find(all, name, &system_call::name);
  return found == all.end() ? nullptr : found;
}

} // namespace ptxrt::cpu::services
