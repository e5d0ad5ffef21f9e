#pragma once

#include "carom/spheres/motion.hpp"

// What is seen of a world while it runs. Looking changes none of its bits.

namespace carom::spheres {

template <class W>
CAROM_FN BallState state_at(const W& world, int index, typename W::Scalar time) {
  const auto& ball = world.balls[index];
  const auto position = world.image_of(value_of(position_at(world, index, time)));
  BallState state{.radius = static_cast<double>(value_of(ball.radius)),
                  .mass = static_cast<double>(value_of(ball.mass)),
                  .colour = static_cast<double>(ball.colour),
                  .door = static_cast<double>(ball.door)};
  for (int k = 0; k < W::kDim; ++k) {
    state.position[k] = static_cast<double>(position[k]);
    state.velocity[k] = static_cast<double>(value_of(ball.velocity[k]));
  }
  return state;
}

/// A world's time comes first in its record.
template <class W, class Sink>
CAROM_FN BallState* recorded_states(const W& world, Sink& sink, int which) {
  double* record = sink.record_of(world.status->index) + world.settings.watch.records.first;
  return reinterpret_cast<BallState*>(record + 1) + static_cast<u64>(which) * world.structure.balls;
}

template <class Sink>
CAROM_FN void count_in(Sink& sink, const observe::Grid& grid, double x, double y = 0) {
  const observe::Binner<double> column(grid.columns);
  const observe::Binner<double> row(grid.rows);
  if (grid.columns.bins != 0 && column.covers(x) && row.covers(y))
    sink.count(grid.first_bin + static_cast<u32>(column(x, row(y))), 1);
}

template <class W, class Sink>
CAROM_FN void count_ball(const W& world, Sink& sink, const BallState& ball) {
  const Watch& watch = world.settings.watch;
  const auto velocity =
      Vec<double, W::kDim>::of([&](int k) CAROM_LAMBDA { return ball.velocity[k]; });
  sink.count(watch.seen_bin, 1);
  count_in(sink, watch.speeds, length(velocity));
  count_in(sink, watch.density, ball.position[0], ball.position[1]);
  for (int k = 0; k < W::kDim; ++k) count_in(sink, watch.planes[k], ball.position[k], velocity[k]);
}

template <class W, class Sink>
CAROM_FN void count_distances(const W& world, Sink& sink, int index) {
  for (int j = 0; j < index; ++j) {
    const auto offset = W::Point::of([&](int k) CAROM_LAMBDA {
      return static_cast<typename W::Scalar>(world.snapshot[index].position[k] -
                                             world.snapshot[j].position[k]);
    });
    if (world.snapshot[j].door == 0)
      count_in(sink, world.settings.watch.distances,
               static_cast<double>(length(world.image_of(offset))));
  }
}

template <class W, class Sink>
CAROM_FN void add_to_history(const W& world, Sink& sink) {
  const auto& ledger = world.status->ledger;
  // The ledger's energy is a sum of changes, which loses the digits of a gas that has cooled.
  double energy = 0;
  for (int i = 0; i < world.structure.balls; ++i)
    energy += world.balls[i].door == 0 ? energy_of(world.balls[i]) : 0;
  if (energy < Objective::kLargest)
    world.settings.watch.history[ledger.samples].add(sink, energy, ledger.colours_left);
}

template <class W, class Sink>
CAROM_APART void take_sample(const W& world, Sink& sink, typename W::Scalar time) {
  // All pairs cost much, and change slowly.
  constexpr int kSamplesPerDistances = 5;
  const Watch& watch = world.settings.watch;
  auto& ledger = world.status->ledger;
  const int sample = ledger.samples;
  const bool is_mixed = watch.seen_bin != 0 && sample >= watch.first_mixed;
  const bool sees_pairs = is_mixed && watch.distances.columns.bins != 0 &&
                          (watch.samples - 1 - sample) % kSamplesPerDistances == 0;

  each(world.team, world.structure.balls, [&](int i) CAROM_LAMBDA {
    const BallState& ball = world.snapshot[i] = state_at(world, i, time);
    if (sample + 1 < watch.records.states) recorded_states(world, sink, sample)[i] = ball;
    if (ball.door != 0) return;
    if (is_mixed) count_ball(world, sink, ball);
    if (watch.colours_bin != 0)
      sink.count(watch.colours_bin + sample * world.structure.colours + row_at(ball.colour), 1);
  });
  each(world.team, sees_pairs ? world.structure.balls : 0, [&](int i) CAROM_LAMBDA {
    if (world.snapshot[i].door == 0) count_distances(world, sink, i);
  });
  alone(world.team, [&]() CAROM_LAMBDA {
    if (sees_pairs) sink.count(watch.seen_bin + 1, 1);
    if (watch.history.first_bin != 0) add_to_history(world, sink);
    ++ledger.samples;
  });
}

/// Takes the samples before `end`, none of them later than `latest`.
template <class W, class Sink>
CAROM_FN void sample_until(const W& world, Sink& sink, double end, typename W::Scalar latest) {
  const Watch& watch = world.settings.watch;
  const auto& status = *world.status;
  while (kMayHave.samples && world.structure.is_sampled && status.first_slope == 0 &&
         status.ledger.samples < watch.samples) {
    const double time = status.ledger.samples * watch.interval - status.epoch;
    if (time >= end) return;
    take_sample(world, sink, min(static_cast<typename W::Scalar>(time), latest));
  }
}

}  // namespace carom::spheres
