#include "cpu/lower/instructions/table.hpp"

#include <llvm/ADT/StringExtras.h>

namespace ptxrt::cpu::lower {
namespace {

// A pattern is a list of conditions, each a choice among opcodes or modifiers. Either may go on
// with the modifiers that come right after it, as in `cvt.pack` or `.f32.bf16`.

struct missing_feature {
  std::string_view pattern;
  std::string_view name;
};

constexpr auto missing_features = std::to_array<missing_feature>({
    {"tex|tld4|txq|istypep|suld|sust|sured|suq", "textures or surfaces"},
    {"wmma|mma|wgmma|ldmatrix|stmatrix|movmatrix|tcgen05", "tensor cores"},
    {"barrier.cluster|mapa|getctarank|st.async|red.async|clusterlaunchcontrol", "clusters"},
    {"cp.async.bulk|cp.reduce|st.bulk", "bulk copies"},
    {"tensormap|.tensormap|.tensormap::generic", "tensor maps"},
    {"multimem", "multicast memory"},
});

struct introduction {
  std::string_view pattern;
  uint32_t architecture;
  uint32_t version;
};

/// All that came after sm_20 and PTX 2.3, the first with .address_size.
constexpr auto introductions = std::to_array<introduction>({
    // Integers and bits.
    {"shf", 32, 31},
    {"lop3", 50, 43},
    {"lop3 .or|.and", 70, 82},
    {"dp2a|dp4a", 61, 50},
    {"fns", 30, 60},
    {"szext|bmsk", 70, 76},
    {"madc", 0, 30},
    {"mad .cc", 0, 30},
    {".cc .u64|.s64", 0, 43},
    {".u16x2|.s16x2", 90, 80},
    {"min|max .relu", 90, 80},
    {"vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2|vset2", 30, 30},
    {"vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4|vset4", 30, 30},
    // Floating point.
    {"rsqrt .ftz .f64", 0, 40},
    {"tanh", 75, 70},
    {".NaN", 80, 70},
    {".xorsign", 86, 72},
    {".oob", 90, 81},
    {"add|sub|mul|fma|set|setp .f16|.f16x2", 53, 42},
    {"set .u16.f16|.s16.f16|.u32.f16|.s32.f16|.u32.f16x2|.s32.f16x2", 53, 65},
    {"neg .f16|.f16x2", 53, 60},
    {"abs .f16|.f16x2", 53, 65},
    {"ex2 .f16|.f16x2", 75, 70},
    {"min|max .f16|.f16x2", 80, 70},
    {".relu|.bf16|.bf16x2|.tf32", 80, 70},
    {"add|sub|mul|set|setp|ex2|tanh|atom|red .bf16|.bf16x2", 90, 78},
    // Conversions.
    {"cvt.pack", 72, 65},
    {".u2|.s2|.u4|.s4", 75, 65},
    {"cvt .f16x2", 80, 70},
    {"cvt .f32.bf16", 80, 71},
    {"cvt .f32.bf16 .ftz", 90, 78},
    {"cvt .bf16 .u8|.u16|.u32|.u64|.s8|.s16|.s32|.s64|.f16|.f64|.bf16.bf16", 90, 78},
    {"cvt .tf32 .rn|.rz", 90, 78},
    {"cvt .f16|.bf16|.f16x2.f32|.bf16x2|.tf32 .satfinite", 70, 81},
    {".e4m3x2|.e5m2x2", 89, 78},
    // Memory.
    {".b128", 70, 83},
    {".b128 .sys", 70, 84},
    {".nc", 32, 31},
    {".weak|.relaxed|.acquire|.release|.acq_rel|fence", 70, 60},
    {".mmio", 70, 82},
    {".cluster|.shared::cluster", 90, 78},
    {"ld|st|atom|red|cvta|isspacep|mbarrier|cp.async.mbarrier .shared::cta", 0, 78},
    {".param::entry|.param::func", 0, 83},
    {"cvta|isspacep .const", 0, 31},
    {"cvta|isspacep .param|.param::entry", 70, 77},
    {".L1::evict_normal|.L1::evict_unchanged|.L1::evict_first|.L1::evict_last|.L1::no_allocate", 70,
     74},
    {".L2::64B|.L2::128B", 75, 74},
    {".L2::256B|.L2::cache_hint|.L2::evict_last|.L2::evict_normal|createpolicy|discard", 80, 74},
    {"alloca|stacksave|stackrestore", 52, 73},
    // Atomics and fences.
    {"atom|red .and|.or|.xor|.min|.max .b64|.u64|.s64", 32, 31},
    {"atom|red .f64|.cta|.gpu|.sys", 60, 50},
    {"atom|red .f16x2", 60, 62},
    {"atom|red .f16|.b16", 70, 63},
    {"atom|red .v2|.v4|.v8", 90, 81},
    {"atom .b128", 90, 83},
    {".proxy", 60, 75},
    {".proxy .async", 90, 80},
    {".mbarrier_init", 90, 80},
    {".sync_restrict::shared::cta|.sync_restrict::shared::cluster", 90, 86},
    {"mbarrier|cp.async", 80, 70},
    {"mbarrier .parity", 80, 71},
    {"mbarrier .try_wait", 90, 78},
    {"mbarrier .release|.acquire", 80, 80},
    {"mbarrier .expect_tx|.complete_tx|.cluster|.shared::cluster", 90, 80},
    {"mbarrier .arrive|.arrive_drop|.test_wait|.try_wait .relaxed", 90, 86},
    // Warps and control.
    {"shfl|vote .sync", 30, 60},
    {"bar.warp|barrier|brx", 30, 60},
    {"bar|barrier .cta", 0, 78},
    {"match", 70, 60},
    {"activemask", 30, 62},
    {"nanosleep", 70, 62},
    {"redux", 80, 70},
    {"elect|setmaxnreg", 90, 80},
    {"griddepcontrol", 90, 78},
    {"pmevent .mask", 0, 30},
});

bool matches(llvm::StringRef pattern, const std::string &spelling) {
  const std::string closed = spelling + '.';
  return llvm::all_of(llvm::split(pattern, ' '), [&](llvm::StringRef condition) {
    return llvm::any_of(llvm::split(condition, '|'), [&](llvm::StringRef word) {
      const size_t place = closed.find(word.str() + '.');
      return word.starts_with('.') ? place != std::string::npos : place == 0;
    });
  });
}

} // namespace

void check_availability(const instruction_lowering &op) {
  const std::string spelling = op.spelling();
  if (!op.function.module.available_spellings.insert(spelling).second) {
    return;
  }
  for (const auto &[pattern, name] : missing_features) {
    if (matches(pattern, spelling)) {
      throw ptx::error(op.line(),
                       "the CPU device does not support the instruction '{}': it has no {}",
                       spelling, name);
    }
  }
  // The message should name the newest thing that the instruction needs.
  introduction newest = {};
  for (const introduction &each : introductions) {
    if (matches(each.pattern, spelling)) {
      newest.architecture = std::max(newest.architecture, each.architecture);
      newest.version = std::max(newest.version, each.version);
    }
  }
  op.require_architecture(newest.architecture);
  op.require_version(newest.version);
}

} // namespace ptxrt::cpu::lower
