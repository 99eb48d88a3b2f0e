/* <ctype.h> in the C locale. A few comparisons cost a GPU less than a table in memory. */
#include <ctype.h>

static int is_within(int ch, unsigned first, unsigned last) {
  return (unsigned)ch - first <= last - first;
}

int isascii(int ch) { return is_within(ch, 0, 127); }
int isblank(int ch) { return ch == ' ' || ch == '\t'; }
int iscntrl(int ch) { return is_within(ch, 0, 31) || ch == 127; }
int isdigit(int ch) { return is_within(ch, '0', '9'); }
int isgraph(int ch) { return is_within(ch, '!', '~'); }
int islower(int ch) { return is_within(ch, 'a', 'z'); }
int isprint(int ch) { return is_within(ch, ' ', '~'); }
int isspace(int ch) { return ch == ' ' || is_within(ch, '\t', '\r'); }
int isupper(int ch) { return is_within(ch, 'A', 'Z'); }
int isalpha(int ch) { return islower(ch | 32); }
int isalnum(int ch) { return isalpha(ch) || isdigit(ch); }
int ispunct(int ch) { return isgraph(ch) && !isalnum(ch); }
int isxdigit(int ch) { return isdigit(ch) || is_within(ch | 32, 'a', 'f'); }

int toascii(int ch) { return ch & 127; }
int tolower(int ch) { return isupper(ch) ? ch | 32 : ch; }
int toupper(int ch) { return islower(ch) ? ch & ~32 : ch; }
