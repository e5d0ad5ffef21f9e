#pragma once

#include "host/engine/job.hpp"

namespace carom::analysis {

/// Turns on the histograms that the job asks for, and gives each its axes and bins.
void plan_histograms(engine::Job& job);

/// The histograms of a run, in the scene's units.
std::vector<Array> collect_histograms(const engine::Job& job, const Tally& tally);

/// The share of the members that left by each named door.
std::vector<Estimate> door_shares(const engine::Job& job, const Tally& tally);

/// An axis of the model in the scene's units: `origin + unit·value`.
Axis scene_axis(std::string name, const observe::BinAxis& axis, double unit = 1, double origin = 0);

}  // namespace carom::analysis
