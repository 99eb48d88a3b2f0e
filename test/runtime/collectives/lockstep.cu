// Converged lanes run in lockstep. PTX does not promise that, but old code counts on it.
// DEFINE: %{launch} = --grid 8,24 --block 128 --arg zeros:i32:24576 --arg zeros:i32:49152 --arg i32:0
// RUN: %run %kernel %{launch} --dump 0 > %t.optimised
// RUN: %run %kernel{-O0} %{launch} --dump 0 > %t.unoptimised
// RUN: %python %S/Inputs/check_lockstep.py %t.optimised %t.unoptimised
#include "Inputs/lockstep_idioms.h"
