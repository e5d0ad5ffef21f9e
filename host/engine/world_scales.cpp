#include "host/engine/world_scales.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>

namespace carom::engine {
namespace {

using Range = spheres::Range<scene::Number>;

double power_of_two_above(double x) { return x > 0 ? std::ldexp(1.0, std::ilogb(x) + 1) : 1; }

bool is_wide(const Range& range) { return range.low.value != range.high.value; }

/// The mean of a power over a range.
double mean_power(const Range& range, int power) {
  double sum = 0;
  for (int i = 0; i <= power; ++i) {
    double term = 1;
    for (int k = 0; k < power; ++k) term *= k < i ? range.low.value : range.high.value;
    sum += term;
  }
  return sum / (power + 1);
}

/// What the balls add up to, in the scene's units.
struct Census {
  double volume = 0, radii = 0, energy = 0, squared_speeds = 0;
  double smallest = HUGE_VAL, largest = 0, lightest = HUGE_VAL, heaviest = 0;
  std::array<double, 3> low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double fastest = 0;
  bool is_drawn = false, has_drawn_places = false;

  void include(std::size_t axis, double from, double to) {
    low[axis] = std::min(low[axis], from);
    high[axis] = std::max(high[axis], to);
  }

  void add(const spheres::Recipe<scene::Number>& ball, int dimensions,
           std::optional<double> given_square) {
    const double unit_ball = dimensions == 2 ? kPi : 4 * kPi / 3;
    Range masses = ball.mass;
    if (const double density = ball.density.value * unit_ball; density > 0) {
      masses = {{density * std::pow(ball.radius.low.value, dimensions)},
                {density * std::pow(ball.radius.high.value, dimensions)}};
    }
    const double mass = mean_power(masses, 1);
    double square = mean_power(ball.speed, 2) + dimensions * ball.temperature.value / mass;
    for (const Range& part : ball.velocity) square += mean_power(part, 2);
    square = given_square.value_or(square);
    volume += unit_ball * mean_power(ball.radius, dimensions);
    radii += mean_power(ball.radius, 1);
    energy += mass * square / 2;
    squared_speeds += square;
    fastest = std::max(fastest, std::sqrt(square));
    smallest = std::min(smallest, ball.radius.low.value);
    largest = std::max(largest, ball.radius.high.value);
    lightest = std::min(lightest, masses.low.value);
    heaviest = std::max(heaviest, masses.high.value);
    is_drawn |= is_wide(ball.radius) || is_wide(ball.mass);
    if (given_square) return;

    has_drawn_places |= ball.is_anywhere.value != 0 || std::ranges::any_of(ball.position, is_wide);
    is_drawn |= has_drawn_places || std::ranges::any_of(ball.velocity, is_wide) ||
                ball.speed.high.value > 0 || ball.temperature.value > 0;
    for (std::size_t k = 0; k < 3 && ball.is_anywhere.value == 0; ++k)
      include(k, ball.position[k].low.value, ball.position[k].high.value);
  }
};

Census census_of(const scene::World& world, std::span<const double> given) {
  const auto dimensions = static_cast<std::size_t>(world.dimensions);
  Census census;
  std::vector<double> squares(given.empty() ? 0 : world.balls.size());
  for (std::size_t row = 0; row < given.size() / (2 * dimensions); ++row) {
    const std::span state = given.subspan(2 * dimensions * row);
    double square = 0;
    for (std::size_t k = 0; k < dimensions; ++k) {
      census.include(k, state[k], state[k]);
      square += state[dimensions + k] * state[dimensions + k];
    }
    squares[row % squares.size()] = std::max(squares[row % squares.size()], square);
  }
  for (std::size_t i = 0; i < world.balls.size(); ++i)
    census.add(world.balls[i].recipe, world.dimensions,
               given.empty() ? std::nullopt : std::optional(squares[i]));
  return census;
}

/// Sets the region in the scene's units, and gives how far anything lies from the origin.
double set_region(const Job& job, const scene::World& world, const Census& census,
                  spheres::Placement& region) {
  double extent = 0;
  for (std::size_t k = 0; std::cmp_less(k, world.dimensions); ++k) {
    if (world.has_box()) {
      region.high[k] = world.laws.box[k].value / 2;
      region.low[k] = -region.high[k];
    } else if (!job.geometry.faces.empty()) {
      const auto along = [&](const table::Point& corner) {
        const table::Point point = job.geometry.frame.to_scene(corner);
        return static_cast<double>(k == 0 ? point.x : point.y);
      };
      region.low[k] = along(job.geometry.bounds.low);
      region.high[k] = along(job.geometry.bounds.high);
    } else {
      region.low[k] = census.low[k] - census.largest;
      region.high[k] = census.high[k] + census.largest;
    }
    extent = std::max({extent, -region.low[k], region.high[k]});
  }
  return extent;
}

void check_sizes(const scene::World& world, const Census& census, double extent, bool is_single) {
  const std::string remedy =
      table::remedy(is_single ? billiard::kSkin<float> : billiard::kSkin<double>);
  for (int k = 0; k < world.dimensions && world.has_box(); ++k) {
    const bool is_periodic = world.boundary == spheres::Boundary::kPeriodic;
    if (world.laws.box[k].value > (is_periodic ? 4 : 2) * census.largest) continue;
    throw InputError(
        world.where,
        fmt::format("a ball of radius {} does not fit the box: each side must be longer than {}",
                    census.largest,
                    is_periodic ? "two diameters, as it is periodic" : "a diameter"));
  }
  if (census.smallest < (is_single ? 0x1p-12 : 0x1p-36) * extent) {
    throw InputError(world.where,
                     fmt::format("a radius of {} is too small, beside coordinates of {}, {}",
                                 census.smallest, extent, remedy));
  }
  if (!(census.lightest > (is_single ? 1e-12 : 1e-24) * census.heaviest))
    throw InputError(world.where, "the masses are too unequal " + remedy);
}

}  // namespace

WorldScales measure_world(const Job& job, const scene::World& world, const WorldFaces& faces,
                          std::span<const double> given, spheres::Settings& settings) {
  const Census census = census_of(world, given);
  spheres::Placement& region = settings.placement;
  double extent = set_region(job, world, census, region);
  check_sizes(world, census, extent, settings.structure.is_single);
  for (const spheres::Face<double>& face : faces.faces)
    extent =
        std::max(extent, std::max(std::abs(face.center.x), std::abs(face.center.y)) + face.size);
  const spheres::Units units =
      settings.units = {power_of_two_above(extent), power_of_two_above(census.fastest),
                        power_of_two_above(census.heaviest)};

  const int dimensions = world.dimensions;
  const auto count = static_cast<double>(world.balls.size());
  WorldScales scales{.mean_radius = census.radii / count / units.length,
                     .typical_speed = std::sqrt(census.squared_speeds / count) / units.speed,
                     .is_drawn = census.is_drawn,
                     .has_drawn_places = census.has_drawn_places};
  // The lightest ball, in equilibrium, is seldom six standard deviations fast.
  const double most_energy = census.energy * std::min(1.0, 36 / (dimensions * count));
  scales.top_speed =
      std::max(std::sqrt(2 * most_energy / census.lightest), 1.5 * census.fastest) / units.speed;

  double room = 1;
  double walls = 0;
  region.largest_radius = census.largest / units.length;
  for (int k = 0; k < dimensions; ++k) {
    region.low[k] /= units.length;
    region.high[k] /= units.length;
    room *= region.high[k] - region.low[k];
    walls += 0.5 / std::max(region.high[k] - region.low[k] - 2 * scales.mean_radius,
                            1e-3 * scales.mean_radius);
  }
  const bool is_closed = !job.geometry.faces.empty() && !job.geometry.is_open();
  if (is_closed)
    room = static_cast<double>(job.geometry.drawn.area) *
           std::pow(job.length_unit() / units.length, 2);
  const double packing = census.volume / std::pow(units.length, dimensions) / room;
  if (world.has_box() || is_closed) {
    scales.volume = room;
    scales.packing = packing;
  }
  const double cross_section =
      dimensions == 2 ? 4 * scales.mean_radius : 4 * kPi * std::pow(scales.mean_radius, 2);
  const double crowding = std::pow(1 - std::min(packing, 0.7), -0.8 * dimensions);
  scales.collision_rate = count * scales.typical_speed *
                          (0.65 * (count - 1) * cross_section * crowding / room +
                           (settings.structure.has_walls() ? walls : 0));
  return scales;
}

}  // namespace carom::engine
