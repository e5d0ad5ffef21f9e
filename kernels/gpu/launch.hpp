#pragma once

#include "carom/ensemble/totals.hpp"

namespace carom::gpu {

constexpr int kBlockSize = 256;
/// Enough warps to hide the latency of a collision, with 80 registers for each thread.
constexpr int kBlocksPerProcessor = 3;
/// A table that is not small and simple needs up to 128.
constexpr int kLargeBlocksPerProcessor = 2;

/// What one launch of the kernel works on. All pointers are to device memory.
struct Launch {
  void* members;      ///< The pool.
  const u32* slots;   ///< Places in the pool: those of running members first, then free ones.
  Outcome* outcomes;  ///< One for each entry of `slots`.
  u32 running;
  u32 occupied;     ///< Entries from `running` up to here start new members,
  u64 first_fresh;  ///< beginning with this one.
  int bursts;

  const void* table;
  const u32* lists;
  const double* starts;

  u64* bins;
  u32 shared_bins;  ///< So many of the first bins are counted in shared memory.
  u32* marks;
  u64 first_member;
  u64 bitmap_stride;
};

}  // namespace carom::gpu
