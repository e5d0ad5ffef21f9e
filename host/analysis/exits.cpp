#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

// Where members leave: by door, by the door that they came in by, and by their start.

namespace carom::analysis {
namespace {

/// Between more doors, the transmissions are given only as a table.
constexpr int kMostDoorsNamed = 4;
/// The side of the boxes of the basin entropy, in cells.
constexpr u32 kBoxSide = 5;

bool is_injected(const Job& job) {
  return job.model.structure.starts == billiard::StartKind::kDoor;
}

class ExitCounts {
 public:
  ExitCounts(const Job& job, const Tally& tally)
      : exits_{job.model.settings.observers.exits}, tally_(tally), is_injected_(is_injected(job)) {}

  int doors() const { return static_cast<int>(exits_.settings.doors); }
  u64 between(int entrance, int exit) const { return tally_.bins[exits_.bin_of(entrance, exit)]; }

  u64 from(int entrance) const {
    u64 sum = 0;
    for (int exit = observe::kPinnedInside; exit <= doors(); ++exit) sum += between(entrance, exit);
    return sum;
  }

  u64 to(int exit) const {
    u64 sum = 0;
    for (int entrance = 0; entrance <= (is_injected_ ? doors() : 0); ++entrance)
      sum += between(entrance, exit);
    return sum;
  }

 private:
  observe::Exits exits_;
  const Tally& tally_;
  bool is_injected_;
};

void add_transmission(const Job& job, const ExitCounts& counts, Result& result) {
  Sheet sheet{"transmission", {"from", "to", "members", "share", "error"}};
  std::vector<double> matrix;
  for (int from = 1; from <= counts.doors(); ++from) {
    const u64 injected = counts.from(from);
    for (int to = observe::kUndecided; to <= counts.doors(); ++to) {
      const u64 count = counts.between(from, to);
      const Measured share = injected != 0 ? share_of(count, injected) : Measured{not_a_number()};
      if (count != 0)
        sheet.rows.push_back(
            {1.0 * from, 1.0 * to, static_cast<double>(count), share.value, share.error_or_nan()});
      if (to < 1) continue;
      matrix.push_back(share.value);
      if (injected == 0 || counts.doors() > kMostDoorsNamed) continue;
      result.estimates.push_back(share.named(
          fmt::format("transmission_{}_to_{}", job.scene.doors[from - 1], job.scene.doors[to - 1]),
          "share"));
    }
  }
  const observe::BinAxis doors{0.5, 1, static_cast<u32>(counts.doors())};
  result.arrays.push_back(
      {"transmission", "share", {scene_axis("from", doors), scene_axis("to", doors)}, matrix});
  result.sheets.push_back(std::move(sheet));
}

/// Gibbs's entropy of the exits in the box at this corner. None, if no cell of it is decided.
std::optional<double> entropy_in_box(const std::int32_t* corner, u32 width) {
  std::map<std::int32_t, double> cells;
  double decided = 0;
  for (u32 i = 0; i < kBoxSide * kBoxSide; ++i) {
    const std::int32_t exit = corner[std::size_t{i / kBoxSide} * width + i % kBoxSide];
    if (exit < 0) continue;
    ++cells[exit];
    ++decided;
  }
  if (decided == 0) return std::nullopt;
  double entropy = 0;
  for (const auto& [exit, count] : cells) entropy -= count / decided * log(count / decided);
  return entropy;
}

void add_basin_entropy(const std::vector<std::int32_t>& basins, const GridSize& grid,
                       Result& result) {
  double sum = 0;
  double boxes = 0;
  double mixed_boxes = 0;
  for (std::size_t row = 0; row + kBoxSide <= grid.height; row += kBoxSide) {
    for (std::size_t column = 0; column + kBoxSide <= grid.width; column += kBoxSide) {
      const auto entropy = entropy_in_box(&basins[row * grid.width + column], grid.width);
      if (!entropy) continue;
      sum += *entropy;
      ++boxes;
      mixed_boxes += *entropy > 0 ? 1 : 0;
    }
  }
  const auto undecided = std::ranges::count_if(basins, [](std::int32_t exit) { return exit < 0; });
  if (boxes > 0) {
    result.estimates.push_back(
        {"basin_entropy",
         sum / boxes,
         {},
         "nat",
         fmt::format("over {0} boxes of {1}x{1} cells, without {2} undecided cells", boxes,
                     kBoxSide, undecided)});
  }
  if (mixed_boxes > 0) {
    result.estimates.push_back({"boundary_basin_entropy",
                                sum / mixed_boxes,
                                {},
                                "nat",
                                fmt::format("over the {} boxes with several exits", mixed_boxes)});
  }
}

void add_records(const Job& job, const Tally& tally, Result& result) {
  const observe::RecordSettings& fields = job.model.settings.observers.records;
  if (fields.exit < 0) return;
  const std::vector<double> exits = recorded(job, tally, fields.exit);
  std::vector<std::int32_t> basins(exits.begin(), exits.end());
  if (const auto* grid = std::get_if<GridStarts>(&job.options.starts.value());
      grid != nullptr && !job.scene.doors.empty())
    add_basin_entropy(basins, grid->size, result);
  const std::vector<Axis> axes = member_axes(job);
  result.arrays.push_back({"basins", "door", axes, std::move(basins)});
  result.arrays.push_back(
      {"escape_times", "time", axes, recorded(job, tally, fields.lifetime, job.time_unit())});
  if (fields.exit_angle >= 0)
    result.arrays.push_back(
        {"exit_angles", "radian", axes, recorded(job, tally, fields.exit_angle)});
}

}  // namespace

void plan_exits(Job& job) {
  Model& model = job.model;
  if (model.structure.stops.at_doors) {
    model.structure.observers.exits = true;
    observe::ExitSettings& settings = model.settings.observers.exits;
    settings.doors = static_cast<u32>(job.scene.doors.size());
    settings.first_bin = model.place_bins(observe::Exits{settings}.columns() *
                                          (is_injected(job) ? settings.doors + 1 : 1));
  }
  if (!job.observes(Observer::kEscape) || !keeps_records(job)) return;
  observe::RecordSettings& fields = model.settings.observers.records;
  fields.exit = model.place_record();
  fields.lifetime = model.place_record();
  if (job.geometry.is_open()) fields.exit_angle = model.place_record();
}

void collect_exits(const Job& job, const Tally& tally, Result& result) {
  if (job.model.structure.observers.exits) {
    const ExitCounts counts(job, tally);
    const u64 members = std::max<u64>(job.members - counts.to(observe::kPinnedInside), 1);
    for (int door = 1; door <= counts.doors(); ++door) {
      result.estimates.push_back(share_of(counts.to(door), members)
                                     .named("escaped_by_" + job.scene.doors[door - 1], "share"));
    }
    if (is_injected(job)) add_transmission(job, counts, result);
  }
  add_records(job, tally, result);
}

}  // namespace carom::analysis
