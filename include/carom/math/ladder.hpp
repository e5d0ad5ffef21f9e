#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

/// A rising stretch of an array of numbers, such as the edges of unequal bins. It has one at least.
struct Ladder {
  u32 first = 0;
  u32 rungs = 0;

  CAROM_FN u32 rungs_below(const double* numbers, double x) const {
    const double* rung = numbers + first;
    u32 below = 0;
    // Products, as branches would be mispredicted half the time.
    CAROM_ROLLED
    for (u32 left = rungs; left > 1; left -= left / 2)
      below += left / 2 * static_cast<u32>(rung[below + left / 2 - 1] < x);
    return below + static_cast<u32>(rung[below] < x);
  }
};

}  // namespace carom
