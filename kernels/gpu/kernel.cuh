#pragma once

#include "carom/ensemble/system.hpp"
#include "kernels/gpu/launch.hpp"

// The only code that runs on a GPU alone. NVRTC compiles it with a system, for one structure.

extern __shared__ carom::u32 block_bins[];

namespace carom::gpu {

/// Counts in shared memory as far as that reaches, and in global memory beyond.
class BlockSink {
 public:
  CAROM_FN explicit BlockSink(const Launch& launch) : launch_(launch) {
    for (u32 i = threadIdx.x; i < launch_.shared_bins; i += blockDim.x) block_bins[i] = 0;
    __syncthreads();
  }

  template <class Real>
  CAROM_FN void add(u32 first_bin, Real bin, Real weight) {
    const u32 index = first_bin + static_cast<u32>(bin);
    const auto amount = static_cast<u32>(weight);
    if (amount == 0) return;
    if (index >= launch_.shared_bins) {
      atomicAdd(launch_.bins + index, u64{amount});
    } else if (atomicAdd(block_bins + index, amount) > ~amount) {
      atomicAdd(launch_.bins + index, u64{1} << 32);  // The shared counter has wrapped.
    }
  }

  template <class Real>
  CAROM_FN void mark(bool wanted, double member, Real row, Real column, u32 columns) {
    const u64 bitmap = (static_cast<u64>(member) - launch_.first_member) * launch_.bitmap_stride;
    const u32 box = static_cast<u32>(row) * columns + static_cast<u32>(column);
    u32* word = launch_.marks + bitmap + box / 32;
    const u32 bit = 1U << (box % 32);
    // A stale read only costs a needless atomic.
    if (wanted && (*word & bit) == 0) atomicOr(word, bit);
  }

  CAROM_FN void flush() const {
    __syncthreads();
    for (u32 i = threadIdx.x; i < launch_.shared_bins; i += blockDim.x) {
      if (block_bins[i] != 0) atomicAdd(launch_.bins + i, u64{block_bins[i]});
    }
  }

 private:
  const Launch& launch_;
};

/// A copy of the table's first words among the kernel's parameters, which live in the constant
/// bank.
template <class Scalar, int kWords>
struct HotWords {
  Scalar word[kWords > 0 ? kWords : 1];

  CAROM_FN Inputs<Scalar> inputs(const Launch& launch, Oracle<Scalar> oracle) const {
    const auto* table = static_cast<const Scalar*>(launch.table);
    return {table, kWords > 0 ? word : table, launch.lists, launch.starts, oracle};
  }
};

/// One thread takes one member at a time through the launch's bursts.
template <class Real, System<Real, BlockSink> Physics>
CAROM_FN void advance_pool(const Physics& system, const Launch& launch) {
  using Member = typename Physics::template Member<Real>;
  BlockSink sink(launch);
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < launch.occupied;
       i += gridDim.x * blockDim.x) {
    // The member stays in memory, so that only what a burst needs takes up registers.
    Member& member = static_cast<Member*>(launch.members)[launch.slots[i]];
    if (i >= launch.running) {
      const u64 index = launch.first_fresh + (i - launch.running);
      member = system.template start<Real>(static_cast<double>(index));
    }
    for (int burst = 0; burst < launch.bursts && member.fate == code_of(Fate::kRunning); ++burst) {
      system.template advance<Real>(member, sink);
    }
    launch.outcomes[i] = system.outcome(member);
  }
  sink.flush();
}

}  // namespace carom::gpu
