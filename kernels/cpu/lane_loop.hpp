#pragma once

#include "kernels/cpu/pack.hpp"
#include "kernels/cpu/sink.hpp"

namespace carom::cpu {

/// Keeps the lanes of a Real busy: between bursts, each member that has ended is given to the
/// sink and replaced by a fresh one. `Target` keeps the code of each instruction set apart.
template <class Target, class Real, System<Real, LaneSink<Real>> Physics>
class LaneLoop {
 public:
  CAROM_FN LaneLoop(const Physics& system, Worker& worker)
      : system_(system),
        queue_(worker.queue),
        sink_(worker.outputs),
        fields_(system.member_fields()) {}

  void run() {
    if (!start_more()) return;
    // Empty lanes hold a harmless copy of a member, so that they need no care in a burst.
    active_ = fresh_;
    active_.fate = Double(code_of(Fate::kCompleted));
    for (u64 bursts = 1; refill(); ++bursts) {
      system_.template advance<Real>(active_, sink_);
      retire();
      if (bursts % kBurstsPerReport == 0 && !report()) return;
    }
    report();
  }

 private:
  using Double = DoubleOf<Real>;
  using Members = typename Physics::template Member<Real>;
  using Member = typename Physics::template Member<double>;

  static constexpr int kLanes = Lanes<Real>::kCount;

  static constexpr u64 kBurstsPerReport = 64;
  static_assert(sizeof(Members) == sizeof(Member) * kLanes);

  /// Starts a whole pack of members at once, since starts vectorise too.
  __attribute__((noinline)) bool start_more() {
    if (claim_.next == claim_.end) claim_ = queue_.claim();
    fresh_used_ = 0;
    fresh_count_ = static_cast<int>(min(claim_.end - claim_.next, u64{kLanes}));
    if (fresh_count_ == 0) return false;
    Double index;
    for (int i = 0; i < kLanes; ++i) {
      set_lane(index, i, static_cast<double>(claim_.next) + min(i, fresh_count_ - 1));
    }
    claim_.next += static_cast<u64>(fresh_count_);
    fresh_ = system_.template start<Real>(index);
    return true;
  }

  /// False when no lane has anything left to do.
  bool refill() {
    for (u64 empty = ~occupied_ & (~u64{0} >> (64 - kLanes)); empty != 0; empty &= empty - 1) {
      if (fresh_used_ == fresh_count_ && (fresh_count_ == 0 || !start_more())) break;
      const int i = __builtin_ctzll(empty);
      copy_lane(fresh_, fresh_used_++, active_, i, fields_);
      occupied_ |= u64{1} << i;
    }
    return occupied_ != 0;
  }

  void retire() {
    for_each_lane(active_.fate != code_of(Fate::kRunning), [&](int i) CAROM_LAMBDA {
      if ((occupied_ >> i) % 2 == 0) return;
      occupied_ ^= u64{1} << i;
      copy_lane(active_, i, single_, 0, fields_);
      system_.finish(single_, sink_);
      ++finished_;
      events_ += Physics::events_of(single_);
    });
  }

  bool report() {
    u64 in_flight = 0;
    for (u64 rest = occupied_; rest != 0; rest &= rest - 1) {
      copy_lane(active_, __builtin_ctzll(rest), single_, 0, fields_);
      in_flight += Physics::events_of(single_);
    }
    const bool goes_on = queue_.report(finished_, events_ + in_flight - reported_in_flight_);
    finished_ = events_ = 0;
    reported_in_flight_ = in_flight;
    return goes_on;
  }

  Members active_{}, fresh_{};
  Member single_{};
  const Physics& system_;
  Queue& queue_;
  LaneSink<Real> sink_;
  int fields_;
  Queue::Claim claim_;
  u64 finished_ = 0, events_ = 0;  ///< Since the last report.
  u64 reported_in_flight_ = 0;
  int fresh_used_ = 0, fresh_count_ = 0;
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
