#pragma once

#include "host/engine/session.hpp"

namespace carom::engine {

/// The counts and estimates of a job that was stopped, from its row of an agenda.
Result partial_result(Job job, std::vector<Parcel> row, const Study& study);

}  // namespace carom::engine
