/* Makes seeded calls of the C library, and prints a line for each case. On the device each thread
   takes a case, so all of them also run at once. On the host, glibc takes them in turn. */
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion,bugprone-not-null-terminated-result)
 */

typedef struct {
  unsigned number;
  uint64_t random;
} test_case;

static uint64_t draw(test_case *test) {
  uint64_t bits = test->random += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 32;
}

static int below(test_case *test, unsigned limit) { return (int)(draw(test) % limit); }

/* Appends one of the choices, which bars separate. */
__attribute__((noinline)) static void add_one_of(test_case *test, char *text, const char *choices) {
  unsigned count = 1;
  for (const char *at = choices; (at = strchr(at, '|')) != NULL; ++at) {
    ++count;
  }
  for (int left = below(test, count); left > 0; --left) {
    choices = strchr(choices, '|') + 1;
  }
  strncat(text, choices, strcspn(choices, "|"));
}

__attribute__((noinline)) static void add_letters(test_case *test, char *text, const char *letters,
                                                  int count) {
  text += strlen(text);
  for (; count > 0; --count) {
    *text++ = letters[below(test, strlen(letters))];
  }
  *text = 0;
}

static uint64_t bits_of(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double draw_double(test_case *test) {
  static const double edges[] = {0,
                                 -0.0,
                                 0.5,
                                 2.5,
                                 9.9999995,
                                 999999.25,
                                 1e-5,
                                 1e22,
                                 5e-324,
                                 0x1.fffffffffffffp-1022,
                                 0x1.fffffffffffffp1023,
                                 __builtin_inf(),
                                 -__builtin_nan("")};
  uint64_t bits = draw(test);
  const int kind = below(test, 6);
  if (kind == 0) {
    return edges[bits % (sizeof edges / sizeof *edges)];
  }
  if (kind <= 2) {
    return (double)(int16_t)bits / (kind == 1 ? 64 : 1000);
  }
  bits >>= kind == 3 ? below(test, 20) : 0;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static uint64_t draw_integer(test_case *test) {
  const int64_t bits = (int64_t)draw(test);
  return below(test, 8) == 0 ? 0 : bits >> below(test, 64);
}

static void format_one_value(test_case *test) {
  char format[40] = "<%";
  add_letters(test, format, "-+ #0", below(test, 4));
  strcat(format, "*.*");
  const int width = below(test, 50) - 20;
  int precision = below(test, 30) - 6;
  const int kind = below(test, 6);
  char text[1500];
  const size_t size = below(test, 8) == 0 ? 1 + (size_t)below(test, 12) : sizeof text;
  int count = 0;
  if (kind < 3) {
    add_one_of(test, format, "f>|e>|g>|a>|F>|E>|G>|A>|lf>");
    precision = below(test, 8) == 0 ? below(test, 1100) : precision;
    count = snprintf(text, size, format, width, precision, draw_double(test));
  } else if (kind == 3) {
    add_one_of(test, format, "ld>|llu>|zx>|jX>|to>|lb>|p>");
    count = snprintf(text, size, format, width, precision, draw_integer(test));
  } else if (kind == 4) {
    add_one_of(test, format, "d>|i>|u>|o>|x>|hd>|hu>|hhd>|hhx>|b>");
    count = snprintf(text, size, format, width, precision, (int)draw_integer(test));
  } else {
    strcat(format, "s>");
    count = snprintf(text, size, format, width, precision, below(test, 4) ? "some words" : NULL);
  }
  printf("%u %s %d %d: %d %s\n", test->number, format, width, precision, count, text);
}

static void format_several_values(test_case *test) {
  char text[200];
  char format[80] = "";
  add_one_of(test, format, "%c %.3f %d%% %s %4$.1s|%4$s %2$*3$e %1$c %2$g|%-3c%g%+d%8s|%c%e%i%ls");
  const int is_wide = strstr(format, "%ls") != NULL;
  const int letter = 'a' + below(test, 26);
  const double value = below(test, 99999) / 7.0;
  /* The first format mixes two styles, as glibc allows. */
  const int count = sprintf(text, format, letter, value, below(test, 30),
                            is_wide ? (const void *)L"wide" : "text");
  short before = 0;
  char *copy = NULL;
  const int copied = asprintf(&copy, "%s%hn!", text, &before);
  printf("%u %s: %d %d %d %s\n", test->number, format, count, copied, before, copy);
  free(copy);
}

/* Writes the exact half-way point above a float or a double, or a number just beside it. */
static void write_tie(test_case *test, char *text) {
  if (below(test, 2) == 0) {
    const uint64_t bits =
        (uint64_t)(880 + below(test, 270)) << 52 | draw(test) >> 41 << 29 | 1 << 28;
    double tie = 0;
    memcpy(&tie, &bits, sizeof tie);
    sprintf(text, "%.200f", tie);
  } else {
    sprintf(text, "%" PRIu64 ".5", draw(test) >> 12 | (uint64_t)1 << 52);
  }
  add_letters(test, text, "0", below(test, 900));
  add_one_of(test, text, "|1");
}

static void convert_float(test_case *test) {
  char text[1300] = "";
  const int kind = below(test, 6);
  if (kind == 0) {
    write_tie(test, text);
  } else if (kind == 1) {
    add_one_of(test, text,
               "inf|-INFinity|infinit|nan|-NaN()|nan(|nan(a_b)x|in|n|.|-.e1|+-1|1e|1e+|0x|0x.p1|"
               "0x1p|1..2||- 1|0e99999999999999999999|1e-99999999999999999999");
  } else {
    const int is_hexadecimal = kind == 2 || kind == 3;
    const char *digits = kind == 2 ? "0123456789abcDEF" : kind == 3 ? "0008f" : "0123456789";
    add_one_of(test, text, "||-|+| \t-");
    add_one_of(test, text, is_hexadecimal ? "0x|0X" : "");
    add_letters(test, text, digits, below(test, 20));
    add_one_of(test, text, ".|.|");
    add_letters(test, text, digits, below(test, 20));
    add_one_of(test, text, is_hexadecimal ? "|p|P-|p+9|p-10|p-11|p-1|p10" : "|e|E-|e+2|e-3|e3");
    add_letters(test, text, "0123456789", 1 + below(test, 2));
  }
  char *end = NULL;
  errno = 0;
  const double as_double = strtod(text, &end);
  const int error = errno;
  errno = 0;
  const float as_float = strtof(text, NULL);
  uint32_t float_bits = 0;
  memcpy(&float_bits, &as_float, sizeof float_bits);
  printf("%u '%.60s' %a %d %td %x %d %d\n", test->number, text, as_double, error, end - text,
         float_bits, errno, bits_of(atof(text)) == bits_of(as_double));
}

static void convert_integer(test_case *test) {
  char text[80] = "";
  add_one_of(test, text, "|||-|+|\n -|--");
  add_one_of(test, text, "|||0|0x|0X|922337203685477580|1844674407370955161");
  add_letters(test, text, below(test, 2) ? "0123456789" : "0178afzZ",
              below(test, 2) ? below(test, 3) : below(test, 24));
  static const int bases[] = {0, 0, 10, 10, 16, 8, 2, 36};
  const int base = bases[below(test, 8)];
  char *signed_end = NULL;
  char *unsigned_end = NULL;
  errno = 0;
  const long long as_signed = strtoll(text, &signed_end, base);
  const int error = errno;
  errno = 0;
  const uintmax_t as_unsigned = strtoumax(text, &unsigned_end, base);
  const int unsigned_error = errno;
  const ldiv_t parts = ldiv(atol(text), 7);
  printf("%u %d: %lld %s %td %" PRIxMAX " %d %td %ld %ld %d\n", test->number, base, as_signed,
         strerror(error), signed_end - text, as_unsigned, unsigned_error, unsigned_end - text,
         parts.quot, parts.rem, abs(atoi(text) / 2));
}

static int sign(int order) { return (order > 0) - (order < 0); }
static long place(const char *text, const void *found) {
  return found ? (const char *)found - text : -1;
}

static void use_strings(test_case *test) {
  /* The bytes after the terminators stay uninitialised, so --check sees a read past them. */
  char text[64];
  char other[8];
  *text = *other = 0;
  add_letters(test, text, "abAB,\xe9", below(test, 20));
  add_letters(test, other, "abAB,\xe9", below(test, 4));
  const size_t size = strlen(text);
  const size_t limit = below(test, 6);
  const int ch = below(test, 8) ? *other : 'z';
  printf("%u %d %d %d %d %d %ld %ld %ld %ld %ld %ld %zu %zu %zu", test->number,
         sign(strcmp(text, other)), sign(strncmp(text, other, limit)),
         sign(strcasecmp(text, other)), sign(strncasecmp(text, other, limit)),
         sign(memcmp(text, other, strnlen(other, size))), place(text, strchr(text, ch)),
         place(text, strrchr(text, ch)), place(text, memchr(text, ch, size)),
         place(text, memrchr(text, ch, size)), place(text, strstr(text, other)),
         place(text, strpbrk(text, other)), strspn(text, other), strcspn(text, other),
         strxfrm(NULL, text, 0));
  char *const copy = strndup(text, limit);
  memmove(text + 1, text, size + 1);
  *stpncpy(stpcpy(text + size, copy), other, limit) = 0;
  free(copy);
  for (const char *word = strtok(text, ",B"); word != NULL; word = strtok(NULL, ",B")) {
    printf(" [%s]", word);
  }
  const int byte = (int)(test->number / 8 % 257) - 1;
  printf(" %d%d%d%d%d%d%d%d%d%d%d%d %d %d\n", !isalnum(byte), !isalpha(byte), !isblank(byte),
         !iscntrl(byte), !isdigit(byte), !isgraph(byte), !islower(byte), !isprint(byte),
         !ispunct(byte), !isspace(byte), !isupper(byte), !isxdigit(byte), tolower(byte),
         toupper(byte));
}

static int compare_keys(const void *left, const void *right) { return memcmp(left, right, 3); }

static void sort_and_search(test_case *test) {
  char items[301];
  const int count = below(test, 100);
  *items = 0;
  add_letters(test, items, "abcd", count * 3);
  qsort(items, count, 3, compare_keys);
  printf("%u %s %d\n", test->number, items, bsearch("bad", items, count, 3, compare_keys) != NULL);
}

static void scan_fields(test_case *test) {
  char text[80] = "";
  char format[80] = "";
  add_one_of(test, text, "12|-7|  +345678|0x1F|017|x|");
  add_one_of(test, format, "%d|%i|%3u|%x|%o|%2d|%*d%n|%%%d");
  add_one_of(test, text, " |,| , ");
  add_one_of(test, format, "| |,| ,");
  add_one_of(test, text, "1.5|-2e3|0x1.8p1|inf|.25e-1|q|");
  add_one_of(test, format, "%lf|%lg|%le");
  add_one_of(test, text, " word rest| a-z]9|;|");
  add_one_of(test, format, "%s|%3s|%[^;]| %[]a-w-]|%2c| %c|;%s");
  strcat(format, "%hhn");
  int integer = -1;
  double value = -1;
  char word[40] = "????";
  signed char count = -1;
  const int stored = sscanf(text, format, &integer, &value, word, &count);
  printf("%u '%s' '%s': %d %d %g %s %d\n", test->number, text, format, stored, integer, value, word,
         count);
}

/* NOLINTEND(bugprone-unchecked-string-to-number-conversion,bugprone-not-null-terminated-result) */

static void run_case(unsigned seed, unsigned number) {
  test_case test = {number, (uint64_t)seed << 32 | number};
  switch (number % 8) {
  case 0:
  case 1:
    return format_one_value(&test);
  case 2:
  case 3:
    return convert_float(&test);
  case 4:
    return convert_integer(&test);
  case 5:
    return use_strings(&test);
  case 6:
    return scan_fields(&test);
  default:
    return number % 16 == 7 ? sort_and_search(&test) : format_several_values(&test);
  }
}

#ifdef __NVPTX__
#include <ptxrt/ptxrt.h>

PTXRT_KERNEL void cases(unsigned seed) {
  run_case(seed, ptxrt_block_idx_x() * ptxrt_block_dim_x() + ptxrt_thread_idx_x());
}
#else
/* Takes the seed and the number of cases. */
int main(int count, char **words) {
  for (unsigned number = 0; count == 3 && number < strtoul(words[2], NULL, 10); ++number) {
    run_case(strtoul(words[1], NULL, 10), number);
  }
}
#endif
