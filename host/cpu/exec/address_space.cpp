#include "cpu/exec/address_space.hpp"

#include "cpu/abi/limits.hpp"
#include "ptx/declaration.hpp"

#include <bitset>
#include <cstring>
#include <fmt/core.h>
#include <unistd.h>
#include <vector>

namespace ptxrt::cpu {
namespace {

constexpr uint64_t region_size = uint64_t{1} << region_shift;
constexpr uint64_t window_end = 2 * global_window;
constexpr size_t poison_file_size = size_t{4} << 20;
/// A driver promises 256. No more is given, so that a kernel cannot come to rely on more.
constexpr size_t driver_alignment = 256;
constexpr size_t max_freed_remembered = 1024;

int poison_file() {
  static const int file = [] {
    const int created = memfd_create("ptxrt-poison", MFD_CLOEXEC);
    const std::vector<uint8_t> bytes(poison_file_size, poison);
    require(write(created, bytes.data(), bytes.size()) == std::ssize(bytes),
            cu::result::out_of_memory);
    return created;
  }();
  return file;
}

/// Large allocations are copy-on-write views of one file of poison, and cost nothing until touched.
void poison_pages(std::byte *pages, size_t size) {
  if (size < poison_file_size) {
    std::memset(pages, poison, size);
    return;
  }
  for (size_t offset = 0; offset < size; offset += poison_file_size) {
    require(mmap(pages + offset, std::min(poison_file_size, size - offset), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, poison_file(), 0) != MAP_FAILED,
            cu::result::out_of_memory);
  }
}

std::shared_ptr<void> poisoned_memory(size_t size) {
  if (size < poison_file_size) {
    constexpr std::align_val_t alignment{driver_alignment};
    return {std::memset(operator new(size, alignment), poison, size),
            [](void *bytes) { operator delete(bytes, alignment); }};
  }
  const auto memory = std::make_shared<mapping>(size);
  poison_pages(memory->data(), size);
  return {memory, memory->data()};
}

/// Hands out the regions of the global window to all contexts, so that an address from one context
/// is a bad address in the others.
class region_pool {
public:
  /// Returns the address, `offset` bytes into its first region.
  uint64_t take(size_t offset, size_t size) {
    const std::scoped_lock lock(mutex_);
    const size_t wanted = (offset + size) / region_size + 1;
    for (size_t free_run = 0, tried = 0; free_run < wanted; ++next_, ++tried) {
      require(tried < 2 * is_taken_.size(), cu::result::out_of_memory);
      if (next_ == is_taken_.size()) {
        next_ = free_run = 0;
      }
      free_run = is_taken_[next_] ? 0 : free_run + 1;
    }
    const uint64_t start = global_window + (next_ - wanted) * region_size + offset;
    mark(start, size, true);
    return start;
  }

  void give_back(uint64_t start, size_t size) {
    const std::scoped_lock lock(mutex_);
    mark(start, size, false);
  }

private:
  void mark(uint64_t start, size_t size, bool is_taken) {
    const uint64_t offset = start - global_window;
    for (size_t index = offset / region_size; index <= (offset + size) / region_size; ++index) {
      is_taken_[index] = is_taken;
    }
  }

  std::mutex mutex_;
  std::bitset<(window_end - global_window) / region_size> is_taken_;
  size_t next_ = 0;
};

constinit region_pool all_regions;

/// Host memory that has whole regions to itself, clear of the state spaces' windows.
std::shared_ptr<void> host_regions(size_t size) {
  const size_t span = ptx::align_up(size + 1, region_size);
  for (std::vector<std::shared_ptr<mapping>> rejected;;) {
    const auto memory = std::make_shared<mapping>(span + region_size);
    const uint64_t start = ptx::align_up(reinterpret_cast<uintptr_t>(memory->data()), region_size);
    if (start + span <= shared_window || start > parameter_window + UINT32_MAX) {
      return {memory, reinterpret_cast<void *>(start)};
    }
    rejected.push_back(memory);
  }
}

allocation at_host_address(allocation_kind kind, size_t size) {
  const std::shared_ptr<void> storage = host_regions(size);
  auto *host = static_cast<std::byte *>(storage.get());
  poison_pages(host, size);
  return {kind, size, host, storage, reinterpret_cast<uintptr_t>(host)};
}

/// Whoever adds or removes portable memory holds this lock, and takes an address space's after it.
struct space_list {
  std::mutex mutex;
  std::vector<address_space *> spaces;
  std::map<uint64_t, allocation> portable; ///< As a borrower sees it.
};

/// Never destroyed: a program may exit while a kernel runs.
space_list &all_spaces() {
  static auto *const only = new space_list;
  return *only;
}

size_t physical_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

} // namespace

uint64_t unused_allocation_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

address_space::address_space(std::atomic<size_t> &device_bytes, context_observer *observer)
    : device_bytes_(device_bytes), observer_(observer) {
  const std::scoped_lock lock(all_spaces().mutex);
  for (const auto &[start, item] : all_spaces().portable) {
    add(item);
  }
  all_spaces().spaces.push_back(this);
}

address_space::~address_space() {
  const std::scoped_lock lock(all_spaces().mutex);
  std::erase(all_spaces().spaces, this);
  for (const auto &[start, item] : allocations_) {
    if (item.is_portable && !item.is_borrowed) {
      remove_everywhere(start);
    }
    give_back(item);
  }
}

bool address_space::reserve(ptrdiff_t bytes) {
  size_t in_use = device_bytes_;
  do {
    if (in_use + bytes > limits::memory) {
      return false;
    }
  } while (!device_bytes_.compare_exchange_weak(in_use, in_use + bytes));
  return true;
}

uint64_t address_space::allocate(size_t size, allocation_kind kind, size_t alignment) {
  require(size <= limits::memory && reserve(static_cast<ptrdiff_t>(size)),
          cu::result::out_of_memory);
  try {
    if (allocation{kind}.is_managed()) {
      return add_everywhere(at_host_address(kind, size));
    }
    const std::shared_ptr<void> storage = poisoned_memory(size);
    return add({kind, size, static_cast<std::byte *>(storage.get()), storage,
                all_regions.take(std::max(alignment, driver_alignment), size)});
  } catch (...) {
    device_bytes_ -= size;
    throw;
  }
}

std::byte *address_space::allocate_on_host(size_t size, unsigned flags, bool is_portable) {
  require(size < physical_memory(), cu::result::out_of_memory);
  allocation item = at_host_address(allocation_kind::pinned, size);
  item.host_flags = flags;
  return reinterpret_cast<std::byte *>(is_portable ? add_everywhere(item) : add(item));
}

uint64_t address_space::register_host(std::byte *host, size_t size, bool is_portable) {
  // The two addresses must agree on alignment.
  const allocation item = {allocation_kind::registered, size, host, nullptr,
                           all_regions.take(reinterpret_cast<uintptr_t>(host) % 4096, size)};
  return is_portable ? add_everywhere(item) : add(item);
}

uint64_t address_space::add(allocation item) {
  const std::scoped_lock lock(mutex_);
  if (observer_ != nullptr) {
    item.shadow = observer_->observe_allocation(item);
  }
  const home where = item.is_managed() ? home::both : item.is_on_host() ? home::host : home::device;
  std::ranges::fill(regions_of(homes_.data(), item.start, item.size),
                    static_cast<std::byte>(where));
  const allocation &kept = allocations_.emplace(item.start, item).first->second;
  if (item.is_host_accessible()) {
    by_host_address_[reinterpret_cast<uintptr_t>(item.host)] = &kept;
  }
  const size_t writable = item.kind == allocation_kind::constant ? 0 : item.size;
  std::ranges::fill(regions_of(regions(), item.start, item.size),
                    region{item.start, item.size, writable, item.host});
  return item.start;
}

uint64_t address_space::add_everywhere(allocation item) {
  const std::scoped_lock lock(all_spaces().mutex);
  item.is_portable = true;
  try {
    item.is_borrowed = true;
    for (address_space *each : all_spaces().spaces) {
      if (each != this) {
        each->add(item);
      }
    }
    all_spaces().portable.emplace(item.start, item);
    item.is_borrowed = false;
    return add(item);
  } catch (...) {
    remove_everywhere(item.start);
    throw;
  }
}

void address_space::give_back(const allocation &item) {
  if (item.is_borrowed) {
    return;
  }
  if (item.kind != allocation_kind::pinned && !item.is_managed()) {
    all_regions.give_back(item.start, item.size);
  }
  device_bytes_ -= item.is_on_host() ? 0 : item.size;
}

void address_space::remove(uint64_t start) {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(start);
  if (found == allocations_.end()) {
    return;
  }
  for (const std::weak_ptr<released_memory> &each : keepers_) {
    if (const auto keeper = each.lock()) {
      keeper->push_back(found->second);
    }
  }
  // The rest of an entry stays, for a kernel that has just read its bounds.
  for (region &entry : regions_of(regions(), start, found->second.size)) {
    entry.readable = entry.writable = 0;
  }
  freed_.emplace_front(start, found->second.size);
  freed_.resize(std::min(freed_.size(), max_freed_remembered));
  by_host_address_.erase(reinterpret_cast<uintptr_t>(found->second.host));
  give_back(found->second);
  allocations_.erase(found);
}

void address_space::remove_everywhere(uint64_t start) {
  all_spaces().portable.erase(start);
  for (address_space *each : all_spaces().spaces) {
    each->remove(start);
  }
}

bool address_space::release(uint64_t address, allocation_kind kind) {
  const std::scoped_lock lock(all_spaces().mutex);
  const std::optional<allocation> found = find_on_device(address);
  if (!found || found->start != address || found->kind != kind || found->is_borrowed) {
    return false;
  }
  if (found->is_portable) {
    remove_everywhere(address);
  } else {
    remove(address);
  }
  return true;
}

std::shared_ptr<void> address_space::keep_released_memory() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(keepers_, [](const auto &each) { return each.expired(); });
  auto keeper = std::make_shared<released_memory>();
  keepers_.push_back(keeper);
  return keeper;
}

std::byte *address_space::find(uint64_t address, size_t size) const {
  const region &entry = regions()[region_index(address)];
  const uint64_t offset = address - entry.start;
  return offset < entry.readable && size <= entry.readable - offset ? entry.host + offset : nullptr;
}

std::optional<allocation> address_space::find_on_device(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) {
    return std::nullopt;
  }
  const allocation &item = std::prev(above)->second;
  return address - item.start < item.size ? std::optional(item) : std::nullopt;
}

std::optional<allocation> address_space::find_on_host(const void *host, size_t size) const {
  const std::scoped_lock lock(mutex_);
  const auto first = reinterpret_cast<uintptr_t>(host);
  const auto above = by_host_address_.lower_bound(first + size);
  if (above == by_host_address_.begin()) {
    return std::nullopt;
  }
  const auto &[start, item] = *std::prev(above);
  return first < start + item->size ? std::optional(*item) : std::nullopt;
}

std::string address_space::describe(uint64_t address) const {
  const region &entry = regions()[region_index(address)];
  if (entry.readable == 0 || address >= window_end) {
    const std::scoped_lock lock(mutex_);
    for (const auto &[start, size] : freed_) {
      if (address - start < size) {
        return fmt::format("at offset {} of a {}-byte allocation that was freed", address - start,
                           size);
      }
    }
    return address < region_size ? "a null pointer" : "in no allocation";
  }
  return fmt::format("at offset {} of a {}-byte {}allocation",
                     static_cast<int64_t>(address - entry.start), entry.readable,
                     entry.writable == 0 ? "constant " : "");
}

} // namespace ptxrt::cpu
