#pragma once

#include <functional>
#include <span>
#include <vector>

#include "carom/options.hpp"

namespace carom::analysis {

using Values = std::vector<double>;

struct Trial {
  Values values;
  double loss = HUGE_VAL;  ///< Infinite where there is none.
};

/// A loss over some parameters.
struct Landscape {
  std::span<const Variation> bounds;
  /// Sets the losses of many trials, which run as one ensemble.
  std::function<void(std::span<Trial>)> evaluate;
  /// Empty where there is none.
  std::function<Values(const Values&)> gradient;
  /// Hears of the best trial after each stage.
  std::function<void(const Trial&)> on_stage;

  Values within(Values values) const;
};

/// The best of about so many trials, of which `first` is one. It expects jumps and many minima.
Trial search(const Landscape& landscape, const Values& first, std::uint64_t evaluations,
             std::uint64_t seed);

}  // namespace carom::analysis
