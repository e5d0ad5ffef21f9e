#pragma once

#include "carom/ensemble/totals.hpp"

namespace carom {

/// Calls code that a user's program has added. What it is asked is up to the system.
template <class Scalar>
struct Inquiry;
template <class Scalar>
using Oracle = void (*)(Inquiry<Scalar>&);

/// The arrays that a system reads, in the memory of the device that runs it.
template <class Scalar>
struct Inputs {
  const Scalar* table = nullptr;
  /// The table again, for the entries that all lanes read at every event. A GPU keeps this copy
  /// in its constant bank, where they cost no load.
  const Scalar* hot = nullptr;
  const u32* lists = nullptr;  ///< What the table holds of whole numbers.
  const double* starts = nullptr;
  const double* numbers = nullptr;  ///< The lists that Settings refer to.
  Oracle<Scalar> oracle = nullptr;
};

/// So many members are ranked.
constexpr int kRanks = 10;

/// The arrays that a run of some members writes, in the memory of the device.
struct Outputs {
  u64* bins;
  u32* marks;
  u64* ranks;  ///< The largest keys so far, largest first.
  double* records;
  u64 first_member;
  u64 bitmap_stride;  ///< Zero if all members share a bitmap.
  u64 record_stride;

  CAROM_FN double* record_of(double member) const {
    return records + (static_cast<u64>(member) - first_member) * record_stride;
  }

  /// Each rank keeps the larger key and hands the smaller down, which sorts in any order of
  /// threads.
  template <class FetchMax>
  CAROM_FN void rank(u64 key, FetchMax fetch_max) const {
    for (int i = 0; i < kRanks; ++i) key = min(key, fetch_max(ranks + i, key));
  }
};

/// Where observers put what they see. Each back end has its own.
template <class S, class Real>
concept Sink = requires(S& sink, u32 n, const Real& x, const MaskOf<Real>& mask) {
  sink.add(/*first_bin=*/n, /*bin=*/x, /*weight=*/x);
  sink.mark(mask, /*member=*/DoubleOf<Real>{}, /*row=*/x, /*column=*/x, /*columns=*/n);
  // For one member.
  sink.count(/*bin=*/n, /*amount=*/n);
  sink.take_back(/*bin=*/n);
  sink.rank(/*key=*/u64{});
  *sink.record_of(/*member=*/0.0) = 0.0;
};

/// Copies one member's first fields, between lanes of packs or plain members.
template <class From, class To>
CAROM_FN void copy_lane(const From& from, int from_lane, To& to, int to_lane,
                        int fields = sizeof(To) / sizeof(To::fate)) {
  constexpr int kFromLanes = Lanes<decltype(from.fate)>::kCount;
  constexpr int kToLanes = Lanes<decltype(to.fate)>::kCount;
  CAROM_UNROLL
  for (int field = 0; field < fields; ++field) {
    reinterpret_cast<double*>(&to)[field * kToLanes + to_lane] =
        reinterpret_cast<const double*>(&from)[field * kFromLanes + from_lane];
  }
}

/// Lets `change` work on the member in one lane, or on its first fields.
template <template <class> class Member, class Double, class Change>
CAROM_FN void with_lane(Member<Double>& members, int i, Change change,
                        int fields = sizeof(Member<double>) / sizeof(double)) {
  if constexpr (Plain<Double>) {
    change(members);
  } else {
    Member<double> member;
    copy_lane(members, i, member, 0, fields);
    change(member);
    copy_lane(member, 0, members, i, fields);
  }
}

/// What the back ends know of the physics.
///
/// A system is made of a Structure, which the GPU compiles into its kernel; Settings, which stay
/// values; and Inputs. A Member holds one member in each lane of a Real, and consists of doubles
/// alone, so that a back end can move lanes and store members without knowing their fields.
///
/// `advance` takes running members through one burst of events and leaves the others as they are.
/// The length of a burst is part of the system, so results cannot depend on who calls it, or when.
/// `finish` gives a sink all that is kept of a member that has ended.
template <class S, class Real, class SinkType>
concept System =
    Sink<SinkType, Real> && requires(const S& system, typename S::template Member<Real>& members,
                                     typename S::template Member<double>& member, SinkType& sink) {
      members = system.template start<Real>(/*index=*/DoubleOf<Real>{});
      system.template advance<Real>(members, sink);
      system.finish(member, sink);
      u64{system.events_of(member)};
      fate_of(member.fate);
      int{system.member_fields()};  // No further ones need be copied.
    };

/// A system whose member has a size known only at run time, and carries its own parameters.
///
/// It is started and finished in place, a lane at a time, in `member_bytes` that begin as zeros.
/// So the members of several tasks can share a pack: `advance_mixed` calls `with_task_of(lane,
/// visit)`, which calls `visit` with the system and the sink of that lane's task.
template <class S, class Real, class SinkType>
concept MixingSystem = Sink<SinkType, ScalarOf<DoubleOf<Real>>> &&
                       requires(const S& system, typename S::template Member<Real>& members,
                                SinkType& sink, int lane) {
                         u64{system.template member_bytes<Real>()};
                         system.start(members, /*index=*/0.0, lane);
                         system.copy(/*from=*/members, lane, /*to=*/members, lane);
                         system.template advance<Real>(members, sink);
                         system.finish(members, sink, lane);
                         u64{system.events_of(members, lane)};
                       };

}  // namespace carom
