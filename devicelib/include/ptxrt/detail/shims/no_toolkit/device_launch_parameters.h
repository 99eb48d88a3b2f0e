// Lets a file include this toolkit header where there is no toolkit.
#include <ptxrt/prelude.h>
