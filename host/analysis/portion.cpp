#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/boxes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/trees.hpp"
#include "host/engine/replay.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace analysis {
namespace {

constexpr double kMostBoxes = 1e8;
/// Rows and columns are counted in floats.
constexpr double kMostColumns = 1 << 24;
constexpr u64 kMostOrbits = 10'000'000;

/// With fewer visits to a box, on average, many boxes have yet to be found.
constexpr double kEnoughVisits = 20;

bool is_countable(double length, double side) {
  return length / side * (2 / side) <= kMostBoxes && std::max(length, 2.0) / side <= kMostColumns;
}

BoxGrid grid_of(const Job& job) {
  const double length = job.perimeter();
  const double side = job.options.box.value_or(kDefaultBox);
  if (!is_countable(length, side)) {
    throw InputError({"--box"},
                     fmt::format("boxes of {} on a boundary of length {:.6g} are too many: the "
                                 "limits are 1e8 in all, and 1.6e7 in a row",
                                 side, length));
  }
  return BoxGrid::over(length, side);
}

void plan_marks(Job& job, const BoxGrid& grid) {
  job.model.structure.observers.boundary_marks = true;
  job.model.settings.observers.boundary = {
      {0, job.length_unit() / grid.side, static_cast<u32>(grid.columns)},
      {-1, 1 / grid.side, static_cast<u32>(grid.rows)}};
  job.model.bitmap_words = grid.bitmap_words();
}

void warn_if_short(Result& result, double visits, double boxes) {
  if (visits >= kEnoughVisits * boxes) return;
  result.warnings.push_back(
      fmt::format("the portions may read low, as each visited box was hit only {:.2g} times on "
                  "average; give more --collisions or a larger --box",
                  visits / boxes));
}

/// Boxes that an orbit only partly covers count in full, so a portion reads high in proportion to
/// the box. Aligned boxes do so erratically, as edges fall on or between their lines. Dilation is
/// their average over all alignments, and grows so evenly that it can be followed back to size 0.
Portions limit_of_small_boxes(const Marks& fine, const FlowWeights& weights, std::size_t factor) {
  const Marks five_wide = fine.dilated().dilated();
  const Portions near = weights.coverage(five_wide, factor);
  const Portions far = weights.coverage(five_wide.dilated(), factor);
  const auto at_zero = [](double at_five, double at_seven) {
    return std::clamp(at_five - 2.5 * (at_seven - at_five), 0.0, 1.0);
  };
  return {at_zero(near.boundary_map, far.boundary_map), at_zero(near.phase_space, far.phase_space)};
}

/// One orbit marks boxes so many times finer than asked for, from which the limit is taken.
std::size_t refinement_of(const BoxGrid& grid) {
  std::size_t factor = 4;
  while (!is_countable(grid.length, grid.side / static_cast<double>(factor))) factor /= 2;
  return factor;
}

BoxGrid refined(const BoxGrid& grid) {
  return grid.scaled(1 / static_cast<double>(refinement_of(grid)));
}

/// The boxes that one orbit, or its neighbours together, visit.
void collect_orbit(const Job& job, const Tally& tally, Result& result) {
  const BoxGrid grid = grid_of(job);
  const BoxGrid fine = refined(grid);
  const std::size_t factor = refinement_of(grid);
  const std::vector<u32> bits = coarsen(fine, tally.marks, factor);
  const FlowWeights weights(job, grid);
  const Portions portions = weights.portions(bits);
  const Portions limit = limit_of_small_boxes(Marks::unpack(fine, tally.marks), weights, factor);

  const std::string at_box = fmt::format("in boxes of {}", grid.side);
  result.estimates = {
      {"boundary_map_portion", portions.boundary_map, {}, "share", at_box},
      {"phase_space_portion", portions.phase_space, {}, "share", at_box},
      {"boundary_map_portion_limit", limit.boundary_map, {}, "share", "extrapolated to box 0"},
      {"phase_space_portion_limit", limit.phase_space, {}, "share", "extrapolated to box 0"}};

  Sheet ladder{"ladder",
               {"box", "boxes_visited", "boxes", "boundary_map_portion", "phase_space_portion"}};
  for (std::size_t scale = 1; scale < 1U << kRungsOfALadder; scale *= 2) {
    const BoxGrid rung = grid.scaled(static_cast<double>(scale));
    const Portions at_rung =
        scale == 1 ? portions : FlowWeights(job, rung).portions(coarsen(grid, bits, scale));
    const auto boxes = static_cast<double>(rung.size());
    ladder.rows.push_back({rung.side, std::round(at_rung.boundary_map * boxes), boxes,
                           at_rung.boundary_map, at_rung.phase_space});
  }
  result.sheets = {ladder};
  result.arrays = {{"visited_boxes",
                    "boolean",
                    {scene_axis("sin_phi", {-1, 1 / grid.side, static_cast<u32>(grid.rows)}),
                     scene_axis("arc_length", {0, 1 / grid.side, static_cast<u32>(grid.columns)})},
                    Marks::unpack(grid, bits).visited}};
  warn_if_short(result, static_cast<double>(tally.counts().events),
                portions.boundary_map * static_cast<double>(grid.size()));
}

/// Each member's bitmap gives way to its two portions.
void condense_bitmaps(const Job& job, const MemberRange& members, Tally& tally) {
  if (job.model.tree) {
    condense_tree_portion(job, members, tally);
    return;
  }
  if (!job.model.bitmap_per_member) return;
  const FlowWeights weights(job, grid_of(job));
  const u64 words = job.model.bitmap_words;
  for (u64 i = 0; i < members.count; ++i) {
    const Portions portions = weights.portions(std::span(tally.marks).subspan(i * words, words));
    tally.records[2 * i] = portions.boundary_map;
    tally.records[2 * i + 1] = portions.phase_space;
  }
  tally.marks = std::vector<u32>();
}

/// A portion for each member, and their means.
void collect_orbits(const Job& job, const Tally& tally, Result& result) {
  const BoxGrid grid = grid_of(job);
  Sheet orbits{"orbits",
               {"member", "x", "y", "vx", "vy", "boundary_map_portion", "phase_space_portion"}};
  Sums sums;
  for (u64 i = 0; i < job.members; ++i) {
    const double map = tally.records[2 * i];
    const double flow = tally.records[2 * i + 1];
    const auto [x, y, vx, vy] = engine::start_of(job, i);
    orbits.rows.push_back({static_cast<double>(i), x, y, vx, vy, map, flow});
    sums += Sums::of(map, flow);
  }
  const std::string note = fmt::format("the mean over orbits, in boxes of {}", grid.side);
  result.estimates = {sums.mean_x().named("boundary_map_portion", "share", note),
                      sums.mean_y().named("phase_space_portion", "share", note)};
  result.sheets.push_back(std::move(orbits));
  warn_if_short(result, static_cast<double>(tally.counts().events),
                static_cast<double>(sums.x) * static_cast<double>(grid.size()));
}

void plan_portion(Job& job) {
  if (job.model.world)
    throw InputError({job.scene.name},
                     "portion is for single particles and trees, and not for worlds of balls");
  const billiard::StartKind starts = job.model.structure.starts;
  if (job.model.tree) {
    plan_tree_portion(job);
  } else if (job.model.dynamics) {
    if (starts == billiard::StartKind::kSingle)
      throw InputError({"--start"},
                       "with forces or implicit walls, portion gives the chaotic fraction of many "
                       "starts; for one orbit, observe its lyapunov exponent");
    plan_chaos(job);
  } else if (starts == billiard::StartKind::kSingle) {
    plan_marks(job, refined(grid_of(job)));
  } else if (starts == billiard::StartKind::kListed ||
             (!job.has_default_starts && job.options.box)) {
    if (job.members > kMostOrbits) throw InputError("portion takes at most 1e7 separate orbits");
    plan_marks(job, grid_of(job));
    job.model.bitmap_per_member = true;
    job.model.record_fields = 2;
  } else {
    plan_chaos(job);
  }
}

void collect_portion(const Job& job, const Tally& tally, Result& result) {
  if (job.model.tree) {
    collect_tree_portion(job, tally, result);
  } else if (job.model.structure.observers.chaos) {
    collect_chaos(job, tally, result);
  } else if (job.model.bitmap_per_member) {
    collect_orbits(job, tally, result);
  } else {
    collect_orbit(job, tally, result);
  }
}

}  // namespace
}  // namespace analysis

Result portion(const Scene& scene, const Options& options) {
  return engine::conduct(
      "portion", scene, options,
      {analysis::plan_portion, analysis::collect_portion, analysis::condense_bitmaps});
}

}  // namespace carom
