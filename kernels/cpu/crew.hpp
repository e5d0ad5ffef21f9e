#pragma once

#include <new>

#include "kernels/cpu/pack.hpp"
#include "kernels/cpu/sink.hpp"

namespace carom::cpu {

/// The members in the lanes of a pack, all of one task.
template <class Target, class Real, class Physics>
class Crew {
 public:
  CAROM_FN Crew(const Physics& system, Worker& worker)
      : system_(system),
        queue_(worker.queue),
        sink_(worker.outputs),
        fields_(system.member_fields()) {
    start_more();
    // Empty lanes hold a harmless copy of a member, so that they need no care in a burst.
    active_ = fresh_;
    active_.fate = Double(code_of(Fate::kCompleted));
  }

  /// False if no member is left to start.
  CAROM_FN bool fill(int lane) {
    if (fresh_used_ == fresh_count_ && (fresh_count_ == 0 || !start_more())) return false;
    copy_lane(fresh_, fresh_used_++, active_, lane, fields_);
    return true;
  }

  CAROM_FN void advance() { system_.template advance<Real>(active_, sink_); }
  CAROM_FN const DoubleOf<Real>& fates() const { return active_.fate; }

  CAROM_FN u64 events_in(int lane) {
    copy_lane(active_, lane, single_, 0, fields_);
    return Physics::events_of(single_);
  }

  /// Gives the member's events.
  CAROM_FN u64 finish(int lane) {
    const u64 events = events_in(lane);
    system_.finish(single_, sink_);
    return events;
  }

  CAROM_FN void pause(int lane) {
    void* const room = queue_.room_to_pause(queue_.task().parcel, fields_ * sizeof(double));
    copy_lane(active_, lane, *static_cast<Member*>(room), 0, fields_);
  }

 private:
  using Double = DoubleOf<Real>;
  using Members = typename Physics::template Member<Real>;
  using Member = typename Physics::template Member<double>;

  static constexpr int kLanes = Lanes<Real>::kCount;

  static_assert(System<Physics, Real, LaneSink<Real>>);
  static_assert(sizeof(Members) == sizeof(Member) * kLanes);

  /// Starts a whole pack of members at once, since starts vectorise too.
  __attribute__((noinline)) bool start_more() {
    if (claim_.next == claim_.end) claim_ = queue_.claim();
    fresh_used_ = 0;
    fresh_count_ = static_cast<int>(min(claim_.end - claim_.next, u64{kLanes}));
    if (fresh_count_ == 0) return false;
    const u64 first = claim_.next;
    claim_.next += static_cast<u64>(fresh_count_);
    Double index;
    for (int i = 0; i < kLanes; ++i) {
      const u64 member = first + min(i, fresh_count_ - 1);
      set_lane(index, i, static_cast<double>(member));
      if (claim_.paused == nullptr) continue;
      const char* const paused = claim_.paused + member * fields_ * sizeof(double);
      copy_lane(*reinterpret_cast<const Member*>(paused), 0, fresh_, i, fields_);
    }
    // In place, as a pack of members takes kilobytes.
    if (claim_.paused == nullptr) new (&fresh_) Members(system_.template start<Real>(index));
    return true;
  }

  Members active_{}, fresh_{};
  Member single_{};
  const Physics& system_;
  Queue& queue_;
  LaneSink<Real> sink_;
  int fields_;
  Queue::Claim claim_;
  int fresh_used_ = 0, fresh_count_ = 0;
};

/// The same, where each lane has a task of its own.
template <class Target, class Real, class Physics, class Scalar>
class Crew<Target, Real, Mixture<Physics, Scalar>> {
 public:
  CAROM_FN Crew(const Mixture<Physics, Scalar>& /*tasks*/, Worker& worker)
      : queue_(worker.queue),
        claim_(queue_.claim()),
        members_(*static_cast<Members*>(
            queue_.memory(system_of(queue_.task()).template member_bytes<Real>()))) {
    members_.fate = DoubleOf<Real>(code_of(Fate::kCompleted));
  }

  __attribute__((noinline)) bool fill(int lane) {
    if (claim_.next == claim_.end) claim_ = queue_.claim();
    if (claim_.next == claim_.end) return false;
    tasks_[lane] = queue_.task();
    const Physics system = system_of(tasks_[lane]);
    const u64 member = claim_.next++;
    if (claim_.paused == nullptr) {
      system.start(members_, static_cast<double>(member), lane);
    } else {
      const char* const paused = claim_.paused + member * system.template member_bytes<Scalar>();
      system.copy(*reinterpret_cast<const Member*>(paused), 0, members_, lane);
    }
    return true;
  }

  CAROM_FN void advance() {
    system_of(tasks_[0]).advance_mixed(members_, [&](int lane, auto visit) CAROM_LAMBDA {
      Sink sink(tasks_[lane].outputs);
      visit(system_of(tasks_[lane]), sink);
    });
  }

  CAROM_FN const DoubleOf<Real>& fates() const { return members_.fate; }
  CAROM_FN u64 events_in(int lane) const { return Physics::events_of(members_, lane); }

  __attribute__((noinline)) u64 finish(int lane) {
    Sink sink(tasks_[lane].outputs);
    system_of(tasks_[lane]).finish(members_, sink, lane);
    return events_in(lane);
  }

  __attribute__((noinline)) void pause(int lane) {
    const Physics system = system_of(tasks_[lane]);
    void* const room =
        queue_.room_to_pause(tasks_[lane].parcel, system.template member_bytes<Scalar>());
    system.copy(members_, lane, *static_cast<Member*>(room), 0);
  }

 private:
  using Members = typename Physics::template Member<Real>;
  using Member = typename Physics::template Member<Scalar>;
  using Sink = LaneSink<double>;

  static_assert(MixingSystem<Physics, Real, Sink>);

  static CAROM_FN Physics system_of(const MixedTask& task) {
    const auto& settings = *static_cast<const typename Physics::Parameters*>(task.settings);
    const auto* table = static_cast<const Scalar*>(task.table);
    return {settings.structure, settings, {table, table, task.lists, nullptr, task.numbers}};
  }

  Queue& queue_;
  Queue::Claim claim_;
  Members& members_;
  MixedTask tasks_[Lanes<Real>::kCount]{};
};

}  // namespace carom::cpu
