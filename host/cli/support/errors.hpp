// How the program fails: the error that it throws for bad input, and its exit codes.
#pragma once

#include "toolchain/support/error.hpp"

namespace ptxrt::cli {

using namespace toolchain;
using toolchain::error;

enum exit_code : uint8_t {
  success = 0,
  kernel_failed = 1,
  bad_input = 2,
  timed_out = 124,
  signalled = 128,  ///< Plus the signal's number.
  broken_pipe = 141 ///< The reader of stdout has gone. A shell shows this for SIGPIPE.
};

} // namespace ptxrt::cli
