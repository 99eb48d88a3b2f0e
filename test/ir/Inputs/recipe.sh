# recipe.sh PYTHON ROOT LLVM FILE: follows the linking guide with one release's tools.
set -euo pipefail
python=$1 root=$2 llvm=$3 file=$4

export PATH=/usr/lib/llvm-$llvm/bin:$PATH
llc --version | grep "version $llvm\."
llvm-as "$file" -o kernel.bc
"$python" "$root/test/examples/languages/Inputs/run_block.py" \
  "$root/docs/guides/link-the-bitcode.md" 'Link with LLVM tools' 1
