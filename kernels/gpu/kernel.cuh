#pragma once

#include "carom/math/ladder.hpp"
#include "kernels/gpu/launch.hpp"

// The only code that runs on a GPU alone. NVRTC compiles it with a system, for one structure.

extern __shared__ carom::u32 block_bins[];

namespace carom::gpu {

/// Counts in shared memory as far as that reaches, and in global memory beyond.
struct BlockSink {
  const Launch& launch;
  const Outputs& outputs;

  CAROM_FN void count(u32 bin, u32 amount) {
    if (amount == 0) return;
    const u32 shared = bin + static_cast<u32>(outputs.bins - launch.shared_from);
    if (shared >= launch.shared_bins) {
      atomicAdd(outputs.bins + bin, u64{amount});
    } else if (atomicAdd(block_bins + shared, amount) > ~amount) {
      atomicAdd(outputs.bins + bin, u64{1} << 32);  // The shared counter has wrapped.
    }
  }

  CAROM_FN void take_back(u32 bin) { atomicAdd(outputs.bins + bin, ~u64{0}); }

  template <class Real>
  CAROM_FN void add(u32 first_bin, Real bin, Real weight) {
    count(first_bin + static_cast<u32>(bin), static_cast<u32>(weight));
  }

  template <class Real>
  CAROM_FN void mark(bool wanted, double member, Real row, Real column, u32 columns) {
    const u64 bitmap = (static_cast<u64>(member) - outputs.first_member) * outputs.bitmap_stride;
    const u32 box = static_cast<u32>(row) * columns + static_cast<u32>(column);
    u32* word = outputs.marks + bitmap + box / 32;
    const u32 bit = 1U << (box % 32);
    // A stale read only costs a needless atomic.
    if (wanted && (*word & bit) == 0) atomicOr(word, bit);
  }

  CAROM_FN void rank(u64 key) {
    if (key > outputs.ranks[kRanks - 1])
      outputs.rank(key, [](u64* rank, u64 offered) { return atomicMax(rank, offered); });
  }

  CAROM_FN double* record_of(double member) const { return outputs.record_of(member); }
};

/// A copy of the table's first words among the kernel's parameters, which live in the constant
/// bank.
template <class Scalar, int kWords>
struct HotWords {
  Scalar word[kWords > 0 ? kWords : 1];

  CAROM_FN Inputs<Scalar> inputs(const DeviceTask& task, Oracle<Scalar> oracle) const {
    const auto* table = static_cast<const Scalar*>(task.table);
    return {table, kWords > 0 ? word : table, task.lists, task.starts, task.numbers, oracle};
  }
};

CAROM_FN u32 owner_of(const Launch& launch, u64 ticket) {
  return count_while(launch.task_count,
                     [&](u32 i) CAROM_LAMBDA { return launch.tasks[i].first_ticket <= ticket; }) -
         1;
}

/// Takes one slot through the launch's bursts. A member that ends is replaced at once, so that
/// short lives do not idle beside long ones.
template <class Real, bool kHasOneTask, class SystemOf>
CAROM_FN void advance_slot(const Launch& launch, u32 entry, SystemOf system_of) {
  using Physics = decltype(system_of(launch.first_task));
  constexpr bool kMixes = MixingSystem<Physics, Real, BlockSink>;
  static_assert(kMixes || System<Physics, Real, BlockSink>);
  const u32 slot = launch.slots[entry];
  bool is_running = entry < launch.running;
  // These stay in memory, so that only what a burst needs takes up registers.
  auto& member = *reinterpret_cast<typename Physics::template Member<Real>*>(
      static_cast<char*>(launch.members) + slot * launch.member_bytes);
  launch.pulses[entry] = {};
  for (int burst = 0; burst < launch.bursts; ++burst) {
    const u64 ticket = is_running ? 0 : atomicAdd(launch.next_ticket, u64{1});
    if (!is_running && ticket >= launch.tickets) break;
    if (!kHasOneTask && !is_running) launch.owners[slot] = owner_of(launch, ticket);

    const DeviceTask& task = kHasOneTask ? launch.first_task : launch.tasks[launch.owners[slot]];
    const Physics system = system_of(task);
    BlockSink sink{launch, task.outputs};
    if (!is_running) {
      const auto index = static_cast<double>(ticket - task.first_ticket + task.first_index);
      if constexpr (kMixes) {
        system.start(member, index);
      } else {
        member = system.template start<Real>(index);
      }
    }
    if (fate_of(member.fate) == Fate::kRunning) system.template advance<Real>(member, sink);
    is_running = fate_of(member.fate) == Fate::kRunning;
    if (is_running) continue;
    system.finish(member, sink);
    launch.pulses[entry].events_finished += Physics::events_of(member);
  }
  if (!is_running) return;
  launch.pulses[entry].running = 1;
  launch.pulses[entry].events_in_flight = Physics::events_of(member);
}

/// Deals the launch's entries to teams of so many threads, and adds up the block's bins after them.
template <class Advance>
CAROM_FN void for_each_entry(const Launch& launch, u32 team, Advance advance) {
  for (u32 i = threadIdx.x; i < launch.shared_bins; i += blockDim.x) block_bins[i] = 0;
  __syncthreads();
  for (u32 i = (blockIdx.x * blockDim.x + threadIdx.x) / team; i < launch.occupied;
       i += gridDim.x * blockDim.x / team) {
    advance(i);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i < launch.shared_bins; i += blockDim.x) {
    if (block_bins[i] != 0) atomicAdd(launch.shared_from + i, u64{block_bins[i]});
  }
}

template <class Real, bool kHasOneTask, class SystemOf>
CAROM_FN void advance_pool(const Launch& launch, SystemOf system_of) {
  for_each_entry(launch, 1, [&](u32 entry) CAROM_LAMBDA {
    advance_slot<Real, kHasOneTask>(launch, entry, system_of);
  });
}

}  // namespace carom::gpu
