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
  Oracle<Scalar> oracle = nullptr;
};

/// Where observers put what they see. Each back end has its own.
template <class S, class Real>
concept Sink = requires(S& sink, u32 n, const Real& x, const MaskOf<Real>& mask) {
  sink.add(/*first_bin=*/n, /*bin=*/x, /*weight=*/x);
  sink.mark(mask, /*member=*/DoubleOf<Real>{}, /*row=*/x, /*column=*/x, /*columns=*/n);
};

/// What the back ends know of the physics.
///
/// A system is made of a Structure, which the GPU compiles into its kernel; Settings, which stay
/// values; and Inputs. A Member holds one member in each lane of a Real, and consists of doubles
/// alone, so that a back end can move lanes and store members without knowing their fields.
///
/// `advance` takes running members through one burst of events and leaves the others as they are.
/// The length of a burst is part of the system, so results cannot depend on who calls it, or when.
template <class S, class Real, class SinkType>
concept System = Sink<SinkType, Real> &&
                 requires(const S& system, typename S::template Member<Real>& members,
                          const typename S::template Member<double>& member, SinkType& sink) {
                   members = system.template start<Real>(/*index=*/DoubleOf<Real>{});
                   system.template advance<Real>(members, sink);
                   Outcome{system.outcome(member)};
                   Fate{static_cast<Fate>(static_cast<int>(member.fate))};
                   int{system.structure.ratios()};
                 };

/// A fate as members store it.
CAROM_FN constexpr double code_of(Fate fate) { return static_cast<int>(fate); }

}  // namespace carom
