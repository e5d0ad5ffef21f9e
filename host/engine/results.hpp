#pragma once

#include "host/engine/job.hpp"

// What every Result has, whatever its command.

namespace carom::engine {

/// A job's counts, digest, parameters and length, and warnings about how its members ended.
Result result_of(const Job& job, const Counts& counts);

/// The result of a whole sweep over these parameters. Its provenance has what all points share.
Result gather(std::vector<Result> points, const std::vector<std::string>& swept);

}  // namespace carom::engine
