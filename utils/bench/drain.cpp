// drain_bench PTX CPU_DRIVER_DIR BLOCKS, for printf_speed.py. It records what the kernels of
// printf_kernels.cu write to a ring, and times the loader's reader and printer over that, beside
// snprintf on the same values. Each line of its output is a kernel, a measure, and the nanoseconds
// of this thread's CPU time for each line.
#include "loader/driver/device_choice.hpp"
#include "loader/module.hpp"
#include "loader/printf/ring_reader.hpp"
#include "loader/state_variable.hpp"
#include "loader/support/error.hpp"
#include "printf_lines.hpp"

#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <ptxrt/detail/abi/state.hpp>
#include <ptxrt/host/options.hpp>
#include <sstream>

namespace ptxrt::loader {
namespace {

constexpr uint32_t block_size = 256;
constexpr int max_blocks = 1 << 14;
constexpr int rounds = 9;

struct recording {
  uint32_t capacity;
  std::vector<std::byte> memory;
  std::vector<call_site> sites; ///< Numbered from 1.
};

/// Runs a kernel with a ring that nothing reads, and which must therefore hold all its records.
recording record_kernel(const context &owner, const module &loaded, const std::string &name,
                        uint32_t blocks, uint32_t idle_mask) {
  const uint32_t bytes_per_warp = idle_mask == 0 ? 1024 : 128;
  const uint32_t capacity = std::bit_ceil(blocks * block_size / 32 * bytes_per_warp);
  const ring_reader reader(capacity);
  const owned<void *> pinned = pin(owner, reader.memory(), "the ring");
  const buffer counters(owner, sizeof(abi::ring_counters), "the ring");
  counters.span().write(std::as_bytes(std::span(&abi::initial_counters, 1)));
  cu::address base = 0;
  owner.api().check(owner.api().cuMemHostGetDevicePointer_v2(&base, pinned.get(), 0), "map");
  abi::module_state state = {.version = abi::version, .ring = reader.view_from(base)};
  state.ring.counters = counters.span().pointer<abi::ring_counters>();
  state_variable variable(loaded.find_variable(abi::state_symbol), loaded.code().name());
  variable.number_sites(1, std::vector<bool>(variable.sites().size()), false);
  variable.write(state);

  for (const ptx::function *signature : loaded.code().outline().kernels()) {
    if (signature->name == name) {
      void *argument = &idle_mask;
      loaded.find_kernel(*signature, name).launch({blocks, block_size}, {&argument, 1}, nullptr);
    }
  }
  owner.api().check(owner.api().cuCtxSynchronize(), "run kernel '{}'", name);
  return {capacity,
          {reader.memory().data(), reader.memory().data() + reader.memory().size()},
          variable.sites()};
}

double nanoseconds_of(const std::function<void()> &work) {
  const auto now = [] {
    timespec time = {};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

double time_drain(const recording &recorded, const sink &out, const line_options &settings = {}) {
  ring_reader reader(recorded.capacity);
  std::memcpy(reader.memory().data(), recorded.memory.data(), recorded.memory.size());
  record_printer printer({out, [](std::string_view) {}}, settings);
  printer.sites().add(recorded.sites);
  return nanoseconds_of([&] {
    reader.read_committed(printer);
    printer.deliver_all();
  });
}

struct thread_values {
  int block;
  int thread;
  double x;
  const char *state;
};

double time_snprintf(const std::string &name, const std::vector<thread_values> &threads,
                     const sink &out) {
  // The compiler would otherwise turn a call with no arguments into a copy.
  static auto *volatile const opaque_snprintf = std::snprintf;
  constexpr size_t longest_line = 256;
  format::text_buffer text(out);
  const auto time = [&](auto print) {
    return nanoseconds_of([&] {
      for (const thread_values &each : threads) {
        char *const at = text.room_for(longest_line);
        text.keep_up_to(at + print(at, each));
        text.flush_if_full();
      }
      text.flush();
    });
  };
  if (name == "numbers") {
    return time([](char *at, const thread_values &each) {
      return opaque_snprintf(at, longest_line, lines::numbers, each.block, each.thread, each.x);
    });
  }
  if (name == "string") {
    return time([](char *at, const thread_values &each) {
      return opaque_snprintf(at, longest_line, lines::string, each.thread, each.state);
    });
  }
  return time([](char *at, const thread_values &) {
    return opaque_snprintf(at, longest_line, lines::constant);
  });
}

/// Blocks run in any order, so outputs are sorted before they are compared.
std::vector<std::string> sorted_lines(const std::function<void(const sink &)> &print) {
  std::stringstream text;
  print([&](std::string_view piece) { text << piece; });
  std::vector<std::string> found;
  for (std::string line; std::getline(text, line);) {
    found.push_back(line);
  }
  std::ranges::sort(found);
  return found;
}

void measure(const context &owner, const module &loaded, const std::string &name, uint32_t blocks,
             uint32_t idle_mask) {
  const recording recorded = record_kernel(owner, loaded, name, blocks, idle_mask);
  std::vector<thread_values> threads;
  for (uint32_t number = 0; number < blocks * block_size; number += idle_mask + 1) {
    threads.push_back({static_cast<int>(number / block_size), static_cast<int>(number % block_size),
                       lines::value_of(number), lines::state_of(number)});
  }
  if (sorted_lines([&](const sink &out) { time_drain(recorded, out); }) !=
      sorted_lines([&](const sink &out) { time_snprintf(name, threads, out); })) {
    throw error("the text of kernel '{}' differs from snprintf's", name);
  }

  // The measurements are interleaved, so that noise affects all alike.
  const sink discard = [](std::string_view) {};
  const std::string lanes = idle_mask == 0 ? "" : "one lane, ";
  std::map<std::string, std::vector<double>> times;
  for (int round = 0; round < rounds; ++round) {
    times[lanes + "drain"].push_back(time_drain(recorded, discard));
    times[lanes + "snprintf"].push_back(time_snprintf(name, threads, discard));
    if (idle_mask == 0 && round < 3) {
      const std::shared_ptr<std::FILE> file(std::tmpfile(), std::fclose);
      times["to a file"].push_back(time_drain(recorded, to_file(file.get())));
      times["--prefix"].push_back(time_drain(recorded, discard, {.prefix = true}));
      times["--sort"].push_back(time_drain(recorded, discard, {.sort = true}));
      times["--collapse"].push_back(time_drain(recorded, discard, {.collapse = true}));
      times["--json"].push_back(time_drain(recorded, discard, {.json = true}));
      times["--where"].push_back(time_drain(recorded, discard, {.where = true}));
      times["--tail 100"].push_back(time_drain(recorded, discard, {.tail = 100}));
    }
  }
  for (auto &[what, each] : times) {
    std::ranges::sort(each);
    fmt::print("{}\t{}\t{}\n", name, what,
               each[each.size() / 2] / static_cast<double>(threads.size()));
  }
}

void run(std::span<char *> arguments) {
  const int blocks = arguments.size() == 4 ? std::stoi(arguments[3]) : 0;
  if (blocks < 1 || blocks > max_blocks) {
    throw error("it takes PTX, the CPU driver's folder, and from 1 to {} blocks", max_blocks);
  }
  const char *const device_name = std::getenv("PTXRT_DEVICE");
  const context owner(
      choose_device(device_name ? device_name : "auto", arguments[2], "PTXRT_DEVICE").chosen);
  const auto current = owner.enter();
  std::stringstream ptx;
  ptx << std::ifstream(arguments[1]).rdbuf();
  const module loaded(owner, {arguments[1], ptx.str()});
  for (const char *name : {"numbers", "string", "constant"}) {
    measure(owner, loaded, name, blocks, 0);
    measure(owner, loaded, name, blocks * 8, 31);
  }
}

} // namespace
} // namespace ptxrt::loader

int main(int count, char **arguments) {
  try {
    ptxrt::loader::run({arguments, static_cast<size_t>(count)});
  } catch (const std::exception &problem) {
    std::fprintf(stderr, "drain_bench: %s\n", problem.what());
    return 1;
  }
}
