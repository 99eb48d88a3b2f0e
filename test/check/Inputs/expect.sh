# expect.sh finds|clean TEST PTX KERNEL OPTIONS...: %finds and %clean of lit.local.cfg.
set -u
expected=$1 test=$2 ptx=$3 kernel=$4
shift 4
run() { ptxrt run "$ptx" --check --timeout 120 --kernel "$kernel" "$@" 2>&1; }

for schedule in "" "--seed 1"; do
  report=$(run "$@" $schedule)
  status=$?
  echo "$report"
  if [ "$expected" = finds ]; then
    [ $status = 1 ] && FileCheck "$test" --check-prefix "$kernel" <<< "$report"
  else
    [ $status = 0 ] && ! grep -q ptxrt: <<< "$report"
  fi || { echo "with '$schedule' the exit code was $status"; exit 1; }
done
