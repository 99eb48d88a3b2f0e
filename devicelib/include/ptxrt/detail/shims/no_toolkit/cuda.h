// Lets a file include this toolkit header where there is no toolkit. It has no driver API.
#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
