#pragma once

#include "carom/billiard/billiard.hpp"

// The border between ordinary code and code compiled for one instruction set. Only plain data and
// calls that are not inline cross it.

namespace carom::cpu {

/// Hands out members to one thread, and hears how it is doing.
class Queue {
 public:
  struct Claim {
    u64 next = 0, end = 0;
  };

  /// More members, or none when all are taken.
  virtual Claim claim() = 0;
  /// Takes the thread's running totals. False asks it to give up.
  virtual bool report(u64 finished_members, u64 events) = 0;

 protected:
  ~Queue() = default;
};

/// What one thread reads from and adds to.
struct Worker {
  Queue& queue;
  /// With hardly more members than threads, a pack would carry empty lanes.
  bool single_lane;
  Totals& totals;
  u64* bins;
  u32* marks;  ///< Shared by all threads.
  u64 first_member;
  u64 bitmap_stride;
};

// Each runs members until the queue is empty.
template <class System>
void work_portable(const System& system, Worker& worker);
template <class System>
void work_avx2(const System& system, Worker& worker);
template <class System>
void work_avx512(const System& system, Worker& worker);

}  // namespace carom::cpu
