# check_kernel.sh PYTHON PTXAS PTX: checks a build of the `neighbours` kernel.
set -euxo pipefail
python=$1 ptxas=$2 ptx=$3

"$ptxas" -arch sm_90 "$ptx" -o "$ptx.cubin"

# NVIDIA's system calls would be external functions.
FileCheck "$0" --implicit-check-not .extern < "$ptx"
# CHECK-DAG: ptxrt_ring_{{write|steps}}
# CHECK-DAG: .func {{.*}}ptxrt_heap_allocate(
# CHECK-DAG: .func {{.*}}ptxrt_heap_release(

# Several warps, and a last one that is not full.
ptxrt run "$ptx" --timeout 120 --grid 3 --block 70 --arg zeros:u64:210 |
  "$python" "$(dirname "$0")/check_sums.py" 3 70
