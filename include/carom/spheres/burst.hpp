#pragma once

#include "carom/spheres/exact.hpp"
#include "carom/spheres/forecast.hpp"
#include "carom/spheres/observers.hpp"
#include "carom/spheres/placement.hpp"
#include "carom/spheres/stepped.hpp"

// The loop of events, for every method. A burst begins its clock and its forecasts afresh, which
// keeps their rounding from growing with the length of the run.

namespace carom::spheres {

constexpr int kStepsInABurst = 256;
/// An exact burst ends when its fastest ball has flown so many of the world's units,
constexpr int kWayInABurst = 16;
/// or after so many events for each ball, and a few more.
constexpr int kEventsInABurst = 32;

template <class Scalar>
constexpr Scalar kMostCalm = 1e-2;

/// Inelastic collapse is ended by making the gentlest impacts elastic. A cluster that is pressed
/// together still rattles at that speed, so it rises while the clock crawls.
template <class W>
CAROM_FN typename W::Scalar next_calm_share(const W& world) {
  using Scalar = typename W::Scalar;
  constexpr Scalar kLeast = sizeof(Scalar) == sizeof(float) ? 1e-4 : 1e-6;

  const auto& status = *world.status;
  const bool crawls = status.burst.events_left == 0 &&
                      status.burst.now * status.burst.fastest <
                          static_cast<Scalar>(world.settings.placement.largest_radius) / 16;
  return clamp(status.calm_share * (crawls ? Scalar(1.02) : Scalar(0.98)), kLeast,
               kMostCalm<Scalar>);
}

template <class W>
CAROM_APART void open_burst(const W& world) {
  using Scalar = typename W::Scalar;
  auto& status = *world.status;
  const Structure& structure = world.structure;
  const double steps_done = status.epoch - kStepsInABurst * floor(status.epoch / kStepsInABurst);
  Scalar fastest = 0;
  Scalar squares = 0;
  Scalar farthest = 0;
  for (int i = 0; i < structure.balls; ++i) {
    auto& ball = world.balls[i];
    // At fixed steps, so that the length of a burst changes no bit.
    if (!structure.is_stepped() || steps_done == 0) ball.position = world.image_of(ball.position);
    ball.time = 0;
    if (ball.door != 0) continue;
    const auto velocity = value_of(ball.velocity);
    squares += dot(velocity, velocity);
    fastest = max(fastest, dot(velocity, velocity));
    farthest = max(farthest, dot(value_of(ball.position), value_of(ball.position)));
  }

  auto& burst = status.burst;
  burst = {.horizon = static_cast<Scalar>(min(world.settings.max_time - status.epoch, 1e29)),
           .fastest = sqrt(fastest),
           .calm = status.calm_share * sqrt(squares / Scalar(structure.balls)),
           .events_left = kEventsInABurst * (structure.balls + 8),
           .collisions_before = status.ledger.collisions()};
  auto reach = static_cast<Scalar>(world.settings.placement.largest_radius);
  if (structure.is_stepped()) {
    const Scalar stride = value_of(status.laws.dt) * burst.fastest;
    burst.horizon = min(burst.horizon, static_cast<Scalar>(kStepsInABurst - steps_done));
    burst.slack = 2 * kStepsInABurst * kEpsilon<Scalar> *
                  (sqrt(farthest) + reach + 2 * kStepsInABurst * stride);
    burst.events_left = 1 << 30;
    reach += 2 * burst.slack + Scalar(steps_astray(structure)) * stride;
  }
  clear_cells(world, 2 * reach);
  world.queue.clear();
  for (int i = 0; i < structure.balls; ++i) {
    set_track(world, i);
    world.stale[burst.stale++] = i;
  }
}

/// Moves the clock on, and notes the totals at the end of the warm-up.
template <class W>
CAROM_FN void set_clock(const W& world, typename W::Scalar now) {
  const Settings& settings = world.settings;
  auto& ledger = world.status->ledger;
  if (!ledger.is_warm) {
    const double warm_time = settings.warm_up * settings.max_time;
    const bool by_collisions = ledger.collisions() >= settings.warm_up * settings.max_collisions;
    ledger.is_warm = by_collisions || world.status->epoch + static_cast<double>(now) >= warm_time;
    if (ledger.is_warm)
      ledger.when_warm = ledger.totals_at(by_collisions ? world.clock() : warm_time);
  }
  world.status->burst.now = now;
}

template <class W>
CAROM_FN void take_next(const W& world) {
  using Next = typename W::Next;
  auto& burst = world.status->burst;
  const auto [time, ball] = world.queue.first();
  const u32 code = world.plans[ball].code;
  alone(world.team, [&, time = time, ball = ball]() CAROM_LAMBDA {
    set_clock(world, time);
    --burst.events_left;
    if (code >= Next::kCrossing) {
      cross_cell(world, ball, static_cast<int>(code - Next::kCrossing));
      world.stale[0] = ball;
      burst.stale = 1;
    } else if (kMayHave.exact && !world.structure.is_stepped()) {
      take_event(world, ball);
    }
  });
  constexpr bool kMayStep = kMayHave.impulse || kMayHave.reverse;
  if (kMayStep && code < Next::kCrossing && world.structure.is_stepped()) take_step(world);
}

template <class W>
CAROM_FN bool burst_is_over(const W& world) {
  const auto& status = *world.status;
  return status.burst.events_left <= 0 || status.ledger.in_play == 0 ||
         status.ledger.collisions() >= world.settings.max_collisions ||
         (!world.structure.is_stepped() && status.burst.now * status.burst.fastest > kWayInABurst);
}

/// A ball is lost if it is deeper in a wall or another ball than rounding can explain.
template <class W>
CAROM_FN Fate fate_of_ball(const W& world, int index) {
  using Scalar = typename W::Scalar;
  const auto& ball = world.balls[index];
  const auto position = value_of(ball.position);
  const auto velocity = value_of(ball.velocity);
  // Summed impulses can gain energy without bound.
  if (!(dot(velocity, velocity) < Scalar(1e16))) return Fate::kSingular;
  if (ball.door != 0) return Fate::kRunning;
  if (world.structure.is_stepped()) {
    if constexpr (W::kMayHaveFaces) {
      // Its rule may take a ball through the box for a step, but never through a face.
      const bool can_tell =
          world.structure.faces != 0 && world.structure.boundary != Boundary::kWalls;
      if (can_tell && misfit_among_faces(world, world.image_of(position), Scalar(0)).cause !=
                          Misfit::Cause::kNone)
        return Fate::kLost;
    }
    return Fate::kRunning;
  }
  const Scalar depth = (sizeof(Scalar) == sizeof(float) ? Scalar(0x1p-14) : Scalar(0x1p-28)) *
                       (1 + length(position));
  const Scalar radius = value_of(ball.radius) - depth;
  const Misfit misfit = misfit_of(world, index, world.image_of(position), radius, radius <= 0);
  return radius <= 0 || misfit.cause == Misfit::Cause::kNone ? Fate::kRunning : Fate::kLost;
}

template <class W>
CAROM_FN Fate fate_after_burst(const W& world) {
  // A world that goes so many bursts without a collision has had its last,
  constexpr int kMostIdle = 4096;
  // and one whose clock stands still for so many, though its impacts are elastic, is jammed.
  constexpr int kMostStuck = 64;
  const Settings& settings = world.settings;
  auto& status = *world.status;
  const auto& burst = status.burst;
  const bool is_idle = !settings.is_timed && status.ledger.collisions() == burst.collisions_before;
  const bool is_stuck = status.calm_share == kMostCalm<typename W::Scalar> &&
                        burst.now * burst.fastest < 256 * kEpsilon<typename W::Scalar>;
  status.idle_bursts = is_idle ? status.idle_bursts + 1 : 0;
  status.stuck_bursts = is_stuck ? status.stuck_bursts + 1 : 0;

  if (status.ledger.in_play == 0) return Fate::kEscaped;
  if (status.time_is_up) return Fate::kCompleted;
  if (status.ledger.collisions() >= settings.max_collisions)
    return settings.collisions_are_a_cap ? Fate::kCapped : Fate::kCompleted;
  if (status.idle_bursts >= kMostIdle || status.stuck_bursts >= kMostStuck) return Fate::kSettled;
  return Fate::kRunning;
}

template <class W>
CAROM_APART void close_burst(const W& world) {
  auto& status = *world.status;
  each(world.team, world.structure.balls, [&](int i) CAROM_LAMBDA {
    move_to(world, i, status.burst.now);
    if (const Fate fate = fate_of_ball(world, i); fate != Fate::kRunning)
      world.team.set_bits(status.failures, 1U << static_cast<int>(fate));
  });
  alone(world.team, [&]() CAROM_LAMBDA {
    if (status.failures != 0) status.fate = static_cast<Fate>(lowest_bit(status.failures));
    if (status.fate == Fate::kRunning) status.fate = fate_after_burst(world);
    status.calm_share = next_calm_share(world);
    status.epoch = status.time_is_up ? world.settings.max_time : world.clock();
    status.burst.now = 0;
    for (int i = 0; i < world.structure.balls; ++i) world.balls[i].time = 0;
  });
}

template <class W, class Sink>
CAROM_FN void run_burst(const W& world, Sink& sink) {
  auto& status = *world.status;
  const auto& burst = status.burst;
  alone(world.team, [&]() CAROM_LAMBDA { open_burst(world); });
  while (!burst_is_over(world)) {
    for (int n = 0; n < burst.stale; ++n) forecast(world, world.stale[n]);
    const auto next = world.queue.first().time;
    sample_until(world, sink, static_cast<double>(min(next, burst.horizon)), burst.horizon);
    if (next <= burst.horizon) {
      take_next(world);
      continue;
    }
    alone(world.team, [&]() CAROM_LAMBDA {
      if (!world.settings.is_timed && !world.structure.is_stepped()) {
        status.fate = Fate::kSettled;
        return;
      }
      set_clock(world, burst.horizon);
      status.time_is_up =
          burst.horizon >= static_cast<typename W::Scalar>(world.settings.max_time - status.epoch);
    });
    break;
  }
  close_burst(world);
}

}  // namespace carom::spheres
