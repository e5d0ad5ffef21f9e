#pragma once

#include <memory>

#include "host/engine/job.hpp"

namespace carom::analysis {

/// Checks the first back end, against the others among other things.
Result validate(const engine::Job& job, const std::vector<std::unique_ptr<Backend>>& backends);

}  // namespace carom::analysis
