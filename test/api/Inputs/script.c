/* script STEP...: runs each step with the C API or the driver, and prints its result. */
#define _POSIX_C_SOURCE 200809L
#include <cuda.h>
#include <ptxrt/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static CUcontext context;
static CUmodule module;
static CUstream capturing; /* Launches go here while it is not null. */
static char text[1 << 22];
/* The options as a program would pass them if it was built with a later header. */
static struct {
  ptxrt_options known;
  size_t later;
} options = {.known.size = sizeof(ptxrt_options)};

static void check_driver(CUresult status) {
  if (status != CUDA_SUCCESS) {
    printf("the driver failed with %d\n", (int)status);
    exit(3);
  }
}

static const char *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  return text;
}

static int tag_sink(void *tag, const char *piece, size_t size) {
  printf("<%s>%.*s", (const char *)tag, (int)size, piece);
  return strcmp(tag, "refusing") == 0 ? 7 : 0;
}

static void launch(const char *name, int argument) {
  CUfunction function;
  void *arguments[] = {&argument};
  check_driver(cuModuleGetFunction(&function, module, name));
  check_driver(cuLaunchKernel(function, 1, 1, 1, strcmp(name, "refuse") == 0 ? 8 : 1, 1, 1, 0,
                              capturing, arguments, NULL));
}

static void launch_captured(void) {
  CUgraph graph;
  CUgraphExec ready;
  check_driver(cuStreamEndCapture(capturing, &graph));
  check_driver(cuGraphInstantiateWithFlags(&ready, graph, 0));
  check_driver(cuGraphLaunch(ready, capturing));
  capturing = NULL;
}

static void show_assertion(void) {
  const ptxrt_assertion *failed = ptxrt_failed_assertion();
  if (failed == NULL) {
    puts("no assertion");
  } else {
    printf("%s:%u in %s, thread %u of block %u: %s\n", failed->file, failed->line, failed->function,
           failed->thread[0], failed->block[0], failed->expression);
  }
}

static int show_heap(size_t size) {
  ptxrt_heap_stats stats = {.size = size != 0 ? size : sizeof stats};
  const ptxrt_status status = ptxrt_get_heap_stats(&stats);
  if (status == PTXRT_SUCCESS) {
    printf("%d live, %d failed, %d in the first class%s\n", (int)stats.live_bytes,
           (int)stats.failed_requests, (int)stats.classes[0].live_blocks, stats.damage);
  }
  return (int)status;
}

#define STEP(name) (strcmp(step, name) == 0)

/* Returns -1 unless the step is a call of ptxrt's that has a status. */
static int call_ptxrt(const char *step, const char *value) {
  return STEP("create")    ? (int)ptxrt_create(&options.known)
         : STEP("destroy") ? (int)ptxrt_destroy()
         : STEP("load")    ? (int)ptxrt_module_load(&module, *value ? read_file(value) : NULL)
         : STEP("unload")  ? (int)ptxrt_module_unload(module)
         : STEP("attach")  ? (int)ptxrt_attach(module)
         : STEP("flush")   ? (int)ptxrt_flush()
         : STEP("stats")   ? show_heap(strtoul(value, NULL, 0))
                           : -1;
}

static void run_step(const char *step, char *value) {
  const size_t number = strtoul(value, NULL, 0);
  const int status = call_ptxrt(step, value);
  if (status > 0) {
    printf("%s: %d %s\n", step, status, ptxrt_last_error());
  } else if (status == 0) {
    printf("%s: ok%s\n", step, ptxrt_last_error());
  } else if (STEP("open")) {
    check_driver(cuDevicePrimaryCtxRetain(&context, 0));
    check_driver(cuCtxSetCurrent(context));
  } else if (STEP("close")) {
    check_driver(cuDevicePrimaryCtxRelease(0));
  } else if (STEP("open-own")) {
#if CUDA_VERSION >= 13000
    check_driver(cuCtxCreate(&context, NULL, 0, 0));
#else
    check_driver(cuCtxCreate(&context, 0, 0));
#endif
  } else if (STEP("close-own")) {
    check_driver(cuCtxDestroy(context));
  } else if (STEP("driver-load")) {
    check_driver(cuModuleLoadData(&module, read_file(value)));
  } else if (STEP("driver-unload")) {
    check_driver(cuModuleUnload(module));
  } else if (STEP("sync")) {
    cuCtxSynchronize();
  } else if (STEP("capture")) {
    check_driver(cuStreamCreate(&capturing, 0));
    check_driver(cuStreamBeginCapture(capturing, CU_STREAM_CAPTURE_MODE_GLOBAL));
  } else if (STEP("launch-captured")) {
    launch_captured();
  } else if (STEP("fork")) {
    if (fork() != 0) {
      wait(NULL);
      _exit(0);
    }
  } else if (STEP("assertion")) {
    show_assertion();
  } else if (STEP("error")) {
    printf("error: %s\n", ptxrt_last_error());
  } else if (STEP("heap")) {
    options.known.heap_size = number;
  } else if (STEP("check")) {
    options.known.heap_check = 1;
  } else if (STEP("buffer")) {
    options.known.buffer_size = number;
  } else if (STEP("lines")) {
    options.known.lines = number;
  } else if (STEP("only-thread")) {
    options.known.only_thread = value;
  } else if (STEP("only-line")) {
    options.known.only_line = value;
  } else if (STEP("only-block")) {
    options.known.only_block = value;
  } else if (STEP("tail")) {
    options.known.tail = number;
  } else if (STEP("hold")) {
    options.known.hold_limit = number;
  } else if (STEP("size")) {
    options.known.size = number;
  } else if (STEP("later")) {
    options.known.size = sizeof options;
    options.later = number;
  } else if (STEP("path")) {
    options.known.output_path = value;
  } else if (STEP("sink")) {
    options.known.output = options.known.diagnostics = tag_sink;
    options.known.user = value;
  } else {
    launch(step, (int)number);
  }
}

static char **steps;

/* The steps after "exit" run in an exit handler, after ptxrt's own. */
static void run_steps(void) {
  while (*steps != NULL) {
    char *step = *steps++;
    if (STEP("exit")) {
      return;
    }
    char *value = step + strcspn(step, "=");
    if (*value != 0) {
      *value++ = 0;
    }
    run_step(step, value);
    fflush(stdout);
  }
}

int main(int count, char **arguments) {
  steps = arguments + (count > 0);
  check_driver(cuInit(0));
  atexit(run_steps);
  run_steps();
  return 0;
}
