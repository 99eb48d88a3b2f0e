// Makes a host program of a test whose one kernel is `test`, and has one thread.
#pragma once

#include <math.h>

#define __global__
#define __device__
#define __constant__
#define __shared__ static

extern "C" void test();

int main() { test(); }
