# How clang compiles kernels: the one copy, for ptxrt_add_kernels and for the ptxrt program, which
# gets it through host/cli/flags.hpp.in. Both fill in {include}, {toolkit}, {arch} and {ptx}.

# Each is {sm number, ten times the oldest PTX version that serves it and the runtime}. From sm_90
# on there is an `a` variant too, which needs PTX 8.0 or more.
set(ptxrt_generations {70,63} {72,63} {75,63} {80,70} {86,71} {87,74} {88,90} {89,78} {90,78}
                      {100,86} {101,86} {103,88} {110,90} {120,87} {121,88})
set(ptxrt_default_architecture sm_75)

# clang would otherwise look for a toolkit of its own, and take that one's PTX version.
set(ptxrt_flags_own_version --cuda-path=/nonexistent --cuda-feature=+ptx{ptx})
# Only the toolkit's headers are used, so it need not know the architecture. They may need its PTX
# version, and the higher of the two holds.
set(ptxrt_flags_toolkit_version --cuda-path={toolkit} -Wno-unknown-cuda-version
                                --no-cuda-version-check -Xclang -target-feature -Xclang +ptx{ptx})

# A shuffle may be given a variable that only the source lane has set, as in CUDA's own broadcasts.
# With `noundef` on the argument, LLVM would conclude that every lane takes the branch that sets it.
set(ptxrt_flags_no_noundef -Xclang -no-enable-noundef-analysis)

# CUDA's default, `fast`, makes the back end fuse in the whole module, which spoils libdevice's
# compensated sums. This fuses the same operations, but only those that came from source.
set(ptxrt_flags_cuda -xcuda --cuda-device-only -std=c++20 -include {include}/ptxrt/prelude.h
                     -ffp-contract=fast-honor-pragmas ${ptxrt_flags_no_noundef})
set(ptxrt_flags_own_headers -nocudainc -nocudalib -isystem {include}/ptxrt/detail/shims/no_toolkit)
set(ptxrt_flags_toolkit_headers -isystem {toolkit}/include/cccl
                                -idirafter {include}/ptxrt/detail/shims/after_toolkit
                                -isystem {include}/ptxrt/detail/shims/before_toolkit)

set(ptxrt_flags_nvptx --target=nvptx64-nvidia-cuda -march={arch})
set(ptxrt_flags_c -xc -nostdlibinc -isystem {include}/ptxrt/libc ${ptxrt_flags_no_noundef})
set(ptxrt_flags_ir -xir -Wno-override-module -Wno-unused-command-line-argument)
