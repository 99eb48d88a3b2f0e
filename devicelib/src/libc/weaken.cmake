# Copies the IR in `input` to `output`, and makes each visible definition weak. A user's own
# definition then wins under any linker. No tool of LLVM does this to bitcode.
file(READ ${input} text)
string(REPLACE "\ndefine dso_local " "\ndefine weak dso_local " text "${text}")
string(REPLACE " = dso_local " " = weak dso_local " text "${text}")
file(WRITE ${output} "${text}")
