// Entry points for contexts, and for each thread's stack of them.
#include "cpu/abi/limits.hpp"
#include "cpu/driver/entries/entry.hpp"

#include <bit>

using namespace ptxrt::cpu;

namespace {

void check_flags(unsigned flags) {
  require((flags & ~cu::context_flags) == 0 &&
          std::popcount(flags & cu::context_scheduling_flags) <= 1);
}

/// The limits that are hints about the L2 cache, which a driver may ignore. Throws for the rest.
size_t cache_hint(cu::limit which) {
  const auto number = static_cast<unsigned>(which);
  require(number < cu::limit_end);
  require(number == cu::fetch_granularity_limit || number == cu::persisting_cache_limit,
          cu::result::unsupported_limit);
  return number == cu::fetch_granularity_limit ? 64 : 0;
}

} // namespace

cu::result cuDevicePrimaryCtxRetain(cu::context *handle, int device) {
  return entry([&] {
    require(handle != nullptr);
    *handle = platform::get().retain_primary(device);
  });
}

cu::result cuDevicePrimaryCtxRelease_v2(int device) {
  return entry([&] { platform::get().release_primary(device); });
}

cu::result cuDevicePrimaryCtxReset_v2(int device) {
  return entry([&] { platform::get().reset_primary(device); });
}

cu::result cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
  return entry([&] {
    const std::pair<unsigned, bool> state = platform::get().primary_state(device);
    out(flags) = state.first;
    out(is_active) = state.second ? 1 : 0;
  });
}

cu::result cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return entry([&] {
    check_flags(flags);
    platform::get().set_primary_flags(device, flags);
  });
}

cu::result cuCtxCreate_v4(cu::context *handle, cu::context_parameters *parameters, unsigned flags,
                          int device) {
  return entry([&] {
    require(handle != nullptr);
    check_flags(flags);
    require(parameters == nullptr ||
                (parameters->affinity_count == 0 && parameters->graphics == nullptr),
            cu::result::not_supported);
    *handle = platform::get().create(device, flags);
    calling_thread::get().push(*handle);
  });
}

cu::result cuCtxCreate_v3(cu::context *handle, cu::affinity *affinities, int count, unsigned flags,
                          int device) {
  cu::context_parameters parameters = {affinities, count, nullptr};
  return cuCtxCreate_v4(handle, &parameters, flags, device);
}

cu::result cuCtxCreate_v2(cu::context *handle, unsigned flags, int device) {
  return cuCtxCreate_v4(handle, nullptr, flags, device);
}

cu::result cuCtxDestroy_v2(cu::context handle) {
  return entry([&] {
    require(handle != nullptr);
    platform::get().destroy(handle);
    if (calling_thread::get().current() == handle) {
      calling_thread::get().pop();
    }
  });
}

cu::result cuCtxGetCurrent(cu::context *handle) {
  return entry([&] { out(handle) = calling_thread::get().current(); });
}

cu::result cuCtxSetCurrent(cu::context handle) {
  return entry([&] {
    require(handle == nullptr || platform::get().can_be_current(handle),
            cu::result::invalid_context);
    calling_thread &thread = calling_thread::get();
    if (thread.current() != nullptr) {
      thread.pop();
    }
    if (handle != nullptr) {
      thread.push(handle);
    }
  });
}

cu::result cuCtxPushCurrent_v2(cu::context handle) {
  return entry([&] {
    require(handle != nullptr);
    require(platform::get().can_be_current(handle), cu::result::invalid_context);
    calling_thread::get().push(handle);
  });
}

cu::result cuCtxPopCurrent_v2(cu::context *handle) {
  return entry([&] { set_optional(handle, calling_thread::get().pop()); });
}

cu::result cuCtxGetDevice_v2(int *device, cu::context handle) {
  return entry([&] { out(device) = find_context(handle)->device; });
}

cu::result cuCtxGetDevice(int *device) { return cuCtxGetDevice_v2(device, nullptr); }

cu::result cuCtxGetFlags(unsigned *flags) {
  return entry([&] { out(flags) = find_context(nullptr)->flags; });
}

cu::result cuCtxGetApiVersion(cu::context handle, unsigned *version) {
  return entry([&] {
    find_context(handle);
    out(version) = 3020;
  });
}

cu::result cuCtxGetLimit(size_t *bytes, cu::limit which) {
  return entry([&](context &current) {
    if (which == cu::limit::printf_buffer) {
      out(bytes) = current.runtime.printf_limit();
    } else if (which == cu::limit::malloc_heap) {
      out(bytes) = current.runtime.heap_limit();
    } else {
      out(bytes) = which == cu::limit::stack ? current.stack_limit() : cache_hint(which);
    }
  });
}

cu::result cuCtxSetLimit(cu::limit which, size_t bytes) {
  return entry([&](context &current) {
    current.synchronize();
    if (which == cu::limit::printf_buffer) {
      current.runtime.set_printf_limit(bytes);
    } else if (which == cu::limit::malloc_heap) {
      current.runtime.set_heap_limit(bytes);
    } else if (which == cu::limit::stack) {
      require(bytes <= limits::local);
      require(current.resize_stacks(bytes), cu::result::out_of_memory);
    } else {
      cache_hint(which);
      require(static_cast<unsigned>(which) != cu::fetch_granularity_limit || bytes <= 128);
    }
  });
}

/// The device has no cache to configure, so it reports no preference.
cu::result cuCtxGetCacheConfig(cu::cache_preference *preference) {
  return entry([&](context &) { out(preference) = {}; });
}

cu::result cuCtxSetCacheConfig(cu::cache_preference preference) {
  return entry(
      [&](context &) { require(static_cast<unsigned>(preference) <= cu::last_cache_preference); });
}

cu::result cuCtxSynchronize_v2(cu::context handle) {
  return entry([&] { find_context(handle)->synchronize(); });
}

cu::result cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

cu::result cuCtxSetFlags(unsigned flags) {
  return entry([&](context &current) {
    check_flags(flags);
    platform::get().set_flags(current, flags);
  });
}

cu::result cuCtxGetId(cu::context handle, unsigned long long *id) {
  return entry([&] { out(id) = find_context(handle)->id; });
}

/// As on an H100, the banks have one size, whichever is asked for.
cu::result cuCtxGetSharedMemConfig(cu::bank_size *size) {
  return entry([&](context &) { out(size) = cu::bank_size{cu::four_byte_banks}; });
}

cu::result cuCtxSetSharedMemConfig(cu::bank_size size) {
  return entry([&](context &) { require(size <= cu::bank_size{cu::last_bank_size}); });
}

/// No line ever persists.
cu::result cuCtxResetPersistingL2Cache() {
  return entry([](context &) {});
}

cu::result cuCtxEnablePeerAccess(cu::context peer, unsigned flags) {
  return entry([&](context &) {
    require(flags == 0);
    require(platform::get().find(peer) != nullptr, cu::result::invalid_context);
    throw failure{cu::result{cu::peer_access_unsupported}};
  });
}

cu::result cuCtxDisablePeerAccess(cu::context peer) {
  return entry([&](context &) {
    require(platform::get().find(peer) != nullptr, cu::result::invalid_context);
    throw failure{cu::result{cu::peer_access_not_enabled}};
  });
}

/// Without cuCtxAttach, a context has one user.
cu::result cuCtxDetach(cu::context handle) {
  const cu::result status = entry([&] {
    require(handle != nullptr && handle == calling_thread::get().current(),
            cu::result::invalid_context);
  });
  return status == cu::result::success ? cuCtxDestroy_v2(handle) : status;
}

// These first revisions have the parameters of the second, and clients with their own copy of
// cuda.h still call them.
cu::result cuCtxDestroy(cu::context handle) { return cuCtxDestroy_v2(handle); }
cu::result cuCtxPushCurrent(cu::context handle) { return cuCtxPushCurrent_v2(handle); }
cu::result cuCtxPopCurrent(cu::context *handle) { return cuCtxPopCurrent_v2(handle); }
cu::result cuDevicePrimaryCtxRelease(int device) { return cuDevicePrimaryCtxRelease_v2(device); }
cu::result cuDevicePrimaryCtxReset(int device) { return cuDevicePrimaryCtxReset_v2(device); }
cu::result cuDevicePrimaryCtxSetFlags(int device, unsigned flags) {
  return cuDevicePrimaryCtxSetFlags_v2(device, flags);
}
