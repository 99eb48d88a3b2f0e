// Lets a file include this toolkit header where there is no toolkit.
#include "cuda_runtime_api.h"
