#include "host/analysis/orbit_gradient.hpp"

#include <algorithm>

#include "host/engine/backends.hpp"
#include "host/engine/parallel.hpp"
#include "host/engine/replay.hpp"
#include "host/scene/source.hpp"
#include "host/table/moving_walls.hpp"

namespace carom::analysis {
namespace {

using engine::Job;
using table::Varied;

using table::with_values;

/// What orbits depend on, in the scene's units, with the derivatives from one on.
struct Givens {
  Givens(const Job& job, scene::Slopes& slopes, std::size_t first)
      : walls(job.scene, slopes, first) {
    const auto entry = [&](const char* table, const char* key) {
      return scene::entry_of(job.scene, table, key);
    };
    const auto pair = [&](const Vec2<double>& value, const scene::Value* parts) {
      return Vec2<Varied>{slopes.dual(value.x, parts, first),
                          slopes.dual(value.y, parts + 1, first)};
    };
    omega = slopes.dual(job.scene.omega, entry("particle", "omega"), first);
    duration = slopes.dual(job.options.time.value_or(0),
                           job.has_default_length ? entry("run", "time") : nullptr, first);
    if (const auto& lattice = job.scene.lattice) {
      const scene::Value::List& vectors = entry("table", "lattice")->pair("");
      periods = {pair(lattice->first, vectors[0].pair("").data()),
                 pair(lattice->second, vectors[1].pair("").data())};
    }

    const Starts& starts = job.options.starts.value();
    const auto* single = std::get_if<SingleStart>(&starts);
    const scene::Value* typed = entry("run", "start");
    if (single != nullptr && typed != nullptr && single->where.line == typed->where.line &&
        typed->is<scene::Value::List>()) {
      const scene::Value::List& parts = typed->list("");
      position = pair({}, parts.data());
      velocity = pair({}, &parts[2]);
    } else if (std::holds_alternative<PointStarts>(starts)) {
      const double speed = job.scene.speed;
      pace = slopes.dual(speed, entry("particle", "speed"), first) / speed *
             sqrt(slopes.dual(speed * speed / 2, entry("particle", "energy"), first) /
                  (speed * speed / 2));
    }
  }

  table::MovingWalls walls;
  Varied omega, duration;
  std::array<Vec2<Varied>, 2> periods{};
  Vec2<Varied> position, velocity;  ///< Zero, with the derivatives of a start that is a formula.
  Varied pace = 1;                  ///< One, with the relative derivatives of a drawn speed.
};

/// The values are always the replay's own, or chaos would part the two.
class Orbit {
 public:
  Orbit(const Job& job, const Givens& givens, const Start& start) : job_(job), givens_(givens) {
    const Vec2<Varied> velocity = givens.pace * with_values(givens.velocity, {start[2], start[3]});
    speed_ = length(velocity);
    ray_ = {with_values(givens.position, {start[0], start[1]}), velocity / speed_,
            givens.omega / speed_};
  }

  void follow(const engine::Leg& leg) {
    const Varied parameter = leg.parameter * job_.length_unit();
    path_ = path_ + ray_.time_to(parameter);
    ray_ = ray_.after(parameter);
    take_values(leg.arrival, leg);
    ends_on_a_wall_ = leg.collides;
    if (!leg.collides) return;

    const Vec2<Varied> offset = offset_of(leg);
    const Vec2<double> point = table::value_of(ray_.origin - offset);
    const Vec2<double> beside =
        convert<double>(job_.geometry.frame.to_scene(leg.face->curve.at(0.5L) - leg.face->offset));
    const table::Spot spot = givens_.walls.spot_at(leg.face->obstacle, point, beside);
    const Varied side(cross(spot.heading, ray_.direction) < 0 ? 1 : -1);
    const Vec2<Varied> normal = side * left_of(spot.heading);
    fly(delay_of(dot(normal, ray_.origin - offset - spot.place), -dot(normal, ray_.direction)));
    if (leg.is_at_a_door) return;

    const Varied slide = with_value(dot(spot.heading, ray_.origin - offset - spot.place), 0) /
                         dot(spot.heading, spot.heading);
    const Vec2<Varied> heading = fma(slide, convert<Varied>(spot.turning), spot.heading);
    ray_.direction =
        billiard::reflect(ray_.direction, {{side * left_of(normalized(heading)), 0}, 0});
    take_values(ray_of(leg.to), leg);
  }

  observe::FinalState<Varied> finish(const billiard::Particle<double>& member) {
    if (!ends_on_a_wall_ && fate_of(member.fate) != Fate::kEscaped)
      fly(with_value(speed_ * givens_.duration - path_, 0));
    return {ray_.origin, speed_ * ray_.direction, path_ / speed_, member.exit};
  }

 private:
  void fly(const Varied& way) {
    ray_ = ray_.after(way);
    path_ = path_ + way;
  }

  void take_values(const billiard::Ray<double>& ray, const engine::Leg& leg) {
    const Start state = job_.to_scene(ray, leg.speed, leg.cell);
    ray_.origin = with_values(ray_.origin, {state[0], state[1]});
    ray_.direction = with_values(ray_.direction, ray.direction);
  }

  /// From the obstacle as listed to the image that was hit.
  Vec2<Varied> offset_of(const engine::Leg& leg) const {
    if (!job_.scene.lattice) return {};
    const auto& [first, second] = givens_.periods;
    const table::Cell cell{
        {}, table::exact(table::value_of(first)), table::exact(table::value_of(second))};
    const table::Point steps = cell.coordinates(
        job_.geometry.frame.unit * (job_.geometry.offset_of(leg.cell) + leg.face->offset));
    return Varied(std::round(steps.x)) * first + Varied(std::round(steps.y)) * second;
  }

  const Job& job_;
  const Givens& givens_;
  billiard::BentRay<Varied> ray_;
  Varied speed_, path_;
  bool ends_on_a_wall_ = false;
};

void add_slopes(const Job& job, const Givens& givens, u32 first, u64 index, Tally& tally) {
  Orbit orbit(job, givens, engine::start_of(job, index));
  const billiard::Particle<double> member =
      engine::replay(job, index, [&](const engine::Leg& leg) { orbit.follow(leg); });
  if (!is_sound(fate_of(member.fate))) return;
  const Objective& objective = job.model.settings.observers.loss.objective;
  std::array<double, kQuantities> values{};
  OwnBins bins{tally.bins.data()};
  objective.add_slopes(
      bins, first,
      objective.evaluate(job.model.numbers.data(), values.data(), first, orbit.finish(member)));
}

}  // namespace

void check_orbit_gradient(const Job& job) {
  const auto refuse = [](const char* cause) { throw InputError({"--gradient"}, cause); };
  if (job.model.dynamics)
    refuse("is for billiards and worlds of balls, and not for forces or implicit walls");
  if (job.model.structure.layout.scatters) refuse("needs walls that are mirrors or doors");
  if (!is_given(job.model.structure.starts))
    refuse(
        "needs starts that do not move with the table: --start, --starts FILE or --starts "
        "point:x,y");
  scene::Slopes slopes(job.scene, job.options.gradient);
  const Givens givens(job, slopes, 0);
}

Tally orbit_gradient(const Job& job) {
  const u64 parts = std::min<u64>(job.members, engine::threads_of(job.options));
  std::vector<Tally> tallies(parts, Tally(job.model, 0));
  scene::Slopes slopes(job.scene, job.options.gradient);
  for (u32 first = 0; first < slopes.count(); first += kSlopes) {
    const Givens givens(job, slopes, first);
    engine::in_parallel(parts, static_cast<unsigned>(parts), [&](std::size_t part) {
      for (u64 index = part; index < job.members; index += parts) {
        if (job.options.should_stop && job.options.should_stop())
          throw std::runtime_error(
              "stopped in the replay for the gradient, which has no checkpoints");
        add_slopes(job, givens, first, index, tallies[part]);
      }
    });
  }
  for (u64 part = 1; part < parts; ++part) tallies.front().append(job.model, tallies[part]);
  return std::move(tallies.front());
}

}  // namespace carom::analysis
