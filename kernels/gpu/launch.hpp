#pragma once

#include "carom/ensemble/system.hpp"

namespace carom::gpu {

constexpr int kBlockSize = 256;
/// Enough warps to hide the latency of a collision, with 80 registers for each thread.
constexpr int kBlocksPerProcessor = 3;
/// A table that is not small and simple needs up to 128.
constexpr int kLargeBlocksPerProcessor = 2;

/// Of a table, among a kernel's parameters, which may take 4 KiB in all.
constexpr u64 kMostHotBytes = 2048;

// All pointers are to device memory.

/// A task, as the kernel finds it. The waiting members of all tasks are numbered in a row by their
/// tickets.
struct DeviceTask {
  u64 first_ticket;
  u64 first_index;  ///< Of the member with that ticket.
  const u32* structure;
  const void* settings;
  const void* table;
  const u32* lists;
  const double* starts;
  const double* numbers;
  const void* dynamics;
  Outputs outputs;
};

/// What a slot of the pool has done in one launch, or all of them together.
struct Pulse {
  u64 running = 0;
  u64 events_finished = 0;
  u64 events_in_flight = 0;

  friend CAROM_FN Pulse operator+(const Pulse& a, const Pulse& b) {
    return {a.running + b.running, a.events_finished + b.events_finished,
            a.events_in_flight + b.events_in_flight};
  }
};

/// What one launch of the kernel works on.
struct Launch {
  void* members;  ///< The pool.
  u64 member_bytes;
  u32 team = 1;      ///< The threads of a member: one, or else a whole block.
  u32* owners;       ///< The task of each.
  const u32* slots;  ///< Places in the pool: those of running members first, then free ones.
  Pulse* pulses;     ///< One for each entry of `slots`.
  u32 running;
  u32 occupied;  ///< The entries that this launch uses.
  int bursts;

  u64* next_ticket;
  u64 tickets;
  const DeviceTask* tasks;
  u32 task_count;
  DeviceTask first_task;  ///< Where it is the only one, it costs no load.

  u64* shared_from;  ///< From this bin on,
  u32 shared_bins;   ///< so many are counted in shared memory.

  CAROM_FN u32 block_size() const { return team > 1 ? team : kBlockSize; }
};

}  // namespace carom::gpu
