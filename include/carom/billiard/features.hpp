#pragma once

namespace carom::billiard {

/// The costly parts that a program's tables may need. A GPU's kernel names its own before it
/// includes anything: its compiler would drop the others anyway, but only after seconds of work on
/// them.
struct Features {
  bool straight = true, bends = true;
  bool free_forms = true, grids = true, scatters = true;
};

#ifndef CAROM_FEATURES
#define CAROM_FEATURES
#endif
constexpr Features kMayHave{CAROM_FEATURES};

}  // namespace carom::billiard
