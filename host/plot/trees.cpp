#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/analysis/trace.hpp"
#include "host/analysis/trees.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"
#include "host/plot/walls.hpp"

namespace carom::drawing {
namespace {

using engine::Job;
using State = std::vector<TraceRow>;

constexpr double kCyclesOfAPortrait = 24, kCyclesOfASway = 3;
constexpr std::size_t kGhosts = 12;

/// Unless the options give a length, it runs for so many cycles.
Job job_of(const Scene& scene, Options options, double cycles) {
  if (!has_length(options))
    options.time = std::ceil(cycles * scene::describe(scene).tree->wavelength.high);
  Job job(scene, options);
  // The first of a grid has its weakest wind.
  if (const tree::Settings& winds = *job.model.tree; !options.member)
    job.options.member = u64{winds.grid_rows / 2} * winds.grid_columns + winds.grid_columns / 2;
  return job;
}

/// The chosen nodes at about so many times.
std::vector<State> states_of(Job& job, double wanted) {
  job.options.every = std::max(1.0, job.model.tree->steps / wanted);
  analysis::plan_trace(job, job.options);
  std::vector<State> states;
  const Result result = analysis::trace_member(job, {}, [&](const TraceRow& row) {
    if (states.empty() || states.back().front().t != row.t) states.emplace_back();
    states.back().push_back(row);
  });
  if (!result.succeeded()) throw std::runtime_error(result.warnings.at(0));
  return states;
}

/// A layer for each level, ever thinner.
std::vector<Layer> limbs_of(const scene::Tree& tree, const State& state, const Colour& colour,
                            double width) {
  std::vector<Layer> levels(static_cast<std::size_t>(tree.levels), {.colours = {colour}});
  tree::for_each_node(tree.nodes(), tree.branches(), [&](const tree::Walk& at) {
    const TraceRow& node = state[static_cast<std::size_t>(at.node)];
    Vec2<double> parent = tree.root_position;
    if (at.parent >= 0)
      parent = {state[static_cast<std::size_t>(at.parent)].x,
                state[static_cast<std::size_t>(at.parent)].y};
    Layer& level = levels[static_cast<std::size_t>(at.level)];
    level.width = width * std::pow(0.68, at.level);
    level.x.insert(level.x.end(), {parent.x, node.x, NAN});
    level.y.insert(level.y.end(), {parent.y, node.y, NAN});
  });
  return levels;
}

Layer tips_of(const scene::Tree& tree, const State& state, const std::optional<ColourBar>& bar) {
  const auto tips =
      static_cast<std::size_t>(std::lround(std::pow(tree.branches(), tree.levels - 1)));
  Layer dots{.kind = Layer::Kind::kDots,
             .width = std::clamp(24 / std::sqrt(static_cast<double>(tips)), 1.0, 7.0)};
  for (const TraceRow& tip : std::span(state).last(tips)) {
    dots.x.push_back(tip.x);
    dots.y.push_back(tip.y);
    dots.colours.push_back(bar ? bar->at(std::hypot(tip.vx, tip.vy)) : distinct_colour(2));
  }
  return dots;
}

}  // namespace

Animation tree_in(const Scene& scene, const Options& options, std::size_t frames) {
  Job job = job_of(scene, options, frames != 0 ? kCyclesOfASway : kCyclesOfASway + 0.3);
  job.options.nodes = {"all"};
  const std::shared_ptr<const scene::Tree> tree = job.scene.tree;
  const auto states = std::make_shared<std::vector<State>>(
      states_of(job, static_cast<double>(frames != 0 ? frames : kGhosts)));

  Panel view = plan_view();
  std::vector<double> speeds;
  for (const State& state : *states) {
    view.layers.append_range(limbs_of(*tree, state, mixed(kPale, kPaper, 0.1), 3));
    for (const TraceRow& node : state) speeds.push_back(std::hypot(node.vx, node.vy));
  }
  fit(view);
  std::swap(view.y.low, view.y.high);
  if (frames != 0) view.layers.clear();
  if (options.colours_by_speed) view.bar = bar_over(label_of("speed"), speeds);
  const std::size_t first = frames != 0 ? 0 : states->size() - 1;
  return {states->size() - first, [=](std::size_t frame) -> Picture {
            const State& state = states->at(first + frame);
            Panel panel = view;
            panel.layers.append_range(limbs_of(*tree, state, {0.36, 0.24, 0.15}, 7));
            panel.layers.push_back(tips_of(*tree, state, view.bar));
            return {"scene", fmt::format("step {:.0f}", state.front().t), {panel}};
          }};
}

Picture portraits_in(const Scene& scene, const Options& options) {
  constexpr double kPointsOfAPortrait = 1e5;
  Job job = job_of(scene, options, kCyclesOfAPortrait);
  const std::vector<int> nodes = analysis::chosen_nodes(job);
  if (!job.options.nodes) job.options.nodes = {job.scene.tree->name_of(nodes.front())};
  const std::vector<State> states =
      states_of(job, kPointsOfAPortrait / static_cast<double>(nodes.size()));
  const auto settled = std::span(states).subspan(
      static_cast<std::size_t>(job.scene.tree->warm_up * static_cast<double>(states.size())));

  constexpr std::array kParts{&TraceRow::x, &TraceRow::y, &TraceRow::vx, &TraceRow::vy};
  Picture picture{"portraits", "portraits"};
  for (const auto& [name, quantities] : analysis::kPlanes) {
    const auto [across, up] = quantities;
    Panel& panel =
        picture.panels.emplace_back(Panel{.x = {label_of(analysis::kNodeQuantities.at(across))},
                                          .y = {label_of(analysis::kNodeQuantities.at(up))}});
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Layer& line = panel.layers.emplace_back(Layer{.colours = {distinct_colour(i)}, .width = 0.5});
      if (picture.panels.size() == 1 && nodes.size() <= 8) line.label = states.front()[i].node;
      for (const State& state : settled) {
        line.x.push_back(state[i].*kParts.at(across));
        line.y.push_back(state[i].*kParts.at(up));
      }
    }
    fit(panel);
    if (kParts.at(up) == &TraceRow::y) std::swap(panel.y.low, panel.y.high);
  }
  return picture;
}

}  // namespace carom::drawing
