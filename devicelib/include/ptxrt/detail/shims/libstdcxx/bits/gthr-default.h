// The device has no pthreads, so libstdc++ gets its model for a single thread.
#pragma once

#include <bits/gthr-single.h>
