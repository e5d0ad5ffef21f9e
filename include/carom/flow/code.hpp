#pragma once

#include "carom/flow/dynamics.hpp"
#include "carom/math/series.hpp"

// How a flow comes by its program, and by the room that it works in.

namespace carom::flow {

enum class Area : unsigned char { kProbe, kAudited, kValues, kTails, kTerms, kEnd };

/// A program that is read as it runs, in memory that the caller provides.
struct Interpreted {
  using Program = series::Listed;
  static constexpr int kMostLanes = 16;

  double* memory;  ///< Up to the start of Area::kEnd, and aligned for any pack.

  static CAROM_FN u64 start_of(Area area, const Dynamics& dynamics) {
    const series::Listing& listing = dynamics.listing;
    const u64 sizes[] = {dynamics.probe_values / kMostLanes + 1, listing.audited,
                         listing.steps.count, listing.tails, u64{listing.series} * series::kTerms};
    u64 packs = 0;
    for (int i = 0; i < static_cast<int>(area); ++i) packs += sizes[i];
    return packs * kMostLanes;
  }

  template <Area kArea, class Real>
  struct Storage {
    static_assert(Lanes<Real>::kCount <= kMostLanes);

    Real* data;

    CAROM_FN Storage(const Interpreted& code, const Dynamics& dynamics)
        : data(reinterpret_cast<Real*>(code.memory + start_of(kArea, dynamics))) {}
  };
};

/// A GPU's program. Each area is an array of its thread's, so that some can become registers.
template <class Written, int... kSizes>
struct Compiled {
  using Program = Written;

  static CAROM_FN constexpr int size_of(Area area) {
    const int sizes[] = {kSizes...};
    return sizes[static_cast<int>(area)];
  }

  template <Area kArea, class Real>
  struct Storage {
    Real data[size_of(kArea)];

    CAROM_FN Storage(const Compiled& /*code*/, const Dynamics& /*dynamics*/) {}
  };
};

}  // namespace carom::flow
