// The memory orders, scopes and state spaces that a fence or an atomic takes.
#pragma once

#include <ptxrt/ptxrt.h>

namespace ptxrt {

/// As `std::memory_order`.
enum class order : uint8_t {
  relaxed = PTXRT_ORDER_RELAXED,
  acquire = PTXRT_ORDER_ACQUIRE,
  release = PTXRT_ORDER_RELEASE,
  acq_rel = PTXRT_ORDER_ACQ_REL,
  seq_cst = PTXRT_ORDER_SEQ_CST,
};

/// The threads for which an operation is atomic and ordered. `system` adds the host and other GPUs.
enum class scope : uint8_t {
  system = PTXRT_SCOPE_SYSTEM,
  device = PTXRT_SCOPE_DEVICE,
  block = PTXRT_SCOPE_BLOCK,
};

/// Where an atomic's object lies. Naming it saves a test where `ptxas` cannot trace the pointer.
enum class space : uint8_t { generic, global, shared };

} // namespace ptxrt
