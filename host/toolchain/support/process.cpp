#include "toolchain/support/process.hpp"

#include "toolchain/support/error.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/args.hpp>
#include <boost/process/async.hpp>
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <deque>
#include <fcntl.h>
#include <future>

namespace ptxrt::toolchain {

namespace bp = boost::process;

namespace {

/// A child process. Its input and output flow while `pipes.run()` runs.
class running_process {
public:
  running_process(const process_call &call, boost::asio::io_context &pipes) : in_(pipes) {
    // A later child that inherited this end would keep this child from seeing end of file.
    fcntl(in_.native_sink(), F_SETFD, FD_CLOEXEC);
    try {
      child_ = bp::child(bp::exe = call.program.string(), bp::args = call.arguments,
                         (bp::std_in < in_), (bp::std_out > out_), (bp::std_err > err_), pipes);
    } catch (const bp::process_error &problem) {
      throw error("cannot run {}: {}", call.program.string(), problem.code().message());
    }
    boost::asio::async_write(in_, boost::asio::buffer(call.input.data(), call.input.size()),
                             [this](const boost::system::error_code &, size_t) { in_.close(); });
  }

  process_result finish() {
    child_.wait();
    return {child_.exit_code() == 0, out_.get(), err_.get()};
  }

private:
  bp::async_pipe in_;
  std::future<std::string> out_;
  std::future<std::string> err_;
  bp::child child_;
};

} // namespace

std::vector<process_result> run_processes(const std::vector<process_call> &calls) {
  boost::asio::io_context pipes;
  std::deque<running_process> children;
  for (const process_call &call : calls) {
    children.emplace_back(call, pipes);
  }
  pipes.run();
  std::vector<process_result> results;
  results.reserve(children.size());
  for (running_process &child : children) {
    results.push_back(child.finish());
  }
  return results;
}

std::filesystem::path find_on_path(const std::string &name) {
  return bp::search_path(name).string();
}

} // namespace ptxrt::toolchain
