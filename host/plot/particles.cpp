#include <fmt/format.h>

#include <algorithm>

#include "host/analysis/trace.hpp"
#include "host/engine/replay.hpp"
#include "host/engine/starts.hpp"
#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "host/plot/subjects.hpp"
#include "host/plot/walls.hpp"

namespace carom::drawing {
namespace {

using engine::Job;
using Path = std::vector<TraceRow>;

constexpr u64 kOrbits = 3, kBeam = 2000;
constexpr u64 kCollisions = 30;
/// Of all orbits together.
constexpr double kMostPoints = 2e6;
/// Half the beam's width, in radians, and its length in typical flights.
constexpr double kSpread = 0.03;
constexpr u64 kFlightsOfABeam = 14;

/// Adds a member's collisions, or its samples in time. True if it then flies off in a straight
/// line.
bool follow(Job& job, u64 member, std::optional<double> every, Path& path) {
  job.options.member = member;
  job.options.every = every;
  const Result result =
      analysis::trace_member(job, {.begins_at_zero = true}, [&](const TraceRow& row) {
        if (static_cast<double>(path.size()) * static_cast<double>(job.members) > kMostPoints)
          throw InputError("a picture takes 2e6 points; give fewer members or collisions");
        path.push_back(row);
      });
  return result.counts.escaped != 0 && job.scene.doors.empty() && !job.model.dynamics &&
         !job.scene.bends();
}

TraceRow flown_on(TraceRow row, double until) {
  row.x += (until - row.t) * row.vx;
  row.y += (until - row.t) * row.vy;
  row.t = until;
  return row;
}

double crossing_time(const Job& job) {
  return static_cast<double>(job.geometry.bounds.size()) * job.time_unit();
}

struct Orbit {
  Path path;
  std::size_t collisions = 0;
  bool flies_off = false;
};

/// Collisions keep its corners sharp, and samples between them its curves round.
Orbit orbit_of(Job& job, u64 member) {
  Orbit orbit;
  Path& path = orbit.path;
  orbit.flies_off = follow(job, member, {}, path);
  orbit.collisions = path.size();
  double end = path.empty() ? 0 : path.back().t;
  if (job.options.time && path.size() < job.options.collisions.value_or(~u64{0}))
    end = *job.options.time;
  if (end == 0 && job.scene.omega != 0) end = 2 * kPi / std::abs(job.scene.omega);
  if (end == 0) end = 10 * job.time_unit();
  const double samples = job.model.dynamics || job.scene.bends()
                             ? std::min(1500 + 60 * static_cast<double>(path.size()),
                                        kMostPoints / 4 / static_cast<double>(job.members))
                             : 1;
  follow(job, member, end / samples, path);
  std::ranges::stable_sort(path, {}, &TraceRow::t);
  return orbit;
}

/// Its places at so many equal intervals, as far as it is not gone.
Path samples_of(Job& job, u64 member, double interval, std::size_t count) {
  Path path;
  if (!follow(job, member, interval, path) || path.empty()) return path;
  Path collisions{path.front()};
  follow(job, member, {}, collisions);
  while (path.size() < count)
    path.push_back(flown_on(collisions.back(), static_cast<double>(path.size()) * interval));
  return path;
}

Layer line_of(const Path& path, const Colour& colour, double width) {
  Layer line{.colours = {colour}, .width = width};
  for (const TraceRow& row : path) {
    line.x.push_back(row.x);
    line.y.push_back(row.y);
  }
  return line;
}

void colour_by_speed(Panel& panel, const std::vector<Path>& paths) {
  std::vector<double> speeds;
  for (const Path& path : paths)
    for (const TraceRow& row : path) speeds.push_back(std::hypot(row.vx, row.vy));
  const ColourBar& bar = panel.bar.emplace(bar_over(label_of("speed"), speeds));
  auto speed = speeds.begin();
  for (Layer& line : panel.layers) {
    line.colours.resize(line.x.size());
    for (Colour& colour : line.colours) colour = bar.at(*speed++);
  }
}

/// A few of the members of a run, for a short while unless the options say how long.
Job job_of(const Scene& scene, Options options, u64 members) {
  const scene::Description description = scene::describe(scene);
  options.observe.emplace();
  const std::optional<Starts> starts =
      options.starts ? options.starts : description.defaults.starts;
  const bool is_drawn = !starts || engine::is_drawn(*starts);
  if (!options.members && is_drawn) options.members = members;
  Job job(scene, options);
  if (!options.members && !options.member && !is_drawn)
    job.members = std::min(job.members, std::max<u64>(members, 30));
  return job;
}

Picture orbits_in(const Scene& scene, Options options) {
  if (!has_length(options)) {
    const scene::Description description = scene::describe(scene);
    options.collisions = kCollisions;
    options.time = description.defaults.time;
    // A flight down a corridor could be of any length.
    if (description.lattice && !description.is_flow())
      options.time = 20 * length(description.lattice->first) / description.speed;
  }
  Job job = job_of(scene, options, kOrbits);

  if (options.member) {
    analysis::plan_trace(job, options);
    job.members = 1;
  }
  if (job.members > 10'000) throw InputError({"--members"}, "a picture takes up to 10000 orbits");
  std::vector<Path> paths;
  std::size_t collisions = 0;
  Panel panel = plan_view();
  for (u64 i = 0; i < job.members; ++i) {
    Orbit orbit = orbit_of(job, options.member.value_or(i));
    collisions += orbit.collisions;
    panel.layers.push_back(line_of(orbit.path, kInk, 1));
    Path& path = paths.emplace_back(std::move(orbit.path));
    if (orbit.flies_off && !path.empty())
      path.push_back(flown_on(path.back(), path.back().t + 10 * crossing_time(job)));
  }

  fit_with_table(panel, job);
  panel.layers.clear();
  const double width = std::clamp(9 / std::sqrt(static_cast<double>(collisions) + 1), 0.12, 0.9);
  Layer starts{.kind = Layer::Kind::kDots, .width = 4};
  for (const Path& path : paths) {
    const Colour colour = distinct_colour(panel.layers.size());
    panel.layers.push_back(line_of(path, colour, width));
    if (path.empty() || paths.size() > 30) continue;
    starts.x.push_back(path.front().x);
    starts.y.push_back(path.front().y);
    starts.colours.push_back(options.colours_by_speed ? kInk : colour);
  }
  if (options.colours_by_speed) colour_by_speed(panel, paths);
  panel.layers.append_range(walls_of(job, panel));
  panel.layers.insert(panel.layers.end(), {implicit_walls_of(job, panel, 0), starts});
  return {
      "scene", paths.size() == 1 ? "an orbit" : fmt::format("{} orbits", paths.size()), {panel}};
}

/// The first that takes the most collisions, of the few that it may: another could leave at once.
u64 liveliest_member(Job& job) {
  std::pair<std::size_t, u64> best;
  for (u64 member = 0; member < job.members; ++member) {
    Path path;
    follow(job, member, {}, path);
    if (path.size() > best.first) best = {path.size(), member};
  }
  return best.second;
}

/// A narrow fan about one start, unless the options give starts of another kind.
Options with_beam(const Scene& scene, Options options) {
  if (options.starts && !std::holds_alternative<SingleStart>(*options.starts)) return options;
  const u64 members = std::exchange(options.members, {}).value_or(kBeam);
  if (members > 100'000) throw InputError({"--members"}, "a beam takes up to 1e5");
  Options probe = options;
  probe.collisions = 4;
  probe.time = options.time ? options.time : scene::describe(scene).defaults.time;
  if (!probe.time) probe.time = 1e3 * crossing_time(job_of(scene, probe, 1));
  Job job = job_of(scene, probe, 100);
  Path path;
  follow(job, options.member ? *options.member : liveliest_member(job), crossing_time(job), path);
  if (path.empty()) throw InputError("this member does not move; give the beam another --start");
  const TraceRow first = path.front();
  ListedStarts beam;
  for (u64 i = 0; i < members; ++i) {
    const double angle =
        kSpread * (static_cast<double>(2 * i + 1) / static_cast<double>(members) - 1);
    const auto [vx, vy] = rotate<double>({first.vx, first.vy}, {std::cos(angle), std::sin(angle)});
    beam.rows.push_back({first.x, first.y, vx, vy});
  }
  options.starts = std::move(beam);
  options.members = members;
  return options;
}

Animation beam_in(const Scene& scene, Options options, std::size_t frames) {
  options = with_beam(scene, std::move(options));
  if (!options.time) {
    const Job first = job_of(scene, options, kBeam);
    const double flight =
        first.geometry.is_open() ? crossing_time(first) / 5 : first.free_path() * first.time_unit();
    options.time =
        static_cast<double>(std::exchange(options.collisions, {}).value_or(kFlightsOfABeam)) *
        flight;
  }
  options.member.reset();
  const auto job = std::make_shared<Job>(job_of(scene, options, kBeam));
  const double interval = *options.time / static_cast<double>(frames - 1);
  const auto clouds =
      std::make_shared<std::vector<Layer>>(frames, Layer{.kind = Layer::Kind::kDots, .width = 2});
  const ColourBar by_member{{.high = static_cast<double>(job->members)}, rising_colours()};
  Panel view = plan_view();
  for (u64 member = 0; member < job->members; ++member) {
    const Path path = samples_of(*job, member, interval, frames);
    for (std::size_t frame = 0; frame < std::min(frames, path.size()); ++frame) {
      Layer& cloud = (*clouds)[frame];
      cloud.x.push_back(path[frame].x);
      cloud.y.push_back(path[frame].y);
      cloud.colours.push_back(by_member.at(0.92 * static_cast<double>(member)));
    }
  }
  if (!job->geometry.is_open() || job->model.dynamics) view.layers = *clouds;
  fit_with_table(view, *job);
  view.layers = walls_of(*job, view);
  return {frames, [=](std::size_t frame) -> Picture {
            const double time = static_cast<double>(frame) * interval;
            Panel panel = view;
            panel.layers.insert(panel.layers.end(),
                                {implicit_walls_of(*job, view, time), clouds->at(frame)});
            return {"beam", fmt::format("t = {:#.3g}", time), {panel}};
          }};
}

}  // namespace

Animation particles_in(const Scene& scene, const Options& options, std::size_t frames) {
  if (frames != 0) return beam_in(scene, options, frames);
  return {1, [picture = orbits_in(scene, options)](std::size_t /*frame*/) { return picture; }};
}

}  // namespace carom::drawing
