#include "cpu/lower/watch.hpp"

namespace ptxrt::cpu::lower {

value decide_by(step &, value choice) { return choice; }
void note_annotation(step &) {}
void follow_written_bits(llvm::Function &) {}

} // namespace ptxrt::cpu::lower
