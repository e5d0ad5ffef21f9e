#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "host/analysis/axes.hpp"
#include "host/analysis/trees.hpp"
#include "host/engine/backends.hpp"

namespace carom::analysis {
namespace {

u64 fields_of_a_snapshot(const Model& model) {
  return 1 + 4 * static_cast<u64>(model.tree->structure.watched);
}

int place_snapshots(Model& model, u64 count) {
  return static_cast<int>(std::exchange(model.record_fields,
                                        model.record_fields + count * fields_of_a_snapshot(model)));
}

Snapshot snapshot_at(const Model& model, const Tally& tally, u64 member, u64 field) {
  const double* record = record_of(model, tally, member, field);
  return {*record,
          {reinterpret_cast<const tree::Node<double>*>(record + 1),
           static_cast<std::size_t>(model.tree->structure.watched)}};
}

/// What a few members cover after their warm-up, in a run that takes a second or so at most.
std::vector<Extents> try_out(const Job& job, std::span<const int> nodes) {
  constexpr double kMostNodeSteps = 1e7;
  constexpr double kMostStates = 1e6;
  const tree::Settings& settings = *job.model.tree;
  const double steps = std::min(
      settings.steps,
      std::ceil(std::max(kMostNodeSteps / settings.structure.nodes, 4 * settings.wavelength.high)));
  const u64 members = std::min<u64>(job.members, job.scene.tree->has_many_winds() ? 64 : 16);
  const double samples =
      std::clamp(kMostStates / static_cast<double>(members * nodes.size()), 100.0, 4000.0);
  // An odd fraction, so that samples do not fall on the same few phases of the wind.
  Recording trial(job, nodes, steps, steps <= samples ? 1 : std::floor(steps / samples) + 0.618);
  trial.model().tree->grid_columns = 0;  // A grid's first members lie in one corner of it.
  const Tally tally = engine::open_cpu(job.options)->run(trial.model(), {0, members});

  constexpr tree::Range kEmpty{HUGE_VAL, -HUGE_VAL};
  std::vector<Extents> extents(nodes.size(), {kEmpty, kEmpty, kEmpty, kEmpty});
  for (u64 member = 0; member < members; ++member) {
    if (has_blown_up(trial.model(), tally, member)) continue;
    for (const auto& [time, states] : trial.snapshots(tally, member)) {
      for (std::size_t i = 0; i < states.size() && time > settings.warm_up * steps; ++i) {
        const auto values = std::bit_cast<std::array<double, 4>>(states[i]);
        std::ranges::transform(extents[i], values, extents[i].begin(), [](auto range, double x) {
          return tree::Range{std::min(range.low, x), std::max(range.high, x)};
        });
      }
    }
  }
  return extents;
}

/// Other members, and later times, go a little further than a trial does.
tree::Range widened(const tree::Range& range) {
  if (range.low > range.high) return {-1, 1};
  const double margin = range.varies() ? 0.2 * (range.high - range.low) : 1;
  return {range.low - margin, range.high + margin};
}

}  // namespace

std::vector<int> chosen_nodes(const Job& job) {
  const scene::Tree& tree = *job.scene.tree;
  const std::string first_tip = "T" + std::string(static_cast<std::size_t>(tree.levels) - 1, 'L');
  std::vector<int> nodes;
  for (const std::string& name : job.options.nodes.value_or(std::vector{first_tip})) {
    if (name == "all") return all_nodes(job);
    const std::optional<int> node = tree.node_named(name);
    if (!node) {
      throw InputError({"--nodes"}, fmt::format("the tree has no node '{}'; its nodes are T to {}",
                                                name, tree.name_of(tree.nodes() - 1)));
    }
    if (!std::ranges::contains(nodes, *node)) nodes.push_back(*node);
  }
  if (nodes.empty()) throw InputError({"--nodes"}, "needs at least one node");
  return nodes;
}

std::vector<int> all_nodes(const Job& job) {
  return std::views::iota(0, job.model.tree->structure.nodes) | std::ranges::to<std::vector>();
}

void record_motions(Model& model) {
  int& field = model.tree->watch.motion_record;
  if (field < 0) field = model.place_record();
}

bool has_blown_up(const Model& model, const Tally& tally, u64 member) {
  return *record_of(model, tally, member, model.tree->watch.motion_record) ==
         static_cast<double>(tree::Motion::kBlownUp);
}

int record_winds(Model& model) {
  model.tree->watch.wind_record = model.place_record();
  model.place_record();
  return model.tree->watch.wind_record;
}

void record_strobes(Model& model, u64 strobes) {
  // One more stays empty, and marks the end.
  model.tree->watch.strobes_record = place_snapshots(model, strobes + 1);
}

std::vector<Snapshot> strobes_of(const Model& model, const Tally& tally, u64 member) {
  std::vector<Snapshot> strobes;
  for (auto field = static_cast<u64>(model.tree->watch.strobes_record);;
       field += fields_of_a_snapshot(model)) {
    const Snapshot strobe = snapshot_at(model, tally, member, field);
    if (strobe.time == 0) return strobes;
    strobes.push_back(strobe);
  }
}

Recording::Recording(const Job& job, std::span<const int> nodes, double steps,
                     std::optional<double> interval)
    : model_(job.model) {
  model_.tree = std::make_shared<tree::Settings>(*job.model.tree);
  tree::Settings& settings = *model_.tree;
  settings.steps = steps;
  settings.structure.tangents = 0;
  settings.watch = {.interval = interval.value_or(steps + 1)};
  settings.objective.record = -1;
  model_.record_fields = 0;
  engine::watch_nodes(model_, nodes);
  record_motions(model_);
  settings.watch.end_record = place_snapshots(model_, 1);
  record_strobes(model_, static_cast<u64>(steps / settings.watch.interval) + 1);
}

std::vector<Snapshot> Recording::snapshots(const Tally& tally, u64 member) const {
  std::vector<Snapshot> all = strobes_of(model_, tally, member);
  const Snapshot end =
      snapshot_at(model_, tally, member, static_cast<u64>(model_.tree->watch.end_record));
  if (has_blown_up(model_, tally, member)) return all;
  // One that is at the end but for rounding gives way to it.
  if (!all.empty() && all.back().time >= end.time * (1 - 1e-15)) all.pop_back();
  all.push_back(end);
  return all;
}

std::vector<Extents> extents_of(const Job& job, std::span<const int> nodes,
                                std::span<const u32> quantities) {
  const Window window = job.options.window.value_or(Window{});
  const bool is_stated = std::ranges::all_of(
      quantities, [&](u32 quantity) { return window.at(quantity).has_value(); });
  std::vector<Extents> extents =
      is_stated ? std::vector<Extents>(nodes.size()) : try_out(job, nodes);
  for (Extents& of_node : extents) {
    std::ranges::transform(of_node, window, of_node.begin(), [](auto range, const auto& stated) {
      return stated ? tree::Range{stated->front(), stated->back()} : widened(range);
    });
  }
  return extents;
}

}  // namespace carom::analysis
