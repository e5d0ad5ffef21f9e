#pragma once

#include "kernels/cpu/pack.hpp"
#include "kernels/cpu/sink.hpp"

namespace carom::cpu {

/// Keeps the lanes of a Real busy: between bursts, each member that has finished is added to the
/// totals and replaced by a fresh one. `Target` keeps the code of each instruction set apart.
template <class Target, class Real, System<Real, LaneSink<Real>> Physics>
class LaneLoop {
 public:
  CAROM_FN LaneLoop(const Physics& system, Worker& worker)
      : system_(system), worker_(worker), sink_(worker) {}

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
  }

 private:
  using Double = DoubleOf<Real>;
  using Members = typename Physics::template Member<Real>;
  using Member = typename Physics::template Member<double>;

  static constexpr int kLanes = Lanes<Real>::kCount;
  static constexpr int kFields = sizeof(Member) / sizeof(double);
  static constexpr u64 kBurstsPerReport = 16;
  static_assert(sizeof(Members) == sizeof(Member) * kLanes);

  /// Starts a whole pack of members at once, since starts vectorise too.
  __attribute__((noinline)) bool start_more() {
    if (claim_.next == claim_.end) claim_ = worker_.queue.claim();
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
    for (int i = 0; i < kLanes && occupied_count_ < kLanes; ++i) {
      if (occupied_[i]) continue;
      if (fresh_used_ == fresh_count_ && (fresh_count_ == 0 || !start_more())) break;
      copy_lane(fresh_, fresh_used_++, active_, i);
      occupied_[i] = true;
      ++occupied_count_;
    }
    return occupied_count_ > 0;
  }

  void retire() {
    if (all(active_.fate == code_of(Fate::kRunning))) return;
    for (int i = 0; i < kLanes; ++i) {
      if (!occupied_[i] || lane(active_.fate, i) == code_of(Fate::kRunning)) continue;
      worker_.totals.add(outcome(i), system_.structure.ratios());
      occupied_[i] = false;
      --occupied_count_;
    }
  }

  bool report() {
    u64 events = worker_.totals.counts.events;
    for (int i = 0; i < kLanes; ++i) events += occupied_[i] ? outcome(i).events : 0;
    return worker_.queue.report(worker_.totals.counts.finished(), events);
  }

  CAROM_FN Outcome outcome(int index) const {
    Member member;
    copy_lane(active_, index, member, 0);
    return system_.outcome(member);
  }

  template <class From, class To>
  static CAROM_FN void copy_lane(const From& from, int from_lane, To& to, int to_lane) {
    constexpr int kFromLanes = Lanes<decltype(from.fate)>::kCount;
    constexpr int kToLanes = Lanes<decltype(to.fate)>::kCount;
    CAROM_UNROLL
    for (int field = 0; field < kFields; ++field) {
      reinterpret_cast<double*>(&to)[field * kToLanes + to_lane] =
          reinterpret_cast<const double*>(&from)[field * kFromLanes + from_lane];
    }
  }

  Members active_{}, fresh_{};
  const Physics& system_;
  Worker& worker_;
  LaneSink<Real> sink_;
  Queue::Claim claim_;
  int fresh_used_ = 0, fresh_count_ = 0;
  int occupied_count_ = 0;
  bool occupied_[kLanes]{};
};

/// Runs a system on an instruction set's packs, or on its scalar instructions.
template <class Isa, class Physics>
CAROM_FN void work_in_packs(const Physics& system, Worker& worker) {
  using Scalar = typename Physics::Number;
  using Real = Pack<Scalar, Isa::kVectorsInFlight * Isa::template Ops<Scalar>::kWidth, Isa>;
  if (worker.single_lane) {
    LaneLoop<Isa, Scalar, Physics>(system, worker).run();
  } else {
    LaneLoop<Isa, Real, Physics>(system, worker).run();
  }
}

}  // namespace carom::cpu
