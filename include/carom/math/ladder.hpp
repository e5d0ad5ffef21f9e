#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

/// The number of indices below `count`, which is not 0, for which `holds`. Those come first.
template <class Holds>
CAROM_FN u32 count_while(u32 count, Holds holds) {
  u32 below = 0;
  // Products, as branches would be mispredicted half the time.
  CAROM_ROLLED
  for (u32 left = count; left > 1; left -= left / 2)
    below += left / 2 * static_cast<u32>(holds(below + left / 2 - 1));
  return below + static_cast<u32>(holds(below));
}

/// A rising stretch of an array of numbers, such as the edges of unequal bins. It has one at least.
struct Ladder {
  u32 first = 0;
  u32 rungs = 0;

  CAROM_FN u32 rungs_below(const double* numbers, double x) const {
    return count_while(rungs, [&](u32 i) CAROM_LAMBDA { return numbers[first + i] < x; });
  }
};

}  // namespace carom
