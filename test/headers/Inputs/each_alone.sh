# each_alone.sh INCLUDE SCRATCH COMPILER...: compiles each public C++ header with nothing before it,
# and each a second time in one file.
set -e
include=$1 scratch=$2
shift 2
mkdir -p "$scratch"
cd "$include"
# cuda.hpp needs the CUDA SDK, and has tests of its own.
headers=$(ls ptxrt/*.hpp | grep -vx ptxrt/cuda.hpp)
# A header that another starts with is read first there, and needs no file of its own.
leaders=$(for header in $headers; do grep -m1 -vE '^(//|#pragma once|$)' "$header"; done)
for header in $headers; do
  echo "$leaders" | grep -qx "#include <$header>" && continue
  source=$scratch/$(basename "$header").cu
  printf '#include <%s>\n' "$header" >"$source"
  [ "$header" = ptxrt/ptxrt.hpp ] && printf '#include <%s>\n' $headers $headers >>"$source"
  "$@" -I"$include" "$source"
done
test -f "$scratch/ptxrt.hpp.cu"
