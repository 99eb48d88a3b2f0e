# Turns libclc's IR for OpenCL, in `input`, into IR for our library, in `output`. `names` are its
# functions, as a|b|c. If `division` is "quick", divisions become calls of divide.hpp.
file(READ ${input} text)

string(REPLACE "nvptx64-unknown-unknown" "nvptx64-nvidia-cuda" text "${text}")
string(REGEX REPLACE " \"(frame-pointer|target-features)\"=\"[^\"]*\"" "" text "${text}")
string(REGEX REPLACE "\n!(opencl\\.ocl\\.version|llvm\\.module\\.flags) = [^\n]*" "" text "${text}")
string(REGEX REPLACE ", !fpmath ![0-9]+" "" text "${text}")

# sin(float) becomes libclc::sin(float).
string(REGEX REPLACE "@_Z([0-9]+)(${names})([fd][fdiP]*)\\(" "@_ZN6libclc\\1\\2E\\3(" text "${text}")

# Each lane reads its own entry of a table, which constant memory would serve one at a time. The
# 64 KiB of that memory are also the user's.
string(REPLACE "addrspace(4)" "addrspace(1)" text "${text}")
string(REGEX REPLACE "(\n@[A-Z0-9_]+ = )(hidden |local_)unnamed_addr" "\\1internal unnamed_addr" text "${text}")
# Unless the table of pi's bits is aligned, its words are read a byte at a time.
string(REGEX REPLACE "(\n@PIBITS_TBL = [^\n]*), align 1\n" "\\1, align 16\n" text "${text}")

# libclc converts any operand to an index, and discards the result later if the operand was too
# large. For a constant operand the index would be poison, and the optimiser would drop the caller.
string(REGEX REPLACE "%([0-9a-z._]+) = (fpto[su]i [^\n]* to (i[0-9]+))"
       "%unfrozen\\1 = \\2\n  %\\1 = freeze \\3 %unfrozen\\1" text "${text}")

# LLVM 16 lacks these. They differ from the older pair only for signalling NaNs and signed zeros.
string(REGEX REPLACE "\ndeclare [a-z]+ @llvm\\.(min|max)(imum)?num[^\n]*" "" text "${text}")
string(REGEX REPLACE "@llvm\\.(min|max)imumnum" "@llvm.\\1num" text "${text}")

# The error terms of compensated sums need each product rounded. These intrinsics keep it so, even
# if the kernel is compiled with -ffp-contract=fast, which is clang's default for CUDA.
set(operands "([^,\n]+), ([^,\n]+)")
string(REGEX REPLACE "= fmul float ${operands}" "= call float @llvm.nvvm.mul.rn.f(float \\1, float \\2)"
       text "${text}")
string(REGEX REPLACE "= fmul double ${operands}" "= call double @llvm.nvvm.mul.rn.d(double \\1, double \\2)"
       text "${text}")
string(REPLACE "@llvm.fmuladd" "@llvm.fma" text "${text}")
string(REGEX REPLACE "\ndeclare [a-z]+ @llvm\\.fma[^\n]*" "" text "${text}")

if(division STREQUAL quick)
  string(REGEX REPLACE "= fdiv (float|double) ${operands}" "= call \\1 @divide_\\1(\\1 \\2, \\1 \\3)" text "${text}")
  string(APPEND text "declare float @divide_float(float, float)\ndeclare double @divide_double(double, double)\n")
endif()
# LLVM's parser declares the intrinsics.
file(WRITE ${output} "${text}")
