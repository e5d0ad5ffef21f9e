#pragma once

#include "carom/billiard/billiard.hpp"

// The border between ordinary code and code compiled for one instruction set. Only plain data and
// calls that are not inline cross it.

namespace carom::spheres {
struct Settings;
}

namespace carom::tree {
template <class Scalar, int kHeld>
struct Tree;
}

namespace carom::flow {
struct Interpreted;
template <class Code>
struct Flow;
}  // namespace carom::flow

namespace carom::cpu {

/// A task of a MixingSystem.
struct MixedTask {
  const void* settings;
  const void* table;
  const u32* lists;
  const double* numbers;
  Outputs outputs;
  u64 parcel;
};

/// Stands for whichever tasks of a MixingSystem a thread is handed.
template <class System, class Scalar>
struct Mixture {
  using Number = Scalar;
};

/// Hands out members to one thread, and hears how it is doing.
class Queue {
 public:
  struct Claim {
    u64 next = 0, end = 0;
    const char* paused = nullptr;  ///< If so, they count these members, which go on.
  };

  /// More members of the same task, or of one that can share a pack with it, or none.
  virtual Claim claim() = 0;
  /// That of the last claim.
  virtual MixedTask task() const = 0;
  /// Zeros, aligned for any pack, that last until the next call.
  virtual void* memory(u64 bytes) = 0;
  /// Takes what has been done since the last report, and gives the bursts until the next. Zero asks
  /// for all members in hand to be paused, those of the claim too.
  virtual int report(u64 finished_members, u64 events) = 0;
  /// Zeros, for a member that pauses.
  virtual void* room_to_pause(u64 parcel, u64 bytes) = 0;

 protected:
  ~Queue() = default;
};

/// What one thread reads from and adds to.
struct Worker {
  Queue& queue;
  /// With hardly any members to a thread, a pack would carry empty lanes.
  bool single_lane;
  Outputs outputs;  ///< No other thread touches its bins.
};

// Each runs members until the queue is empty.
template <class System>
void work_portable(const System& system, Worker& worker);
template <class System>
void work_avx2(const System& system, Worker& worker);
template <class System>
void work_avx512(const System& system, Worker& worker);

void work_portable(const flow::Flow<flow::Interpreted>& system, Worker& worker);
void work_avx2(const flow::Flow<flow::Interpreted>& system, Worker& worker);
void work_avx512(const flow::Flow<flow::Interpreted>& system, Worker& worker);

template <class Scalar>
using Trees = Mixture<tree::Tree<Scalar, 0>, Scalar>;
template <class Scalar>
void work_portable(const Trees<Scalar>& trees, Worker& worker);
template <class Scalar>
void work_avx2(const Trees<Scalar>& trees, Worker& worker);
template <class Scalar>
void work_avx512(const Trees<Scalar>& trees, Worker& worker);

/// A model of worlds, and one thread's memory for them.
struct HostWorld {
  const spheres::Settings* settings;
  const double* numbers;
  char* memory;
};

// Most of a world's work is scalar, so AVX-512 has no version of its own.
void work_portable(const HostWorld& world, Worker& worker);
void work_avx2(const HostWorld& world, Worker& worker);

}  // namespace carom::cpu
