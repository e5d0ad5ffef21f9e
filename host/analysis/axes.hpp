#pragma once

#include "host/engine/job.hpp"

// Bins and arrays, between the model's units and the scene's.

namespace carom::analysis {

GridSize bins_asked(const engine::Job& job);
observe::BinAxis axis_over(table::Exact low, table::Exact high, u32 bins);
observe::Grid place_grid(Model& model, const observe::BinAxis& columns,
                         const observe::BinAxis& rows);
std::vector<std::uint64_t> counts_in(const Tally& tally, u32 first_bin, std::size_t bins);
std::vector<std::uint64_t> counts_in(const Tally& tally, const observe::Grid& grid);
/// An axis of the model in the scene's units: `origin + unit·value`.
Axis scene_axis(std::string name, const observe::BinAxis& axis, double unit = 1, double origin = 0);
/// A bin about each whole number from 0 on.
Axis counting_axis(std::string name, u64 count, double unit = 1);
/// Those of a grid laid out like the boundary map.
std::vector<Axis> map_axes(const engine::Job& job, const observe::Grid& grid);

/// A coordinate of a density, in the scene's terms.
struct Dimension {
  std::string name;
  double unit = 1, origin = 0;

  Axis along(const observe::BinAxis& axis) const { return scene_axis(name, axis, unit, origin); }
};
/// If a larger share falls beyond a density's axes, the result says so.
inline constexpr double kMostUnseen = 1e-3;

/// How many round numbers a decade has: 1, 2 and 5, or twenty.
enum class Spacing : std::uint8_t { kCoarse, kFine };

/// Round times of the scene, in the model's units, from a share of a flight to the longest life.
std::vector<double> round_times(const engine::Job& job, Spacing spacing);
/// Round numbers of collisions, up to the run's limit.
std::vector<double> round_collisions(const engine::Job& job, Spacing spacing);
observe::LadderBins place_ladder_bins(Model& model, const std::vector<double>& rungs,
                                      u32 entries = 1);
std::vector<double> rungs_of(const Model& model, const Ladder& ladder, double unit = 1);
/// Counts by a ladder, from 0 on, with `entries` in each bin. Those beyond the last rung join the
/// last bin, and empty bins at the end are left out.
Array ladder_array(std::string name, std::string unit, const Axis& rungs, const Tally& tally,
                   u32 first_bin, std::size_t entries = 1);

/// Whether the run has arrays with a number for each member.
bool keeps_records(const engine::Job& job);
/// A member's record, from this field on.
inline const double* record_of(const Model& model, const Tally& tally, u64 member, u64 field) {
  return &tally.records[member * model.record_fields + field];
}
/// One number of each record, times `factor`.
std::vector<double> recorded(const engine::Job& job, const Tally& tally, int field,
                             double factor = 1);
/// Those of a grid of starts, or else the members' indices.
std::vector<Axis> member_axes(const engine::Job& job);

}  // namespace carom::analysis
