#pragma once

#include "host/engine/job.hpp"

// What every Result has, whatever its command.

namespace carom::engine {

/// A job's counts, digest and parameters, and warnings about how its members ended.
Result result_of(const Job& job, const Counts& counts);

/// The result of a whole sweep over these parameters.
Result gather(std::vector<Result> points, const std::vector<std::string>& swept);

}  // namespace carom::engine
