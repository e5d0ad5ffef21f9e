#pragma once

#include "kernels/cpu/crew.hpp"

namespace carom::cpu {

/// Keeps the lanes of a Real busy: between bursts, each member that has ended is given to the
/// sink and replaced by a fresh one. `Target` keeps the code of each instruction set apart.
template <class Target, class Real, class Physics>
class LaneLoop {
 public:
  CAROM_FN LaneLoop(const Physics& system, Worker& worker)
      : crew_(system, worker), queue_(worker.queue) {}

  void run() {
    for (int until_report = 1; refill();) {
      crew_.advance();
      retire();
      if (--until_report == 0) until_report = report();
      if (until_report == 0) return pause();
    }
    report();
  }

 private:
  static constexpr int kLanes = Lanes<Real>::kCount;

  /// False when no lane has anything left to do.
  bool refill() {
    for (u64 empty = ~occupied_ & (~u64{0} >> (64 - kLanes)); empty != 0; empty &= empty - 1) {
      const int i = __builtin_ctzll(empty);
      if (!crew_.fill(i)) break;
      occupied_ |= u64{1} << i;
    }
    return occupied_ != 0;
  }

  void retire() {
    for_each_lane(crew_.fates() != code_of(Fate::kRunning), [&](int i) CAROM_LAMBDA {
      if ((occupied_ >> i) % 2 == 0) return;
      occupied_ ^= u64{1} << i;
      ++finished_;
      events_ += crew_.finish(i);
    });
  }

  void pause() {
    do {
      for (; occupied_ != 0; occupied_ &= occupied_ - 1) crew_.pause(__builtin_ctzll(occupied_));
    } while (refill());
  }

  int report() {
    u64 in_flight = 0;
    for (u64 rest = occupied_; rest != 0; rest &= rest - 1)
      in_flight += crew_.events_in(__builtin_ctzll(rest));
    const int until_next = queue_.report(finished_, events_ + in_flight - reported_in_flight_);
    finished_ = events_ = 0;
    reported_in_flight_ = in_flight;
    return until_next;
  }

  Crew<Target, Real, Physics> crew_;
  Queue& queue_;
  u64 finished_ = 0, events_ = 0;  ///< Since the last report.
  u64 reported_in_flight_ = 0;
  u64 occupied_ = 0;  ///< A bit for each lane.
};

/// Runs a system on an instruction set's packs, or on its scalar instructions.
template <class Isa, int kVectors = Isa::kVectorsInFlight, class Physics>
CAROM_FN void work_in_packs(const Physics& system, Worker& worker) {
  using Scalar = typename Physics::Number;
  using Real = Pack<Scalar, kVectors * Isa::template Ops<Scalar>::kWidth, Isa>;
  if (worker.single_lane) {
    LaneLoop<Isa, Scalar, Physics>(system, worker).run();
  } else {
    LaneLoop<Isa, Real, Physics>(system, worker).run();
  }
}

}  // namespace carom::cpu
