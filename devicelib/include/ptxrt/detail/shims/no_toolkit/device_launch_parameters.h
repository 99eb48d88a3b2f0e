// Lets a file include this toolkit header where there is no toolkit. The prelude has the indices.
#include "vector_types.h"
