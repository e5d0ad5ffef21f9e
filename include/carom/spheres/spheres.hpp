#pragma once

#include "carom/spheres/burst.hpp"

// A world's life, as the back ends see it: `start`, and `advance` until that says no more. All
// threads of its team call both.

namespace carom::spheres {

template <Plain Real>
CAROM_FN double in_doubles(Real x) {
  return static_cast<double>(x);
}
template <class Scalar>
CAROM_FN Dual<double> in_doubles(const Dual<Scalar>& x) {
  return Dual<double>(x);
}

template <class W>
CAROM_FN void open_ledger(const W& world) {
  auto& ledger = world.status->ledger;
  ledger.in_play = world.structure.balls;
  ledger.consensus = world.structure.colours == 1 ? 0 : -1;
  for (int colour = 0; colour < world.structure.colours; ++colour) world.populations[colour] = 0;
  double mass = 0;
  for (int i = 0; i < world.structure.balls; ++i) {
    const auto& ball = world.balls[i];
    const auto momentum = momentum_of(ball.mass, ball.velocity);
    count_colour(world, ball.colour, 1);
    ledger.energy += energy_of(ball);
    ledger.momentum = ledger.momentum + momentum;
    ledger.momentum_scale += length(momentum);
    mass += static_cast<double>(value_of(ball.mass));
  }
  ledger.first_energy = ledger.energy;
  if (!world.structure.has_walls())
    ledger.energy_of_drift = dot(ledger.momentum, ledger.momentum) / (2 * mass);
}

/// A pass takes the derivatives from `first_slope` on.
template <class W>
CAROM_APART void start(const W& world, double index, u32 first_slope = 0) {
  alone(world.team, [&]() CAROM_LAMBDA {
    auto& status = *world.status;
    status = {.fate = Fate::kRunning, .index = index, .first_slope = first_slope};
    status.calm_share = next_calm_share(world);
    status.laws = world.template input<Laws>(0, 0);
    for (int k = 0; k < W::kDim && world.is_periodic(); ++k) status.per_side[k] = 1 / world.side(k);
    status.misfit = set_up_balls(world);
    if (status.misfit.cause != Misfit::Cause::kNone) status.fate = Fate::kSingular;
    open_ledger(world);
  });
}

template <class W>
CAROM_FN u64 events_of(const W& world) {
  return static_cast<u64>(world.status->ledger.collisions());
}

/// The time of a world that has ended.
template <class W>
CAROM_FN auto end_of(const W& world) {
  const auto& status = *world.status;
  if (world.structure.is_stepped()) return status.epoch * in_doubles(status.laws.dt);
  return with_value(in_doubles(status.time_is_up ? status.laws.duration : status.delay),
                    status.epoch);
}

template <class W>
CAROM_FN auto loss_of(const W& world) {
  const Settings& settings = world.settings;
  const auto end = end_of(world);
  using Exact = decltype(in_doubles(typename W::Real{}));
  const auto read = [&](int index, Quantity quantity) CAROM_LAMBDA -> Exact {
    const auto& ball = world.balls[index];
    if (quantity == Quantity::kTime) return settings.units.time() * end;
    if (quantity == Quantity::kDoor) return ball.door;
    if (quantity == Quantity::kColour) return world.numbers[settings.colours_at + ball.colour];
    const int axis = static_cast<int>(quantity) % 3;
    const Exact velocity = in_doubles(ball.velocity[axis]);
    if (quantity >= Quantity::kVx) return settings.units.speed * velocity;
    const Exact delay =
        world.structure.is_stepped() || ball.door != 0 ? Exact(0) : with_value(end, 0);
    return settings.units.length *
           (in_doubles(world.image_of(ball.position)[axis]) + delay * velocity);
  };
  return settings.objective.evaluate(world.numbers, world.variables, world.status->first_slope,
                                     read);
}

template <class W, class Sink>
CAROM_FN void report_accounts(const W& world, Sink& sink) {
  const Watch& watch = world.settings.watch;
  const auto& status = *world.status;
  const auto& ledger = status.ledger;
  const double tick =
      world.structure.is_stepped() ? static_cast<double>(value_of(status.laws.dt)) : 1;
  watch.lifetimes.add(sink, min(tick * status.epoch, Objective::kLargest), ledger.collisions());

  double energy = 0;
  Vec<double, W::kDim> excess = -ledger.momentum;
  for (int i = 0; i < world.structure.balls; ++i) {
    energy += energy_of(world.balls[i]);
    excess = excess + momentum_of(world.balls[i].mass, world.balls[i].velocity);
  }
  if (ledger.first_energy > 0) {
    watch.drifts.add(sink, min(abs(energy / ledger.first_energy - 1), Objective::kLargest),
                     min(length(excess) / ledger.momentum_scale, Objective::kLargest));
  }
  watch.pocketed.add(sink, world.structure.balls - ledger.in_play, 0);
  const bool agrees = ledger.consensus >= 0;
  watch.consensus.add(sink,
                      min(tick * (agrees ? ledger.consensus : status.epoch), Objective::kLargest),
                      agrees ? 1 : 0);

  const Totals all = ledger.totals_at(status.epoch);
  const Totals& warm = ledger.when_warm;
  const double thermal = tick * (all.thermal_integral - warm.thermal_integral);
  if (!ledger.is_warm || status.fate == Fate::kSettled ||
      !(abs(thermal) + abs(all.virial) + tick * all.time < Objective::kLargest))
    return;
  watch.pairs.add(sink, all.pairs - warm.pairs, tick * (all.time - warm.time));
  watch.pressure.add(sink, all.virial - warm.virial, thermal);
}

/// Counts a world that has ended, and keeps what is wanted of its balls.
template <class W, class Sink>
CAROM_FN void report(const W& world, Sink& sink) {
  const auto& status = *world.status;
  const Watch& watch = world.settings.watch;
  const Records& records = watch.records;
  Outcome outcome{.fate = status.fate,
                  .events = events_of(world),
                  .hash = stir(stir(0, status.index), code_of(status.fate))};
  if (status.misfit.cause != Misfit::Cause::kNone) sink.count(watch.unplaced_bin, 1);
  if (records.first >= 0) {
    sink.record_of(status.index)[records.first] =
        is_sound(status.fate) ? status.epoch : not_a_number();
  }
  // What is left of a failed world may be NaN, whose bits differ between devices.
  if (is_sound(status.fate)) {
    for (int i = 0; i < world.structure.balls; ++i) {
      const BallState state = state_at(world, i, 0);
      if (records.first >= 0) recorded_states(world, sink, records.states - 1)[i] = state;
      u64 hash = stir(static_cast<u64>(i), state.colour);
      for (int k = 0; k < W::kDim; ++k)
        hash = stir(stir(hash, state.position[k] + 0.0), state.velocity[k] + 0.0);
      outcome.hash += hash;
    }
    outcome.hash = stir(outcome.hash, status.epoch);
    report_accounts(world, sink);
  }
  Counts::add(sink, outcome);
}

/// Gives a sink all that is kept of a world that has ended. If that leaves derivatives to take, the
/// world starts again, and is running.
template <class W, class Sink>
CAROM_APART void finish(const W& world, Sink& sink) {
  const auto& status = *world.status;
  const Objective& objective = world.settings.objective;
  const bool has_loss = world.structure.has_loss && is_sound(status.fate);
  const double index = status.index;
  const u32 first_slope = status.first_slope;
  if (is_sound(status.fate) && (status.time_is_up || status.fate == Fate::kEscaped))
    sample_until(world, sink, W::Next::kNever, 0);
  alone(world.team, [&]() CAROM_LAMBDA {
    if (first_slope == 0) report(world, sink);
    if (!kMayHave.loss || !has_loss) return;
    const auto loss = loss_of(world);
    if (first_slope == 0) objective.add_loss(sink, index, value_of(loss));
    if constexpr (!Plain<typename W::Real>) objective.add_slopes(sink, first_slope, loss);
  });
  if constexpr (!Plain<typename W::Real>) {
    if (has_loss && first_slope + kSlopes < objective.parameters)
      start(world, index, first_slope + kSlopes);
  }
}

template <class W>
CAROM_FN bool is_running(const W& world) {
  return world.status->fate == Fate::kRunning;
}

/// Takes a world through one burst, and finishes it if it ends. Gives whether it goes on.
template <class W, class Sink>
CAROM_FN bool advance(const W& world, Sink& sink) {
  if (is_running(world)) run_burst(world, sink);
  if (!is_running(world)) finish(world, sink);
  return is_running(world);
}

}  // namespace carom::spheres
