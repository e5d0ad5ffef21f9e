#pragma once

#include <fmt/format.h>

#include <cmath>

#include "carom/result.hpp"
#include "host/table/exact.hpp"

namespace carom::analysis {

/// The largest of some errors, each as a share of what is allowed. NaN is the worst of all.
struct Worst {
  double share = 0;

  void note(table::Exact error, table::Exact allowed) {
    const auto used = static_cast<double>(error / allowed);
    if (used > share || std::isnan(used)) share = used;
  }
  Check check(std::string name, const std::string& over) const {
    return {std::move(name), share <= 1,
            fmt::format("{}; worst error {:.2g} of its bound", over, share)};
  }
};

}  // namespace carom::analysis
