/* <fenv.h> for the device, which always rounds to nearest and has no exception flags. As C
 * prescribes, the macros of the other directions and of the flags are absent. */
#ifndef PTXRT_LIBC_FENV_H
#define PTXRT_LIBC_FENV_H

typedef int fenv_t;
typedef int fexcept_t;

#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)

static __inline__ int fegetround(void) { return FE_TONEAREST; }
static __inline__ int fesetround(int direction) { return direction != FE_TONEAREST; }

static __inline__ int feclearexcept(int flags) { return flags != 0; }
static __inline__ int feraiseexcept(int flags) { return flags != 0; }
static __inline__ int fetestexcept(int flags) { return flags & FE_ALL_EXCEPT; }
static __inline__ int fegetexceptflag(fexcept_t *saved, int flags) {
  return *saved = flags & FE_ALL_EXCEPT;
}
static __inline__ int fesetexceptflag(const fexcept_t *saved, int flags) { return *saved & flags; }

static __inline__ int fegetenv(fenv_t *saved) { return *saved = 0; }
static __inline__ int feholdexcept(fenv_t *saved) { return fegetenv(saved); }
static __inline__ int fesetenv(const fenv_t *saved) { return saved == FE_DFL_ENV ? 0 : *saved; }
static __inline__ int feupdateenv(const fenv_t *saved) { return fesetenv(saved); }

#endif
