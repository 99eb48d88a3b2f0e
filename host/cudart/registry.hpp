// The device code that a program has registered, and the host addresses by which it names kernels
// and variables. Registering happens before `main`, or in `dlopen`, and touches no driver.
#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ptxrt::cudart {

class context_state;

struct managed_variable {
  void **pointer; ///< Host code reaches the variable through this.
  const char *name;
};

/// The fat binary of one translation unit, or of all that `-rdc` has linked.
struct image {
  const void *wrapper;
  std::vector<managed_variable> managed;
  /// The context whose module holds the managed variables for all, once one has loaded the image.
  const context_state *managed_home = nullptr;
  /// Guards the managed variables' pointers and their home.
  std::mutex managed_mutex;
};

enum class symbol_kind : unsigned char { kernel, variable };

struct symbol {
  image *owner;
  const char *name; ///< In the PTX.
  symbol_kind kind;
};

/// Any thread may call any function.
class registry {
public:
  static registry &get();

  image &add_image(const void *wrapper);
  void add_symbol(const void *host_address, const symbol &item);
  void add_managed(image &owner, const managed_variable &variable);
  void remove(const image &owner);

  std::optional<symbol> find(const void *host_address, symbol_kind kind) const;
  /// The managed variable that lies at this address.
  std::optional<symbol> find_managed(const void *address);
  /// The images whose managed variables have had an address, which host code may use at any time.
  std::vector<image *> with_managed_in_use();

private:
  mutable std::mutex mutex_;
  std::list<image> images_;
  /// Each unit that instantiates a template registers it under the same address. The first serves.
  std::unordered_map<const void *, std::vector<symbol>> symbols_;
};

} // namespace ptxrt::cudart
