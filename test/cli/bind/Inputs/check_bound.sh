#!/bin/bash
# check_bound.sh PTXRT PTX: checks that a build of plain_cuda.cuh, or of the same in Rust, is bound.
set -euxo pipefail
ptxrt=$1 ptx=$2
# Nothing may need a compiler or the toolkit.
export PTXRT_CLANG=/nonexistent CUDA_HOME=/nonexistent
run() { "$ptxrt" run "$ptx" --timeout 120 "$@" 2>&1; }

grep -q '\.extern .*vprintf' "$ptx"
grep -q '\.extern .*malloc' "$ptx"
"$ptxrt" inspect "$ptx" | grep -A3 '^kernel allocate' | grep -x '  runtime: *printf ring, heap'

# 2 MiB of text passes through a buffer of 64 KiB.
run --kernel flood --grid 64 --block 128 --buffer 64K | sort -s -n -k1,1 > "$ptx.out"
seq 0 8191 |
  awk '{ for (n = 0; n < 4; ++n) printf "%d %60d\n", $1, n }' | cmp - "$ptx.out"

run --kernel allocate --heap 1M | grep -x 'aligned 1, reused 1, full 1'

await=$(dirname "$0")/../../../support/await_output.py
{ python3 "$await" timeout 1 waiting "$ptxrt" run "$ptx" --kernel hang 2>&1 || echo "exit $?"; } |
  tr '\n' '|' | grep -x 'waiting|ptxrt: .* timed out .*|exit 124|'

{ run --kernel fail || echo "exit $?"; } | tr '\n' '|' |
  grep -x "before|.*Assertion \`never != 0\` failed.|ptxrt: kernel 'fail' failed an assert at .*|exit 1|"
