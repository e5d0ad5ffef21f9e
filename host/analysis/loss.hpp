#pragma once

#include "host/analysis/studies.hpp"

namespace carom::analysis {

/// That of a job whose loss has been planned.
const Objective& objective_of(const Job& job);

}  // namespace carom::analysis
