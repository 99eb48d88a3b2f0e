/* The functions of <string.h> that the back end expands, or that newlib ties to its shared state.
 */
#include "per_thread.h"

#include <stdlib.h>
#include <strings.h>

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

int ffs(int bits) { return __builtin_ffs(bits); }
int ffsl(long bits) { return __builtin_ffsl(bits); }
int ffsll(long long bits) { return __builtin_ffsll(bits); }

char *strndup(const char *text, size_t limit) {
  const size_t size = strnlen(text, limit);
  char *const copy = malloc(size + 1);
  if (copy != nullptr) {
    memcpy(copy, text, size);
    copy[size] = 0;
  }
  return copy;
}

char *strdup(const char *text) { return strndup(text, SIZE_MAX); }

typedef char *token_cursor;
PER_THREAD(token_cursor, ptxrt_strtok_rest);

char *strtok(char *text, const char *separators) {
  return strtok_r(text, separators, (char **)&ptxrt_strtok_rest[thread_in_block()]);
}
