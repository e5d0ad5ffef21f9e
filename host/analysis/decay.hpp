#pragma once

#include "host/analysis/statistics.hpp"

namespace carom::analysis {

/// A survival curve at one age, and the stretch that leads up to it.
struct Census {
  double age;
  double inside;
  double escaped, capped;  ///< So far.
  double exposure;         ///< The ages that all members together have lived in the stretch.
};

struct Decay {
  Measured rate;
  double from, to;  ///< The ages between which it is fitted.
  bool is_exponential;
  bool leaves_out_the_trapped;
};

/// The rate at which a population decays, over the first stretch after its early losses in which
/// that rate is constant. Without one, it is the mean rate over the most nearly exponential
/// stretch, with an error that covers its variation. Discrete ages are numbers of collisions.
std::optional<Decay> fit_decay(std::vector<Census> curve, bool is_discrete);

}  // namespace carom::analysis
