#pragma once

#include <optional>

#include "carom/ensemble/totals.hpp"
#include "carom/result.hpp"

// Estimates over independent members. Successive collisions are correlated, and are never samples.

namespace carom::analysis {

struct Measured {
  double value = 0;
  std::optional<double> error;

  Measured operator*(double factor) const;
  Estimate named(std::string name, std::string unit, std::string note = "") const;
};

/// Σx / Σy, with its error to first order. None if Σy is zero.
std::optional<Measured> ratio_of(const Moments& sums, u64 members);
/// Σx / members, of which there must be some.
Measured mean_of(const Moments& sums, u64 members);

/// The share of members that something holds for.
Measured share_of(u64 count, u64 members);

/// The members whose samples count: those that took part to the end.
u64 sound_members(const Counts& counts);

}  // namespace carom::analysis
