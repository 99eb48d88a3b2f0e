// Seeded random calls go through the device's format walker, the ring and the host's formatter, and
// must come out as glibc prints them.
// RUN: %python %S/Inputs/random_calls.py %t.calls %t.expected
// RUN: %run %kernel --arg file:%t.calls --buffer 64K > %t.out
// RUN: cmp %t.expected %t.out

// With positional arguments and wide characters, linked and bound.
// RUN: %python %S/Inputs/random_calls.py %t.calls %t.expected extended
// RUN: %run %kernel --arg file:%t.calls --buffer 64K | cmp %t.expected -
// RUN: %ptxrt compile %kernel{--runtime driver} -o %t.ptx
// RUN: %run %t.ptx --arg file:%t.calls --buffer 64K | cmp %t.expected -

struct call {
  char format[128];
  unsigned long long packed[14];
  unsigned long long string_words; ///< A bit for each word of `packed` that is an offset in `text`.
  char text[128];
};

struct call_list {
  unsigned long long count;
  call calls[];
};

PTXRT_KERNEL void replay(call_list *list) {
  for (unsigned index = 0; index < list->count; ++index) {
    call &each = list->calls[index];
    for (int word = 0; word < 14; ++word) {
      if ((each.string_words >> word & 1) != 0) {
        each.packed[word] += reinterpret_cast<unsigned long long>(each.text);
      }
    }
    ptxrt_vprintf(each.format, each.packed);
  }
}
