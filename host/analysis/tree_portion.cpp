#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/boxes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/trees.hpp"

namespace carom::analysis {
namespace {

constexpr u64 kMostTrees = 10'000'000;

/// A window counts as a square of side 2, which the boundary map's grids cover.
BoxGrid window_grid_of(const Job& job) {
  return BoxGrid::over(2, 2 * job.options.box.value_or(kDefaultBox));
}

/// The two quantities that the window names, or else x and vx.
std::array<u32, 2> plane_of(const Job& job) {
  if (!job.options.window) return {0, 2};
  std::vector<u32> named;
  for (u32 quantity = 0; quantity < kNodeQuantities.size(); ++quantity)
    if (job.options.window->at(quantity)) named.push_back(quantity);
  if (named.size() != 2)
    throw InputError({"--window"}, "for portion it must name two quantities, as x=0:700,vx=-2:2");
  return {named[0], named[1]};
}

const tree::Portrait& portrait_of(const Model& model) {
  return *reinterpret_cast<const tree::Portrait*>(&model.numbers[model.tree->watch.of_steps.first]);
}

/// The share of the window in these boxes, of which the last column and row may overhang it.
double share_of_window(const BoxGrid& grid, std::span<const u32> bits) {
  double boxes = 0;
  for_each_set_bit(bits, [&](std::size_t box) {
    boxes += share_within(2, grid.side, box % grid.columns) *
             share_within(2, grid.side, box / grid.columns);
  });
  return boxes * (grid.side / 2) * (grid.side / 2);
}

}  // namespace

void plan_tree_portion(Job& job) {
  const std::vector<int> nodes = chosen_nodes(job);
  if (nodes.size() != 1) throw InputError({"--nodes"}, "portion takes one node");
  const double box = job.options.box.value_or(kDefaultBox);
  if (box < 1e-4 || box > 1)
    throw InputError({"--box"}, "for a tree it is a share of the window's sides, from 1e-4 to 1");
  if (job.members > kMostTrees) throw InputError("portion takes at most 1e7 trees");

  const BoxGrid grid = window_grid_of(job);
  const std::array<u32, 2> plane = plane_of(job);
  const Extents extents = extents_of(job, nodes, plane).front();
  const auto axis = [&](u32 quantity) {
    const auto [low, high] = extents.at(quantity);
    return observe::BinAxis{low, 1 / (box * (high - low)), static_cast<u32>(grid.columns)};
  };
  Model& model = job.model;
  engine::watch_nodes(model, nodes);
  model.tree->watch.marks_boxes = true;
  model.tree->watch.of_steps = {model.place_numbers<tree::Portrait>(
                                    {{0,
                                      plane[0],
                                      plane[1],
                                      0,
                                      axis(plane[0]),
                                      axis(plane[1]),
                                      {extents.at(plane[0]).high, extents.at(plane[1]).high}}}),
                                1};
  model.bitmap_words = grid.bitmap_words();
  model.bitmap_per_member = true;
  model.record_fields = kRungsOfALadder;
  record_motions(model);
}

/// Each member's bitmap gives way to its portions, in boxes of each size.
void condense_tree_portion(const Job& job, const MemberRange& members, Tally& tally) {
  const BoxGrid grid = window_grid_of(job);
  const u64 words = job.model.bitmap_words;
  for (u64 i = 0; i < members.count; ++i) {
    const auto bits = std::span(tally.marks).subspan(i * words, words);
    for (u64 rung = 0; rung < kRungsOfALadder; ++rung) {
      tally.records[i * job.model.record_fields + rung] =
          has_blown_up(job.model, tally, i)
              ? not_a_number()
              : share_of_window(grid.scaled(1 << rung), coarsen(grid, bits, 1 << rung));
    }
  }
  if (job.members > 1) tally.marks = std::vector<u32>();
}

void collect_tree_portion(const Job& job, const Tally& tally, Result& result) {
  if (tally.counts().sound() == 0) return;
  const tree::Portrait& portrait = portrait_of(job.model);
  const char* across = kNodeQuantities.at(portrait.column_quantity);
  const char* up = kNodeQuantities.at(portrait.row_quantity);
  const double box = window_grid_of(job).side / 2;

  Sheet ladder{"ladder", {"box", "phase_space_portion", "error"}};
  for (int rung = 0; rung < kRungsOfALadder; ++rung) {
    Sums sums;
    for (const double portion : recorded(job, tally, rung))
      if (!std::isnan(portion)) sums += Sums::of(portion, 0);
    const Measured mean = sums.mean_x();
    ladder.rows.push_back({box * (1 << rung), mean.value, mean.error_or_nan()});
    if (rung != 0) continue;
    result.estimates.push_back(
        mean.named("phase_space_portion", "share",
                   fmt::format("of {}'s {}={:g}:{:g},{}={:g}:{:g}, in boxes of {} of each side",
                               job.scene.tree->name_of(chosen_nodes(job).front()), across,
                               portrait.columns.low, portrait.high.x, up, portrait.rows.low,
                               portrait.high.y, box)));
  }
  result.sheets.push_back(std::move(ladder));
  if (job.members == 1) {
    result.arrays.push_back({"visited_boxes",
                             "boolean",
                             {scene_axis(up, portrait.rows), scene_axis(across, portrait.columns)},
                             Marks::unpack(window_grid_of(job), tally.marks).visited});
  } else if (keeps_records(job)) {
    result.arrays.push_back(
        {"phase_space_portion", "share", member_axes(job), recorded(job, tally, 0)});
  }
  if (result.estimates.front().value == 0)
    result.warnings.emplace_back("the node never entered the window");
}

}  // namespace carom::analysis
