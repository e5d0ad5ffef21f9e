#pragma once

#include <memory>

#include "host/engine/session.hpp"

namespace carom::analysis {

/// Checks the first back end, against the others among other things.
Result validate(engine::Session& session, const engine::Job& job,
                std::span<engine::Fleet> backends);

}  // namespace carom::analysis
