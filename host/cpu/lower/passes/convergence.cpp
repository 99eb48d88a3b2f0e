#include "cpu/lower/passes/convergence.hpp"

#include "cpu/abi/services.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ptxrt::cpu::lower {
namespace {

constexpr llvm::StringRef effect_marker = "marker.effect";
constexpr llvm::StringRef poll_marker = "marker.poll";

uint64_t constant_argument(const llvm::CallInst &mark, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(mark.getArgOperand(index))->getZExtValue();
}

memory_effect marked_effect(const llvm::CallInst &mark) {
  return static_cast<memory_effect>(constant_argument(mark, 0));
}

void erase_calls_of(llvm::Function &marker) {
  for (llvm::User *mark : llvm::make_early_inc_range(marker.users())) {
    llvm::cast<llvm::Instruction>(mark)->eraseFromParent();
  }
}

/// Which functions can reach a volatile access.
class volatile_reachability {
public:
  volatile_reachability(llvm::ArrayRef<llvm::Function *> functions, llvm::ArrayRef<size_t> fresh,
                        module_info &module, const llvm::Function &marker)
      : module_(module) {
    llvm::DenseSet<const llvm::Function *> direct;
    for (const llvm::User *user : marker.users()) {
      if (const auto &mark = llvm::cast<llvm::CallInst>(*user); is_volatile(marked_effect(mark))) {
        direct.insert(mark.getFunction());
      }
    }
    by_pointer_ = llvm::any_of(module.functions, [](const compiled_function &each) {
      return each.is_callable && each.reaches_volatile;
    });
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const size_t index : fresh) {
        if (compiled_function &info = module.functions[index];
            !info.reaches_volatile &&
            (direct.contains(functions[index]) || (info.calls_indirectly() && by_pointer_) ||
             llvm::any_of(info.callees, [&](size_t callee) { return from(callee); }))) {
          info.reaches_volatile = has_grown = true;
          by_pointer_ |= info.is_callable;
        }
      }
    }
  }

  bool from(size_t function) const { return module_.functions[function].reaches_volatile; }

  /// A call has the strongest effect that its callee may have.
  memory_effect effect_of(const llvm::CallInst &mark) const {
    const memory_effect effect = marked_effect(mark);
    if (effect != memory_effect::call && effect != memory_effect::indirect_call) {
      return effect;
    }
    return (effect == memory_effect::call ? from(constant_argument(mark, 1)) : by_pointer_)
               ? memory_effect::volatile_store
               : memory_effect::plain_store;
  }

private:
  const module_info &module_;
  bool by_pointer_ = false;
};

/// The set of effects since the last point, which some lanes may have had and others not yet.
class pending_effects {
public:
  pending_effects() = default;
  explicit pending_effects(memory_effect effect) { add(effect); }

  void add(memory_effect effect) { bits_ |= 1U << static_cast<unsigned>(effect); }
  void operator|=(pending_effects other) { bits_ |= other.bits_; }

  /// Whether `next` must wait for the other lanes. Two loads commute, as do two plain accesses.
  bool conflicts_with(memory_effect next) const {
    using enum memory_effect;
    switch (next) {
    case plain_load:
      return has(volatile_store);
    case plain_store:
      return has(volatile_store) || has(volatile_load);
    case volatile_load:
      return has(volatile_store) || has(plain_store);
    default:
      return next == volatile_store;
    }
  }

private:
  bool has(memory_effect effect) const { return (bits_ >> static_cast<unsigned>(effect) & 1) != 0; }

  uint32_t bits_ = 0;
};

/// Places the points of one function, in one pass over its blocks in the order of the points.
class point_placer {
public:
  point_placer(llvm::Function &function, const llvm::Function &marker,
               const volatile_reachability &reachability, uint32_t &next_point)
      : function_(function), marker_(marker), reachability_(reachability), next_point_(next_point),
        ir_(function.getContext()) {
    cycles_.compute(function);
    order_blocks();
    scan();
  }

  void run() {
    blocks_.front().pending.add(memory_effect::plain_store);
    for (block_info &each : blocks_) {
      if (!each.entries.empty()) {
        put_point_on(each.entries);
      }
      for (llvm::CallInst *mark : each.marks) {
        visit_mark(*mark, each.pending);
      }
      for (llvm::BasicBlock *next : llvm::successors(each.block)) {
        visit_edge(each, info_of(next));
      }
      close_loops(each);
    }
    for (const auto &[edge, point] : edge_points_) {
      const value line = last_line_through(info_of(edge.first));
      converge_before(*llvm::SplitEdge(edge.first, edge.second)->getTerminator(), point, line);
    }
  }

private:
  using edge = std::pair<llvm::BasicBlock *, llvm::BasicBlock *>;

  struct block_info {
    llvm::BasicBlock *block;
    std::vector<llvm::CallInst *> marks;
    size_t volatile_before = 0; ///< Volatile accesses in earlier blocks.
    size_t volatile_through = 0;
    pending_effects pending;
    /// For the header of a loop without volatile accesses: the entering edges that need a point.
    std::vector<edge> entries;
  };

  block_info &info_of(const llvm::BasicBlock *block) { return blocks_[positions_.at(block)]; }

  /// Reverse postorder, but with the blocks of each loop made contiguous after its header.
  void order_blocks() {
    std::vector<std::pair<llvm::SmallVector<size_t, 4>, llvm::BasicBlock *>> keyed;
    llvm::DenseMap<const llvm::Cycle *, size_t> starts;
    for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function_)) {
      llvm::SmallVector<size_t, 4> key = {keyed.size()};
      for (const llvm::Cycle *loop = cycles_.getCycle(block); loop != nullptr;
           loop = loop->getParentCycle()) {
        key.insert(key.begin(), starts.try_emplace(loop, keyed.size()).first->second);
      }
      keyed.emplace_back(std::move(key), block);
    }
    llvm::sort(keyed, llvm::less_first());
    for (llvm::BasicBlock *block : llvm::make_second_range(keyed)) {
      positions_[block] = blocks_.size();
      blocks_.push_back({block});
    }
  }

  void scan() {
    size_t count = 0;
    for (block_info &each : blocks_) {
      each.volatile_before = count;
      for (llvm::Instruction &instruction : *each.block) {
        if (auto *mark = llvm::dyn_cast<llvm::CallInst>(&instruction);
            mark != nullptr && mark->getCalledOperand() == &marker_) {
          each.marks.push_back(mark);
          count += is_volatile(reachability_.effect_of(*mark)) ? 1 : 0;
        }
      }
      each.volatile_through = count;
      for (const llvm::Cycle *loop = cycles_.getCycle(each.block);
           loop != nullptr && count != each.volatile_before; loop = loop->getParentCycle()) {
        back_edges_.try_emplace(loop);
      }
    }
  }

  bool has_volatile(const llvm::Cycle *loop) const { return back_edges_.contains(loop); }

  void visit_mark(llvm::CallInst &mark, pending_effects &pending) {
    const memory_effect effect = reachability_.effect_of(mark);
    if (pending.conflicts_with(effect)) {
      converge_before(mark, next_point_++, line_of(mark));
      pending = {};
    } else if (effect == memory_effect::barrier) {
      pending = {};
    }
    pending.add(effect);
  }

  void visit_edge(const block_info &from, block_info &to) {
    const llvm::Cycle *loop = cycles_.getCycle(from.block);
    bool skips_volatile = to.volatile_before > from.volatile_through;
    for (; loop != nullptr && !loop->contains(to.block); loop = loop->getParentCycle()) {
      skips_volatile |= has_volatile(loop);
    }
    if (&to <= &from) {
      // Without a point on the back edge, a lane that skips the rest of an iteration would start
      // the next one too early.
      if (has_volatile(loop)) {
        back_edges_[loop].emplace_back(from.block, to.block);
      }
      return;
    }
    pending_effects carried = from.pending;
    if (skips_volatile) {
      carried.add(memory_effect::volatile_store);
    }
    // A loop without volatile accesses gets its point on entry, and not in every iteration.
    if (const llvm::Cycle *entered = cycles_.getCycle(to.block);
        entered != loop && !has_volatile(entered)) {
      if (carried.conflicts_with(memory_effect::plain_store)) {
        to.entries.emplace_back(from.block, to.block);
      }
      carried = pending_effects(memory_effect::plain_store);
    }
    to.pending |= carried;
  }

  void close_loops(const block_info &last) {
    for (const llvm::Cycle *loop = cycles_.getCycle(last.block);
         loop != nullptr && (&last == &blocks_.back() || !loop->contains((&last + 1)->block));
         loop = loop->getParentCycle()) {
      if (has_volatile(loop)) {
        put_point_on(back_edges_[loop]);
      }
    }
  }

  void put_point_on(llvm::ArrayRef<edge> edges) {
    for (const edge &each : edges) {
      edge_points_.emplace_back(each, next_point_);
    }
    ++next_point_;
  }

  static value line_of(const llvm::CallInst &mark) { return mark.getArgOperand(2); }

  value last_line_through(const block_info &last) {
    const block_info *each = &last;
    while (each->marks.empty() && each != blocks_.data()) {
      --each;
    }
    return each->marks.empty() ? ir_.getInt32(0) : line_of(*each->marks.back());
  }

  void converge_before(llvm::Instruction &place, uint32_t point, value line) {
    ir_.SetInsertPoint(&place);
    ir_.call(services::converge, function_.getArg(0), point, line);
  }

  llvm::Function &function_;
  const llvm::Function &marker_;
  const volatile_reachability &reachability_;
  uint32_t &next_point_;
  builder ir_;
  llvm::CycleInfo cycles_;
  std::vector<block_info> blocks_;
  llvm::DenseMap<const llvm::BasicBlock *, size_t> positions_;
  /// Has an entry for each loop with a volatile access.
  llvm::DenseMap<const llvm::Cycle *, std::vector<edge>> back_edges_;
  std::vector<std::pair<edge, uint32_t>> edge_points_;
};

} // namespace

bool may_rely_on_lockstep(std::string_view ptx) {
  const llvm::StringRef text = ptx;
  return text.contains(".volatile") || text.contains("membar") || is_uniform_simt(ptx);
}

bool is_uniform_simt(std::string_view ptx) { return llvm::StringRef(ptx).contains("__nvptx_uni"); }

void mark_effect(builder &ir, memory_effect effect, size_t callee, uint32_t line) {
  ir.call_marker(
      effect_marker, ir.getVoidTy(),
      {ir.getInt8(static_cast<uint8_t>(effect)), ir.getInt64(callee), ir.getInt32(line)});
}

llvm::CallInst *mark_poll(builder &ir, value thread, value word, uint32_t size) {
  return ir.call_marker(poll_marker, ir.getVoidTy(), {thread, word, ir.getInt32(size)});
}

void place_convergence_points(llvm::Module &unit, llvm::ArrayRef<llvm::Function *> functions,
                              llvm::ArrayRef<size_t> fresh, module_info &module,
                              uint32_t &next_point) {
  llvm::Function *marker = unit.getFunction(effect_marker);
  if (marker == nullptr) {
    return;
  }
  const volatile_reachability reachability(functions, fresh, module, *marker);
  for (const size_t index : fresh) {
    if (reachability.from(index)) {
      point_placer(*functions[index], *marker, reachability, next_point).run();
    }
  }
  erase_calls_of(*marker);
  if (llvm::Function *polls = unit.getFunction(poll_marker);
      polls != nullptr && module.has_volatile) {
    polls->replaceAllUsesWith(builder(unit.getContext()).host_pointer(services::record_poll));
  } else if (polls != nullptr) {
    erase_calls_of(*polls);
  }
}

} // namespace ptxrt::cpu::lower
