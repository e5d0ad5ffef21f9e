#pragma once

#include <vector>

#include "kernels/model.hpp"

namespace carom {

/// All that some members leave behind.
struct Tally {
  /// Without any room.
  Tally() = default;
  Tally(const Model& model, u64 members);

  /// Gives its sums the one form that does not depend on how they were added up.
  void carry(const Model& model);
  /// Adds that of the members that come next. Bitmaps of single members are dropped.
  void append(const Model& model, const Tally& next);
  bool operator==(const Tally& other) const;
  Counts counts() const { return bins.empty() ? Counts{} : Counts::in(bins.data()); }

  std::vector<u64> bins;
  std::vector<u32> marks;
  std::vector<u64> ranks;
  std::vector<double> records;
};

}  // namespace carom
