// libstdc++'s own version asks glibc's <features.h> for its release, and the device has no glibc.
#pragma once
