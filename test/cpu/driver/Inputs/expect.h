// Checks for programs on the driver API. One that fails ends the program.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(holds)                                                                              \
  ((holds) ? (void)0 : (printf("line %d: not so: %s\n", __LINE__, #holds), exit(1)))
#define OK(call) EXPECT((call) == CUDA_SUCCESS)
#define FAILS(why, call) EXPECT((call) == CUDA_ERROR_##why)
