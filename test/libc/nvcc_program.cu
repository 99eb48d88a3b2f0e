// In a whole program, nvcc sees the host's headers as they are for optimised code.
// REQUIRES: nvcc
// RUN: %run %s --compiler nvcc -- --expt-relaxed-constexpr | grep -x '2 2 3 1 65 42'
#include <string_view>
#include <vector>

// libstdc++'s copies must not find this.
namespace own {
struct item {
  int number;
};
void *memmove(void *, const void *, size_t);
} // namespace own

__global__ void search(char letter, int number) {
  const char text[] = {'h', 'e', letter, letter, 'o', 0};
  printf("%zu %td %td %td %d %d\n", std::string_view(text).find('l'), strchr(text, 'l') - text,
         strrchr(text, 'l') - text, strstr(text, "el") - text, toupper(letter - 11), number);
}

int main() {
  std::vector<own::item> items = {{42}};
  std::vector<own::item> copy;
  copy = items;
  search<<<1, 1>>>('l', copy[0].number + items[0].number - 42);
  return cudaDeviceSynchronize();
}
