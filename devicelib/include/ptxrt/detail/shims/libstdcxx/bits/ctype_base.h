// <memory> and others include libstdc++'s locales, which name glibc's classes of characters. No
// locale links on the device, so only the names matter.
#pragma once

enum {
  _ISalpha = 1 << 0,
  _ISblank = 1 << 1,
  _IScntrl = 1 << 2,
  _ISdigit = 1 << 3,
  _ISlower = 1 << 4,
  _ISprint = 1 << 5,
  _ISpunct = 1 << 6,
  _ISspace = 1 << 7,
  _ISupper = 1 << 8,
  _ISxdigit = 1 << 9,
};

#include_next <bits/ctype_base.h>
