#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/analysis/trace.hpp"
#include "host/engine/world_job.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"
#include "host/plot/walls.hpp"
#include "host/scene/world.hpp"

namespace carom::drawing {
namespace {

using engine::Job;
using State = std::vector<TraceRow>;
using Place3 = std::array<double, 3>;

constexpr std::size_t kMostBallsWithTrails = 24;
constexpr std::size_t kStatesOfATrail = 400;

/// From above, in front and a little to the side, with z upwards. The third number is nearness.
Place3 seen(const Place3& place) {
  const Vec2<double> level = rotate<double>({place[0], place[1]}, {std::cos(0.5), -std::sin(0.5)});
  const Vec2<double> tilted =
      rotate<double>({-level.y, place[2]}, {std::cos(0.36), -std::sin(0.36)});
  return {level.x, tilted.y, tilted.x};
}

/// About so many states of one world, from its start to its end.
std::vector<State> states_of(Job& job, std::size_t wanted) {
  std::vector<State> states;
  const auto keep = [&](const TraceRow& row) {
    if (row.body == 0) states.emplace_back();
    states.back().push_back(row);
  };
  job.options.every.reset();
  analysis::trace_member(job, {}, keep);
  if (states.empty()) throw std::runtime_error("this world does not reach its end; run tells why");
  const double end = states.front().front().t;
  if (wanted == 1 || end == 0) return states;
  const double interval = end / static_cast<double>(wanted - 1);
  const double step = engine::tick_of(job);
  job.options.every =
      job.scene.world->is_stepped() ? step * std::ceil(interval / step - 1e-9) : interval;
  states.clear();
  analysis::trace_member(job, {.begins_at_zero = true}, keep);
  return states;
}

/// Its own run, cut short at a number of collisions, or where a ball would cross the box five
/// times.
Job job_of(const Scene& scene, Options options) {
  options.observe.emplace();
  Job job(scene, options);
  if (has_length(options)) return job;
  const scene::World& world = *job.scene.world;
  const double longest =
      5 * world.laws.box[0].value / (job.scales->typical_speed * job.model.world->units.speed);
  const double own =
      job.model.world->is_timed ? job.model.world->max_time * engine::tick_of(job) : HUGE_VAL;
  options.collisions =
      std::min<u64>(job.options.collisions.value_or(~u64{0}), 10'000 + 100 * world.balls.size());
  options.steps = job.options.steps;
  options.time =
      world.has_box() && own > longest ? std::max(longest, world.laws.dt.value) : job.options.time;
  return {scene, options};
}

class WorldPainter {
 public:
  WorldPainter(const Job& job, std::vector<State> states, bool colours_by_speed)
      : states_(std::move(states)), is_flat_(job.scene.world->dimensions == 2) {
    const scene::World& world = *job.scene.world;
    std::vector<double> speeds;
    for (const State& state : states_)
      for (const TraceRow& ball : state) speeds.push_back(std::hypot(ball.vx, ball.vy, ball.vz));
    if (colours_by_speed) view_.bar = bar_over(label_of("speed"), speeds);
    for (const scene::Ball& ball : world.balls)
      colours_.emplace(static_cast<std::int64_t>(ball.recipe.colour.value),
                       distinct_colour(colours_.size()));
    has_trails_ = is_flat_ && world.balls.size() <= kMostBallsWithTrails &&
                  world.boundary != spheres::Boundary::kPeriodic;
    if (world.has_box() && (job.geometry.faces.empty() || job.geometry.cell)) add_box(world);

    view_.has_axes = is_flat_;
    view_.layers = {behind_, in_front_};
    for (const State& state : states_) view_.layers.push_back(balls_of(state, 1));
    fit_with_table(view_, job);
    view_.layers = walls_of(job, view_);
    view_.layers.push_back(behind_);
  }

  std::size_t frames() const { return states_.size(); }

  Picture at(std::size_t frame) const {
    const State& state = states_.at(frame);
    Panel panel = view_;
    for (std::size_t ball = 0; ball < state.size() && has_trails_; ++ball) {
      Layer& trail = panel.layers.emplace_back(
          Layer{.colours = {faded(colour_of(state[ball]), 0.6)}, .width = 0.8});
      for (const State& earlier : std::span(states_).first(frame + 1)) {
        trail.x.push_back(earlier[ball].x);
        trail.y.push_back(earlier[ball].y);
      }
    }
    panel.layers.insert(panel.layers.end(),
                        {balls_of(state, state.size() > 600 ? 5 : 16), in_front_});
    return {"scene", fmt::format("t = {:#.3g}", state.front().t), {panel}};
  }

 private:
  Colour colour_of(const TraceRow& ball) const {
    return view_.bar ? view_.bar->at(std::hypot(ball.vx, ball.vy, ball.vz))
                     : colours_.at(ball.colour);
  }

  Place3 place_of(const Place3& place) const { return is_flat_ ? place : seen(place); }

  /// The edges at the corner nearest to the eye pass in front of the balls.
  void add_box(const scene::World& world) {
    const bool is_periodic = world.boundary == spheres::Boundary::kPeriodic;
    behind_.is_dashed = in_front_.is_dashed = is_periodic;
    const auto corner = [&](unsigned bits) {
      Place3 place{};
      for (unsigned k = 0; k < 3; ++k)
        place.at(k) = world.laws.box[k].value * ((bits >> k) % 2 - 0.5);
      return place_of(place);
    };
    constexpr unsigned kFarthest = 0b010;
    for (unsigned from = 0; from < (is_flat_ ? 4U : 8U); ++from) {
      for (unsigned bit = 1; bit < (is_flat_ ? 4U : 8U); bit *= 2) {
        if ((from & bit) != 0) continue;
        Layer& edges =
            !is_flat_ && (from == kFarthest || from + bit == kFarthest) ? behind_ : in_front_;
        edges.x.insert(edges.x.end(), {corner(from)[0], corner(from + bit)[0], NAN});
        edges.y.insert(edges.y.end(), {corner(from)[1], corner(from + bit)[1], NAN});
      }
    }
  }

  /// A ball is shaded by ever smaller and lighter discs, which drift towards the light.
  Layer balls_of(State state, int shades) const {
    const auto nearness = [&](const TraceRow& ball) {
      return place_of({ball.x, ball.y, ball.z})[2];
    };
    std::ranges::stable_sort(state, {}, nearness);
    Layer discs{.kind = Layer::Kind::kDiscs};
    for (const TraceRow& ball : state) {
      const Place3 center = place_of({ball.x, ball.y, ball.z});
      const Colour colour = colour_of(ball);
      for (int shade = 0; shade < (ball.door == 0 ? shades : 0); ++shade) {
        const double inwards = std::pow(shade / static_cast<double>(shades), 1.25);
        discs.x.push_back(center[0] - 0.32 * inwards * ball.radius);
        discs.y.push_back(center[1] + 0.38 * inwards * ball.radius);
        discs.spans.push_back((1 - inwards) * ball.radius);
        discs.colours.push_back(inwards < 0.5
                                    ? mixed(colour, kInk, (0.5 - inwards) * (is_flat_ ? 0.6 : 1.1))
                                    : mixed(colour, kPaper, 1.4 * (inwards - 0.5)));
      }
    }
    return discs;
  }

  std::vector<State> states_;
  bool is_flat_, has_trails_ = false;
  Panel view_ = plan_view();
  Layer behind_{.colours = {kGrey}, .width = 0.8}, in_front_{.colours = {kInk}};
  std::map<std::int64_t, Colour> colours_;
};

}  // namespace

Animation world_in(const Scene& scene, const Options& options, std::size_t frames) {
  Job job = job_of(scene, options);
  analysis::plan_trace(job, options);
  const std::size_t of_a_still =
      job.scene.world->balls.size() <= kMostBallsWithTrails ? kStatesOfATrail : 1;
  const auto painter = std::make_shared<WorldPainter>(
      job, states_of(job, frames != 0 ? frames : of_a_still), options.colours_by_speed);
  const std::size_t first = frames != 0 ? 0 : painter->frames() - 1;
  return {painter->frames() - first, [=](std::size_t frame) { return painter->at(first + frame); }};
}

}  // namespace carom::drawing
