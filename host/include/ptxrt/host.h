/* The host C API: ptxrt's printf, assert and heap for a program that owns its CUDA context.

     ptxrt_create(NULL);               once the context is current
     ptxrt_module_load(&module, ptx);  in place of cuModuleLoadData

   Like the driver's, these calls act on the calling thread's current context. Any thread may make
   them. The ABI is stable: functions and options are only ever added. */
#ifndef PTXRT_HOST_H
#define PTXRT_HOST_H

#include <stddef.h>
#include <stdint.h>

#define PTXRT_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* What CUmodule points at, so that <cuda.h> is not needed. */
struct CUmod_st;

/* NOLINTNEXTLINE(performance-enum-size): C fixes the size */
typedef enum ptxrt_status {
  PTXRT_SUCCESS = 0,
  PTXRT_ERROR_USAGE = 1,       /* A bad argument, or a call out of order. */
  PTXRT_ERROR_DRIVER = 2,      /* There is no driver or no context, or a driver call failed. */
  PTXRT_ERROR_MODULE = 3,      /* The PTX is bad, or the module is not linked with ptxrt.bc. */
  PTXRT_ERROR_ABI_VERSION = 4, /* The module is built for an ABI that this library does not know. */
  PTXRT_ERROR_ASSERT = 5,      /* A kernel failed an assert. */
  PTXRT_ERROR_KERNEL = 6,      /* A kernel trapped, faulted or called exit. */
  PTXRT_ERROR_OUTPUT = 7,      /* Output could not be delivered, and later output is discarded. */
  PTXRT_ERROR_HOST = 8         /* The host is out of memory or threads. */
} ptxrt_status;

/* Receives text, without a terminating zero, and returns zero for success. It may run on another
   thread, and must not call CUDA or ptxrt, or take a lock that is held across a sync. */
typedef int (*ptxrt_sink)(void *user, const char *text, size_t size);

/* With any of these, a line that a thread builds from several calls is joined first. Text that is
   held back is delivered by each flush. */
/* NOLINTNEXTLINE(performance-enum-size): C fixes the size */
enum ptxrt_lines {
  PTXRT_LINES_PREFIX = 1,   /* Starts each line with its block and thread. */
  PTXRT_LINES_SORT = 2,     /* Orders lines by launch, block and thread. */
  PTXRT_LINES_COLLAPSE = 4, /* Shows identical lines once, with their count and threads. */
  PTXRT_LINES_JSON = 8,     /* Writes one object a line. */
  PTXRT_LINES_WHERE = 16    /* Starts each line with the file:line of its printf. */
};

/* A member that is zero has its default: `ptxrt_options options = {sizeof options};` */
typedef struct ptxrt_options {
  size_t size;        /* The caller's sizeof of this struct. */
  size_t heap_size;   /* 64 MiB; at least 1 MiB. */
  size_t buffer_size; /* The printf ring: 16 MiB; at least 64 KiB. */
  /* What kernels print goes to this sink, or else to this file, or else to stdout. Contexts
     that are open together may share a file. */
  ptxrt_sink output;
  const char *output_path;
  ptxrt_sink diagnostics; /* Kernels' stderr, failed asserts and reports: stderr. */
  void *user;             /* For both sinks. */
  /* If not zero, a bad free or an overrun fails like an assert, and leaks are listed at the end. */
  uint64_t heap_check;
  uint64_t lines; /* Any of the PTXRT_LINES_ flags. */
  /* An index or a range for each axis, such as "3", "0-7" or "2,0-1". Other threads' calls are
     dropped on the device, but never their asserts. */
  const char *only_block;
  const char *only_thread;
  uint64_t tail;     /* Shows only this many calls, the last before each flush. */
  size_t hold_limit; /* For each of sorting, joining, collapsing and the tail: 1 GiB. */
  /* Places in the source, such as "sum.cu:12" or "sum.cu:12-20,30,util.h:7". The calls elsewhere
     are dropped on the device. */
  const char *only_line;
} ptxrt_options;

typedef struct ptxrt_assertion {
  const char *file;
  const char *function;
  const char *expression;
  uint32_t line;
  uint32_t block[3];
  uint32_t thread[3];
} ptxrt_assertion;

typedef struct ptxrt_heap_class {
  uint64_t slot_size;
  uint64_t slabs;
  uint64_t live_blocks;
} ptxrt_heap_class;

/* A block counts as its whole slot or pages. `ptxrt_heap_stats stats = {sizeof stats};` */
typedef struct ptxrt_heap_stats {
  size_t size; /* The caller's sizeof of this struct. */
  uint64_t live_bytes;
  uint64_t free_bytes;
  uint64_t largest_free_run; /* In bytes. */
  uint64_t failed_requests;  /* Allocations that returned null for lack of room. */
  uint64_t large_blocks;     /* The live blocks that are too large for any class. */
  uint64_t large_bytes;
  uint64_t class_count;
  ptxrt_heap_class classes[64]; /* The size classes in use, smallest first. */
  char damage[256];             /* Empty, or the first thing that is wrong with the metadata. */
} ptxrt_heap_stats;

/* Gives the context a ring, a heap and a thread that drains the ring. Each is created once a
   module needs it. `options` may be null. */
PTXRT_API ptxrt_status ptxrt_create(const ptxrt_options *options);

/* Waits for the context's kernels, runs the destructors of its loaded modules, delivers the output,
   and frees the ring and the heap; its modules must not be launched again. The status is that of a
   flush. Without this call, all that happens when the program exits. */
PTXRT_API ptxrt_status ptxrt_destroy(void);

/* Loads PTX from any compiler, with its printf, assert, malloc and free bound to ours, attaches
   it, and runs its constructors. `ptx` may also point to a fat binary that holds PTX, or to its
   wrapper. The module is the caller's to unload. */
PTXRT_API ptxrt_status ptxrt_module_load(struct CUmod_st **module, const char *ptx);

/* Runs the module's destructors, once all kernels have ended, and unloads it. cuModuleUnload is
   enough for a module that has none. */
PTXRT_API ptxrt_status ptxrt_module_unload(struct CUmod_st *module);

/* Attaches a loaded module that was linked with ptxrt.bc, and runs its constructors. */
PTXRT_API ptxrt_status ptxrt_attach(struct CUmod_st *module);

/* Only attaches, given the device address and the size of the module's variable `ptxrt_state`. */
PTXRT_API ptxrt_status ptxrt_attach_state(uint64_t address, size_t size);

/* Returns once all output so far is delivered. It does not wait for kernels. */
PTXRT_API ptxrt_status ptxrt_flush(void);

/* Waits for the context's kernels, flushes, and measures the heap. No other thread may launch a
   kernel meanwhile. The figures are zero until a module needs the heap. */
PTXRT_API ptxrt_status ptxrt_get_heap_stats(ptxrt_heap_stats *stats);

/* If this thread's last call returned PTXRT_ERROR_ASSERT, the first assert that failed, or else
   null. It lasts as long as ptxrt_last_error's text. */
PTXRT_API const ptxrt_assertion *ptxrt_failed_assertion(void);

/* Why this thread's last call failed, or "". It lasts until its next call that returns a status. */
PTXRT_API const char *ptxrt_last_error(void);

/* The library's version, such as "0.1.0". */
PTXRT_API const char *ptxrt_version(void);

#ifdef __cplusplus
}
#endif

#endif
