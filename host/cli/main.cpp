// The ptxrt program. It runs a command, and turns any exception into a message and an exit code.
#include "cli/command_line.hpp"
#include "cli/support/errors.hpp"
#include "cli/support/output_file.hpp"
#include "cli/support/signals.hpp"
#include "cli/support/standard_streams.hpp"

#include <cstdio>

int main(int argc, char **argv) {
  using namespace ptxrt::cli;
  handle_signals();
  int code = bad_input;
  try {
    open_standard_streams();
    const int result = dispatch({argv, static_cast<size_t>(argc)});
    check_output();
    return result;
  } catch (const pipe_closed &) {
    return broken_pipe;
  } catch (const ptxrt::kernel_failure &failure) {
    std::fflush(stdout);
    report_lost_output();
    report_failure(failure.what());
    const auto *const exited = dynamic_cast<const ptxrt::kernel_exit *>(&failure);
    code = exited != nullptr ? exited->code : kernel_failed;
  } catch (const std::bad_alloc &) {
    report_failure("the host is out of memory");
  } catch (const std::exception &problem) {
    report_failure(problem.what());
  }
  report_stale_files();
  return code;
}
