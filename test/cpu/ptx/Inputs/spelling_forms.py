"""The spellings that spellings.py tries, valid and invalid, and those that the device may refuse.

<a|b> is a choice, and ~ stands for a bar. T and U stand for registers of the first and the last
type, W for one twice as wide as T, and V for as many T as a .v2, .v4 or .v8 asks for.
"""

INT = "<.b16|.b32|.b64|.u8|.u16|.u32|.u64|.s16|.s32|.s64|.u16x2|.s16x2>"
REAL = "<.f16|.f16x2|.bf16|.bf16x2|.f32|.f64>"
ANY = f"<.pred|.b8|.s8|.b128|.tf32|{INT[1:-1]}|{REAL[1:-1]}>"
CVT = "<.u8|.s8|.u16|.s16|.s32|.u32|.s64|.u64|.b32|.f16|.bf16|.f32|.f64>"
PACKED = "<.f16|.bf16|.f16x2|.bf16x2|.tf32|.e4m3x2|.e5m2x2|.f32>"
WORD = "<.u32|.s32>"
SPACE = "<|.global|.shared|.shared::cta|.shared::cluster|.local|.const>"
SHARED = "<|.global|.shared|.shared::cta|.shared::cluster>"
SCOPE = "<|.cta|.cluster|.gpu|.sys>"
ORDER = "<|.relaxed|.acquire|.release|.acq_rel|.sc>"
VECTOR = "<|.v2|.v4|.v8>"
EVICT = "<|.L1::evict_last|.L1::no_allocate|.L1::evict_unchanged|.L2::evict_last>"
UPDATE = "<.add|.min|.max|.inc|.dec|.and|.xor|.exch><|.noftz>"
SPECIAL = (
    "<%tid.x|%ntid.y|%ctaid.z|%nctaid.w|%laneid|%warpid|%nwarpid|%smid|%nsmid|%gridid|%clock"
    "|%clock_hi|%clock64|%lanemask_lt|%pm0|%pm4|%pm7_64|%pm8|%envreg1|%envreg31|%envreg32"
    "|%globaltimer|%globaltimer_lo|%globaltimer_hi|%total_smem_size|%aggr_smem_size"
    "|%dynamic_smem_size|%reserved_smem_offset_begin|%reserved_smem_offset_end"
    "|%reserved_smem_offset_cap|%reserved_smem_offset_0|%reserved_smem_offset_1|%clusterid.x"
    "|%nclusterid.y|%cluster_ctaid.z|%cluster_nctaid.x|%cluster_ctarank|%cluster_nctarank"
    "|%is_explicit_cluster|%current_graph_exec|%laneid.x|%tid|WARP_SZ>"
)

ARITHMETIC = [
    f"<add|sub|addc|subc><|.sat><|.cc>{INT} T, T, T",
    f"<mul|mul24><|.lo|.hi>{INT} T, T, T",
    f"<mad|madc|mad24><|.lo|.hi><|.sat><|.cc>{INT} T, T, T, T",
    "mul.wide<.u16|.s16|.u32|.s32|.u64> W, T, T",
    "mad.wide<|.sat><|.cc><.u16|.s16|.u32|.s32> W, T, T, W",
    f"<div|rem|min|max|min.relu|max.relu|and|or|xor|copysign>{ANY} T, T, T",
    f"<neg|abs|not|cnot|brev>{ANY} T, T",
    f"<popc|clz|bfind|bfind.shiftamt>{INT} %b32, T",
    f"<shl|shr|szext.wrap|szext|bmsk.clamp|bmsk>{INT} T, T, %b32",
    f"<sad|fns|prmt|shf.l.wrap|shf.r.clamp|shf.l>{INT} T, T, T, T",
    "prmt.b32<.f4e|.b4e|.rc8|.ecl|.ecr|.rc16> T, T, T, T",
    f"bfe{INT} T, T, %b32, %b32",
    f"bfi{INT} T, T, T, %b32, %b32",
    "lop3<|.or|.and|.xor><.b32|.b64> <T|T~%p|_~%p>, T, T, T, <0x1A|256|T><|, %p>",
    f"<dp4a|dp2a|dp2a.lo|dp2a.hi><.b32|.u32|.s32>{WORD} T, T, T, T",
    f"<add|sub|mul|div><|.rn|.rz|.rp|.approx|.full><|.ftz><|.sat|.relu>{REAL} T, T, T",
    f"<min|max><|.ftz><|.NaN><|.xorsign><|.abs>{REAL} T, T, T<|, T>",
    f"<fma|mad><|.rn|.rz|.rm><|.oob><|.ftz><|.sat><|.relu>{REAL} T, T, T, T",
    f"<rcp|sqrt|rsqrt|sin|cos|ex2|lg2|tanh|neg|abs><|.rn|.rm|.approx><|.ftz>{REAL} T, T",
    f"testp<|.finite|.notanumber|.subnormal>{REAL} %p, T",
    f"cvt<|.rn|.rm|.rzi><|.ftz><|.sat>{CVT}{CVT} T, U",
    f"cvt<|.rn|.rz|.rm|.rna><|.ftz|.sat><|.relu><|.satfinite>{PACKED}{PACKED} T, U<|, U>",
    "cvt.pack<|.sat><.u32|.u16|.s16|.u8|.s8|.u4|.s4|.u2|.s2><.s32|.u32><|.b32>"
    " %b32, %b32, %b32<|, %b32>",
    f"setp<.eq|.lt|.lo|.ltu|.nan><|.ftz>{ANY} <%p|%p~%p>, T, T",
    f"setp.ne<|.and|.xor>{ANY} <%p|%p~%p|_~%p|%p~_>, T, T, <%p|!%p>",
    f"set<.eq|.lt|.lo|.ltu><|.ftz><.b32|.u16|.s16|.u32|.s32|.u64|{REAL[1:]}{ANY} T, U, U",
    f"set.eq.or<.u32|{REAL[1:]}{REAL} T, U, U<|, !%p>",
    f"selp{ANY} T, T, T, %p",
    f"slct<|.ftz>{ANY}<.s32|.u32|.f32> T, T, T, U",
]

VIDEO = [
    f"<vadd|vsub|vavrg|vabsdiff|vmin|vmax><2|4>{WORD}{WORD}{WORD}<|.sat><|.add|.min> T, T, T<|, T>",
    f"<vset2|vset4>{WORD}{WORD}<|.eq|.ge|.lo><|.sat><|.add|.max> T, T, T, T",
    "vadd2.u32.u32.u32<|.add> T<|.h0|.h1|.h10|.h01|.h2|.b0>, T<|.h0|.h23|.h40>, T<|.h11>, T<|.h10>",
    "vmin4.s32.s32.s32 T<|.b0|.b31|.b13|.b3210|.b4|.h0>, T<|.b0|.b7250|.b8000>, T<|.b0000>, T",
    f"<vadd|vsub|vabsdiff|vmin|vmax|vshl|vshr>{WORD}{WORD}{WORD}<|.sat><|.clamp|.wrap><|.add|.min>"
    " T, T, T<|, T>",
    f"vset{WORD}{WORD}<|.ne|.lt><|.sat><|.add|.max> T, T, T<|, T>",
    "vsub.s32.u32.s32<|.add> T<|.b3|.h1|.h2|.h10>, T<|.b2|.b4|.h0>, T<|.h1|.b10><|, T|, T.b0>",
    "vmad.u32.u32.u32 T, T, T, T",
]

MEMORY = [
    f"mov{ANY} T, <T|1|1.0|0f3F800000|in_global|in_shared|in_global+4|kernel|%v2.y|%v4.a|%v2.z>",
    f"mov<.pred|.u16|.b32|.s32|.u64|.f32> T, {SPECIAL}",
    f"cvt<.u32.u16|.u64.u32|.u32.u64|.rn.f32.u32|.rzi.u32.f32> T, {SPECIAL}",
    "mov<.b16|.b32|.b64|.b128|.u64|.f64> <T, |><{%b8, %b8}|{%b16, %b16}|{%b32, _}|{%f32, %f32}"
    "|{%b64, %b64}|{%b32, 1}|{%b16, %b16, %b16, %b16}|{%b32, %b32, %b32, %b32}|{T}|%v2|%v4><|, T>",
    "mov<.v2|.v4><.b16|.b32|.f32|.u64|.pred> <V|%v2|%v4>, <V|%v2|%v4|%tid|T>",
    f"cvta<|.to><|.param|.param::entry|{SPACE[2:]}<.u32|.u64|.b64> T, <T|in_global|in_shared+4>",
    f"isspacep<.param|.param::entry|{SPACE[1:]} %p, <%b32|%b64>",
    f"<ld|ldu><|.weak|.volatile|.relaxed.gpu|.acquire.sys|.mmio.relaxed.sys>{SPACE}"
    "<|.nc|.ca|.cv|.lu|.cg.nc|.cv.nc><|.L1::evict_last|.L2::128B|.L2::256B>.u32 T, [%b64]",
    f"st<|.weak|.volatile|.relaxed.gpu|.release.sys|.mmio.relaxed.sys>{SPACE}<|.cg|.wt>"
    "<|.L1::evict_last|.L2::128B>.u32 [%b64], T",
    f"ld<|.mmio>{ORDER}{SCOPE}<|.global><.u32|.b128> T, [%b64]",
    f"st<|.mmio>{ORDER}{SCOPE}<|.global><.u32|.b128> [%b64], T",
    f"ld<|.volatile|.relaxed.gpu>{SHARED}<|.nc><|.cg>{EVICT}<|.L2::cache_hint>.b32 T, [%b64]<|, W>",
    f"st<|.volatile|.relaxed.gpu>{SHARED}<|.cg>{EVICT}<|.L2::cache_hint>.b32 [%b64], T<|, W>",
    f"<ld|ldu|ld.volatile|ld.acquire.gpu|ld.mmio.relaxed.sys>{VECTOR}{ANY} <V|%v2|%v4>, [%b64]",
    f"<st|st.volatile|st.release.gpu>{VECTOR}{ANY} [%b64], <V|%v2|%v4>",
    "ld.v2<.b8|.u32|.f32> {<_|T|%b64|%f32|%s32>, <_|T|%b64>}, [%b64]",
    "st.v2<.b8|.u32|.f32> [%b64], {<_|1|1.0|T|%b64|%f32|%s32>, <1|T|%b64>}",
    "ld<|.global|.shared|.local|.const|.param>.u32 T, "
    "<[%b16]|[%b32]|[%f64]|[%s64+-4]|[in_global]|[in_shared+4]|[64]|[argument]|%b64>",
    f"atom{UPDATE}{VECTOR}{ANY} V, [%b64], V",
    f"red{UPDATE}{VECTOR}{ANY} [%b64], V",
    f"atom.cas<|.noftz><|.L2::cache_hint>{ANY} T, [%b64], T<|, T><|, %b64>",
    f"atom{ORDER}{SCOPE}{SPACE}<.add.u32|.add.v2.f32|.exch.b128> V, [%b64], V",
    f"red{ORDER}{SCOPE}{SPACE}<.min.u64|.add.noftz.f16x2|.add.f64> [%b64], V",
    "<atom.add.u32 T,|red.add.u32|atom.L2::cache_hint.add.u32 T,> [%b64], T<|, W>",
    f"red{SHARED}.L2::cache_hint.and.b32 [%b64], T<|, W>",
    f"fence{ORDER}{SCOPE}",
    "<fence|membar><.cta|.gl|.gpu|.sys|.cluster>",
    "<fence|membar>.proxy<|.alias|.async|.async.global|.async.shared::cta|.async.shared::cluster"
    "|.async.shared|.alias.global><|.sys>",
    f"fence<.mbarrier_init|.sync_restrict::shared::cta|.sync_restrict::shared::cluster>{ORDER}{SCOPE}",
    "fence.proxy.tensormap::generic.release.gpu",
]

HINTS = [
    f"<prefetch|prefetchu>{SPACE}<|.L1|.L2|.L2::evict_last|.L2::evict_first|.tensormap> [%b64]",
    f"<discard|applypriority>{SPACE}<.L1|.L2|.L2::evict_normal|.L2::evict_last> [%b64], <64|128>",
    "createpolicy.fractional<|.L2::evict_last|.L2::evict_normal|.L2::evict_first>"
    "<|.L2::evict_first|.L2::evict_unchanged|.L2::evict_last><.b64|.u64>"
    " T<|, 0.5|, 2.0|, 0.0|, %f32>",
    "createpolicy.range<|.global|.shared>.L2::evict_last<|.L2::evict_first>.b64"
    " T, [%b64], <%b32|64>, <%b32|32|128>",
    "createpolicy.cvt<|.L2>.b64 T, T",
    "pmevent<|.mask> <0|15|16|65535|65536|%b32>",
    "griddepcontrol<|.wait|.launch_dependents>",
    "setmaxnreg<|.inc|.dec><|.sync><|.aligned>.u32 <16|24|60|256|264|T>",
]

ASYNCHRONOUS = [
    f"mbarrier.init{SHARED}<.b64|.b32> [%b64], <%b32|1|0|1048576>",
    f"mbarrier.inval{SHARED}.b64 [%b64]",
    f"mbarrier<.arrive|.arrive_drop><|.noComplete|.expect_tx><|.release|.relaxed|.acquire>"
    f"<|.cta|.cluster|.gpu>{SHARED}.b64 <T|_>, [%b64]<|, %b32>",
    f"mbarrier<.expect_tx|.complete_tx><|.relaxed|.release><|.cta|.cluster>{SHARED}"
    ".b64 [%b64], %b32",
    f"mbarrier<.test_wait|.try_wait><|.parity><|.acquire|.relaxed|.release><|.cta|.cluster>{SHARED}"
    ".b64 %p, [%b64], <T|%b32|1|2><|, %b32>",
    "mbarrier.pending_count.b64 %b32, T",
    f"cp.async.mbarrier.arrive<|.noinc>{SHARED}.b64 [%b64]",
    "cp.async<.ca|.cg><.shared|.shared::cta>.global<|.L2::128B|.L2::cache_hint>"
    " [%b32], [%b64], <4|12|16><|, 2|, 20|, %b32|, %p><|, %b64>",
    "cp.async<.commit_group|.wait_all|.wait_group> <|1|%b32>",
]

SIGNAL = "<|.mbarrier::complete_tx::bytes>"
REDUCTION = "<.add|.min|.inc|.and|.exch><|.noftz><.b32|.b64|.u32|.s32|.u64|.s64|.f16|.f32|.f64>"
CLUSTERS = [
    "barrier.cluster<|.arrive|.wait><|.release|.relaxed|.acquire><|.aligned>",
    f"mapa{SHARED}<.u32|.u64|.b64> T, <T|in_shared|in_shared+4|in_global>, <0|%b32>",
    f"getctarank{SHARED}<.u32|.u64> %b32, <T|in_shared>",
    f"st.async<|.weak><|.shared::cluster|.shared>{SIGNAL}<|.v2|.v4><.b16|.b32|.u64|.f32|.f64>"
    " [%b64], V, [%b64]",
    f"red.async.relaxed.cluster<|.shared::cluster>.mbarrier::complete_tx::bytes{REDUCTION}"
    " [%b64], T, [%b64]",
    "cp.async.bulk<.shared::cluster|.shared::cta><.global|.shared::cta>.mbarrier::complete_tx::bytes"
    "<|.multicast::cluster><|.L2::cache_hint>"
    " [%b64], [%b64], <%b32|16|24>, [%b32]<|, %b16><|, %b64>",
    "cp.async.bulk.global<.shared::cta|.shared::cluster><|.bulk_group><|.L2::cache_hint>"
    " [%b64], [%b32], <%b32|32><|, %b64>",
    "cp.async.bulk<.commit_group|.wait_group|.wait_group.read|.wait_all> <|1|%b32>",
    "cp.async.bulk.prefetch<|.L2>.global<|.L2::cache_hint> [%b64], <%b32|16|8><|, %b64>",
    f"cp.reduce.async.bulk.global.shared::cta.bulk_group{REDUCTION} [%b64], [%b32], %b32",
    "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
    f"{REDUCTION} [%b32], [%b32], %b32, [%b32]",
]

CONTROL = [
    "<bar|barrier><|.cta><.sync|.arrive><|.aligned> <0|16|%b32|0, 0|0, 33|0, 64|%b32, %b32>",
    "<bar|barrier><|.cta>.red<.popc|.and><|.aligned><.u32|.pred> T, 0<|, 64>, <%p|!%p>",
    "bar.warp.sync <-1|%b32>",
    "shfl<|.sync><.up|.idx><.b32|.f32> <T|T~%p>, T, 1, 31<|, -1>",
    "vote<|.sync><.all|.uni|.ballot><.pred|.b32> T, <%p|!%p><|, -1>",
    "match<.any|.all>.sync<.b32|.b64|.u32> <%b32|%b32~%p>, T, -1",
    f"redux.sync<.add|.min|.and>{ANY} T, T, -1",
    "elect<|.sync> <%b32~%p|_~%p|%b32~_|%p|%b32>, <-1|%b32>",
    "<activemask|nanosleep|stacksave|stackrestore><.b32|.u32|.u64> T",
    "alloca<.u32|.u64|.b64> T, <T|8><|, 3|, 16>",
    "<ret|exit|trap|brkpt><|.uni>",
]

# {N:TYPE} stands for a vector of N registers.
MMA = "mma.sync<.aligned|.aligned|>"
WMMA_SHAPE = "<.m16n16k16|.m8n32k16|.m32n8k16|.m16n16k8|.m8n8k4>"
MATRICES = [
    f"ldmatrix.sync.aligned.m8n8<.x1|.x2|.x4><|.trans>{SHARED}.b16 {{<1|2|4>:b32}}, [%b64]",
    f"stmatrix.sync.aligned.m8n8<.x1|.x2|.x4><|.trans>{SHARED}.b16 [%b64], {{<1|2|4>:b32}}",
    "movmatrix<|.sync><|.aligned>.m8n8<|.trans><.b16|.b32> %b32, %b32",
    f"{MMA}<.m16n8k4|.m16n8k8|.m16n8k16>.row<.row|.col>.f32<.f16.f16|.bf16.bf16|.tf32.tf32>.f32"
    " {4:f32}, {<2|4>:b32}, {<1|2>:b32}, {4:f32}",
    f"{MMA}<.m16n8k8|.m16n8k16>.row.col.f16.f16.f16.f16<|.satfinite>"
    " {2:b32}, {<2|4>:b32}, {<1|2>:f16x2}, {2:b32}",
    f"{MMA}.m8n8k4<.row|.col><.row|.col><.f16|.f32>.f16.f16<.f16|.f32>"
    " {<4|8>:b32}, {2:b32}, {2:b32}, {<4|8>:b32}",
    f"{MMA}<.m16n8k4|.m16n8k8|.m16n8k16>.row.col.f64.f64.f64.f64<|.rz>"
    " {4:f64}, <{2:f64}, {1:f64}|{4:f64}, {2:f64}|{8:f64}, {4:f64}>, {4:f64}",
    f"{MMA}<.m16n8k16|.m16n8k32>.row.col<|.satfinite>.s32<.s8|.u8><.s8|.u8>.s32"
    " {4:s32}, <{2:b32}, {1:b32}|{4:b32}, {2:b32}>, {4:b32}",
    f"{MMA}<.m8n8k16.row.col.s32.s8.u8.s32|.m8n8k4.row.col.f64.f64.f64.f64> "
    "<{2:b32}, {1:b32}, {1:b32}, {2:b32}|{2:f64}, {1:f64}, {1:f64}, {2:f64}>",
    f"wmma.load<.a|.b|.c>.sync.aligned<.row|.col>{WMMA_SHAPE}<|.global|.shared::cta>"
    "<.f16|.bf16|.tf32|.f32|.s8|.s32> {<1|2|4|8>:b32}, [%b64]<|, 16|, %b32>",
    f"wmma.store.d.sync.aligned<.row|.col>{WMMA_SHAPE}<.f16|.f32|.s32> [%b64], {{<4|8>:b32}}",
    "wmma.mma.sync.aligned.row<.row|.col><.m16n16k16|.m8n32k16><.f16|.f32><.f16|.f32>"
    " {<4|8>:b32}, {8:b32}, {8:b32}, {<4|8>:b32}",
    "wmma.mma.sync.aligned.col.row<.m16n16k16|.m16n16k8|.m32n8k16>"
    "<.f32.bf16.bf16.f32|.f32.tf32.tf32.f32|.s32.u8.u8.s32|.s32.u8.s8.s32><|.satfinite>"
    " {8:b32}, <{4:b32}, {4:b32}|{2:b32}, {2:b32}|{8:b32}, {2:b32}|{4:b32}, {1:b32}>, {8:b32}",
]

DECLARATIONS = [
    f"{{ <.reg|.local|.shared|.global|.const|.param> <|.v2 |.v4 >{ANY} x<|[2]>; }}",
    "{ <.reg|.local|.shared|.global|.const> .u32 <x = 1|x[] = {1, 2}>; }",
]

FORMS = ARITHMETIC + VIDEO + MEMORY + HINTS + ASYNCHRONOUS + CLUSTERS + CONTROL + MATRICES
FORMS += DECLARATIONS

# What a valid spelling's operands are swapped for, and what is added to its modifiers.
OPERANDS = (
    "%p !%p %b8 %b16 %b32 %b64 %b128 %u16 %u32 %s32 %u64 %f16 %f16x2 %f32 %f64 %v2 %v2.x"
    " 1 -1 1.5 0f3F800000 _ %tid.x in_global [%b64] {%b32} {%b32,%b32} %b32|%p !%b32 %b32.h0 %b32+1"
)
MODIFIERS = (
    ".rn .rzi .ftz .sat .relu .approx .lo .wide .cc .NaN .uni .sync .aligned .global .shared"
    " .volatile .relaxed .gpu .v2 .noftz .add .eq .u32 .f32"
)

# What ptxas accepts and the CPU device may refuse. All but the first two go against the manual.
REFUSED = {
    "tensor maps": r"tensormap",
    "vmad": r"^vmad",
    "an offset from a register that is no integer": r" %b32\+1",
    "a .f16x2 register as an integer or a predicate": r"^(?!\S*f16x2).*%f16x2",
    "a vector or a typed register as .bf16": r"^\S*bf16.*(\{|%v2\b|%[fus]\d|x2 .*, !?%p;)",
    "a load or a store of eight elements": r"^(ld|st)\S*\.v8",
    "a component past the end of a vector": r"%v2\.z",
    "a scalar as a vector": r"^mov\S*\.v\d.*, [^{]*;",
    "an element whose kind only its neighbours fit": r"^(ld|st|mov).*\{.*(%[fs]32|1\.0|\b1\b)",
    "an address of too few bits": r"\[%[bu]16\]|^isspacep.*(32|\.x)",
    "the address of a kernel as no integer": r"^mov\.[fp].*kernel",
    "the sink as an address": r"^red\S* _",
    "a vector as a count": r"^mbarrier.*(\{|%v2;)",
    "an atomic with an unused operand": r"^atom(?!\S*(cas|hint))\S* [^{,]*(,[^,]*){3}$",
    "cvta.to of a variable": r"^cvta\.to.*in_",
    "a carry with 16 bits or .sat": r"^(add|sub|mad)c\S*(16|\.sat)",
    "video with an unused operand": r"^v[a-z]+\.(?!\S*\.(add|min|max) )\S* %\w+(,[^,]*){3}$",
    "a negative count of groups": r"wait_group -",
    "a variable as a generic address in a cluster": r"^(mapa|getctarank)\.u.*in_shared",
    "st.async to .shared, which names no cluster": r"^st\.async\S*\.shared(\.| )",
    "a scalar that st.async stores as a vector": r"^st\.async\S*\.v\d[^{]*$",
    "a signal with no address of an mbarrier": r"^(st|red|cp\.reduce)\S*::bytes.*[^]];",
    "movmatrix of what is no 32-bit register": r"^movmatrix\S* (?!%b32, %b32;)",
    "testp without a test": r"^testp\.f\d",
    "rcp.f64 that rounds and flushes": r"^rcp\.r.*(ftz.*f64|f64.*ftz)",
    "packing from a wider register": r"^cvt\S*(\.pack|x2).*%[bus](64|128)",
}
