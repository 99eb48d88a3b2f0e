// The CU_JIT_* options of a load or a link. Most tune a GPU's code, and are only validated.
#pragma once

#include "cpu/driver/client_api.hpp"
#include "cpu/exec/failure.hpp"

#include <chrono>
#include <functional>
#include <vector>

namespace ptxrt::cpu {

class jit_options {
public:
  enum class use : uint8_t { load, link, link_input };

  /// Keeps `values`, to write the logs and the time there. Throws if an option is not valid.
  jit_options(use purpose, unsigned count, const cu::jit_option *keys, void **values);

  /// Runs a step of the work, and adds its time and the detail of its failure to the outputs.
  void run(const std::function<void()> &step);

private:
  struct log {
    char *buffer = nullptr;
    void **size = nullptr; ///< The capacity on input, and the bytes used on output.
    size_t capacity = 0;

    void write(std::string_view text) const;
  };

  void **find(unsigned key) const;
  log find_log(unsigned buffer_key, unsigned size_key) const;
  void check(use purpose) const;
  void write_outputs() const;

  std::vector<cu::jit_option> keys_;
  void **values_;
  log info_log_;
  log error_log_;
  std::string errors_;
  std::chrono::duration<float, std::milli> time_ = {};
};

} // namespace ptxrt::cpu
