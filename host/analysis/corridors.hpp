#pragma once

#include "host/engine/job.hpp"

namespace carom::analysis {

/// A direction in which a strip of straight flights runs through a lattice for ever, if one of its
/// short vectors has any.
std::optional<Vec2<double>> find_corridor(const engine::Job& job);

}  // namespace carom::analysis
