#pragma once

#include "carom/math/random.hpp"
#include "carom/spheres/motion.hpp"
#include "carom/spheres/neighbours.hpp"

// Where a world's balls start. Those with a place of their own come first. The others are drawn one
// by one until they fit, anywhere or, in a dense world, on the free sites of a lattice.

namespace carom::spheres {

template <class Real>
CAROM_FN Real drawn_from(const Range<Real>& range, double share) {
  return fma(convert<Real>(share), range.high - range.low, range.low);
}

template <class Real>
CAROM_FN bool is_wide(const Range<Real>& range) {
  return range.low != range.high;
}

template <class W>
CAROM_FN Recipe<typename W::Real> recipe_of(const W& world, int ball) {
  return world.template input<Recipe>(world.settings.recipes_at, ball);
}

template <class W>
CAROM_FN bool has_drawn_place(const W& world, int ball) {
  const auto recipe = world.template input<Recipe, double>(world.settings.recipes_at, ball);
  return !world.settings.placement.is_given &&
         (recipe.is_anywhere != 0 || is_wide(recipe.position[0]) || is_wide(recipe.position[1]) ||
          is_wide(recipe.position[2]));
}

/// How far into a wall or ball a listed ball may reach, since few that touch do so exactly.
template <class Scalar, int kDim>
CAROM_FN Scalar allowance(const Vec<Scalar, kDim>& center, Scalar radius) {
  return Scalar(1e-9) * radius + 4 * kEpsilon<Scalar> * (length(center) + radius);
}

/// Whether a ball of this radius would be in a wall, or in a ball that has a track.
template <class W>
CAROM_APART Misfit misfit_of(const W& world, int ball, const typename W::Point& center,
                             typename W::Scalar radius, bool may_overlap) {
  Misfit misfit;
  if (world.structure.boundary == Boundary::kWalls) {
    for (int k = 0; k < W::kDim; ++k)
      if (!(abs(center[k]) + radius <= world.side(k) / 2)) misfit.cause = Misfit::Cause::kBox;
  }
  if (!may_overlap && misfit.cause == Misfit::Cause::kNone) {
    for_each_near(
        world, world.solo, cell_at(world, center), center,
        [&](const auto& other, const auto& image)
            CAROM_LAMBDA { return is_within(other, image, world.status->burst.now, radius); },
        [&](int j, const typename W::Point& /*image*/) CAROM_LAMBDA {
          if (j != ball) misfit = {.cause = Misfit::Cause::kBall, .other = j};
        });
  }
  if constexpr (W::kMayHaveFaces) {
    if (world.structure.faces != 0 && misfit.cause == Misfit::Cause::kNone)
      misfit = misfit_among_faces(world, center, radius);
  }
  misfit.ball = ball;
  return misfit;
}

/// Gives a ball all but a drawn place.
template <class W>
CAROM_FN void draw_ball(const W& world, int index) {
  using Real = typename W::Real;
  const auto recipe = recipe_of(world, index);
  const Placement& placement = world.settings.placement;
  const auto draw = [&](int which) CAROM_LAMBDA {
    return uniform_pair<double>(world.settings.seed, world.status->index, Purpose::kBall,
                                8.0 * index + which);
  };
  const auto value_in = [&](const Range<Real>& range, int which) CAROM_LAMBDA {
    return is_wide(range) ? drawn_from(range, draw(which).x) : range.low;
  };

  auto& ball = world.balls[index];
  ball = {.radius = value_in(recipe.radius, 0),
          .mass = value_in(recipe.mass, 1),
          .colour = row_at(value_of(recipe.colour))};
  if (recipe.density > Real(0)) {
    ball.mass = recipe.density * ball.radius * ball.radius *
                (W::kDim == 2 ? Real(kPi) : Real(4 * kPi / 3) * ball.radius);
  }
  for (int k = 0; k < W::kDim; ++k) {
    ball.position[k] = recipe.position[k].low;
    ball.velocity[k] = value_in(recipe.velocity[k], 2 + k);
  }
  if (placement.is_given) {
    const u64 row = static_cast<u64>(world.status->index) * world.structure.balls + index;
    const auto* given =
        reinterpret_cast<const Vec<double, W::kDim>*>(world.numbers + placement.given_at);
    ball.position = convert<Real>(given[2 * row]);
    ball.velocity = convert<Real>(given[2 * row + 1]);
  } else if (recipe.temperature > Real(0) || recipe.speed.high > Real(0)) {
    // Box and Muller's normal numbers, whose direction is uniform.
    Vec<double, W::kDim> normal;
    for (int k = 0; k < W::kDim; ++k) {
      const Vec2<double> pair = draw(5 + k);
      normal[k] = sqrt(-2 * log(1 - pair.x)) * direction_at(2 * kPi * pair.y).x;
    }
    ball.velocity = recipe.temperature > Real(0)
                        ? sqrt(recipe.temperature / ball.mass) * convert<Real>(normal)
                        : value_in(recipe.speed, 2) * convert<Real>(normal / length(normal));
  }
}

/// Where a drawn ball's centre can be, along an axis.
template <class W>
CAROM_FN Range<typename W::Real> room_of(const W& world, int index, int axis) {
  using Real = typename W::Real;
  const auto recipe = recipe_of(world, index);
  if (recipe.is_anywhere == Real(0)) return recipe.position[axis];
  const Placement& region = world.settings.placement;
  const Real margin = world.is_periodic() ? Real(0) : world.balls[index].radius;
  if (world.side(axis) == 0)
    return {convert<Real>(region.low[axis]) + margin, convert<Real>(region.high[axis]) - margin};
  const Real half = world.status->laws.box[axis] / 2 - margin;
  return {-half, half};
}

/// The shares of its room at which a site lies, unless the lattice leaves that site out.
template <class W>
CAROM_FN bool find_site(const W& world, int site, double (&shares)[4]) {
  int parity = 0;
  for (int k = 0; k < W::kDim; ++k) {
    const int count = world.settings.placement.sites[k];
    const int place = site % count;
    shares[k] = world.is_periodic() || count == 1 ? (place + 0.5) / count : place / (count - 1.0);
    parity += place;
    site /= count;
  }
  return parity % 2 == 0;
}

template <class W>
CAROM_FN bool draw_place(const W& world, int index, double& draws) {
  constexpr int kMostTries = 4000;
  const Placement& placement = world.settings.placement;
  const auto draw = [&]() CAROM_LAMBDA {
    return uniform_pair<double>(world.settings.seed, world.status->index, Purpose::kPosition,
                                draws++);
  };
  Range<typename W::Real> room[W::kDim];
  int sites = 1;
  for (int k = 0; k < W::kDim; ++k) {
    room[k] = room_of(world, index, k);
    sites *= placement.sites[k];
  }

  auto& ball = world.balls[index];
  // Sites are tried at random, and then in turn, so that the last is found.
  for (int tries = 0; tries < (sites != 0 ? 2 * sites : kMostTries); ++tries) {
    double shares[4]{};
    for (int k = 0; k < W::kDim && sites == 0; k += 2) {
      const Vec2<double> pair = draw();
      shares[k] = pair.x;
      shares[k + 1] = pair.y;
    }
    if (sites != 0 &&
        !find_site(world, tries < sites ? row_at(draw().x * sites) : tries - sites, shares))
      continue;
    for (int k = 0; k < W::kDim; ++k) ball.position[k] = drawn_from(room[k], shares[k]);
    const auto center = world.image_of(value_of(ball.position));
    const auto radius = value_of(ball.radius) - allowance(center, value_of(ball.radius));
    if (misfit_of(world, index, center, radius, placement.may_overlap).cause ==
        Misfit::Cause::kNone)
      return true;
  }
  return false;
}

template <class W>
CAROM_FN Misfit place_balls_once(const W& world, double& draws) {
  const bool is_stepped = world.structure.is_stepped();
  clear_cells(world, static_cast<typename W::Scalar>(2 * world.settings.placement.largest_radius));
  for (int i = 0; i < world.structure.balls; ++i) {
    if (has_drawn_place(world, i)) continue;
    // A stepped rule has its own way with overlaps.
    const auto center = world.image_of(value_of(world.balls[i].position));
    const auto radius = value_of(world.balls[i].radius);
    const Misfit misfit = misfit_of(
        world, i, center, is_stepped ? 0 : radius - allowance(center, radius), is_stepped);
    if (misfit.cause != Misfit::Cause::kNone) return misfit;
    set_track(world, i);
  }
  for (int n = 0; n < world.structure.balls; ++n) {
    const int i = row_at(world.numbers[world.settings.placement.order_at + n]);
    if (!has_drawn_place(world, i)) continue;
    if (!draw_place(world, i, draws)) return {Misfit::Cause::kNoRoom, i};
    set_track(world, i);
  }
  return {};
}

/// Gives a gas its temperature exactly and, where no wall would stop its drift, no momentum.
template <class W>
CAROM_FN void set_temperature(const W& world) {
  using Real = typename W::Real;
  const int count = world.structure.balls;
  const bool drifts = !world.structure.has_walls() && count > 1;
  typename W::Vector momentum{};
  Real mass(0);
  Real temperatures(0);
  for (int i = 0; i < count; ++i) {
    momentum = fma(world.balls[i].mass, world.balls[i].velocity, momentum);
    mass = mass + world.balls[i].mass;
    temperatures = temperatures + recipe_of(world, i).temperature;
  }
  Real twice_energy(0);
  for (int i = 0; i < count; ++i) {
    auto& ball = world.balls[i];
    if (drifts) ball.velocity = ball.velocity - momentum / mass;
    twice_energy = fma(ball.mass, dot(ball.velocity, ball.velocity), twice_energy);
  }
  const Real freedoms(W::kDim * (count - static_cast<int>(drifts)));
  const Real factor = sqrt(freedoms * temperatures / (Real(count) * twice_energy));
  for (int i = 0; i < count; ++i) world.balls[i].velocity = factor * world.balls[i].velocity;
}

template <class W>
CAROM_APART Misfit set_up_balls(const W& world) {
  // The first balls may have left no room for the last.
  constexpr double kMostDraws = 1e5;
  const int attempts = world.settings.placement.sites[0] != 0 ? 2 : 32;
  for (int i = 0; i < world.structure.balls; ++i) draw_ball(world, i);
  if (world.settings.placement.is_thermal) set_temperature(world);
  double draws = 0;
  for (int attempt = 1;; ++attempt) {
    const Misfit misfit = place_balls_once(world, draws);
    if (misfit.cause != Misfit::Cause::kNoRoom || attempt == attempts || draws > kMostDraws)
      return misfit;
  }
}

}  // namespace carom::spheres
