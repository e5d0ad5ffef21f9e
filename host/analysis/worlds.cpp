#include "host/analysis/worlds.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"

namespace carom::analysis {
namespace {

using spheres::Boundary;
using spheres::Method;

constexpr u64 kMostKeptBalls = 100'000;
constexpr u64 kFieldsOfABall = sizeof(spheres::BallState) / sizeof(double);

void warn_of_fates(const Job& job, const Tally& tally, Result& result) {
  const Counts counts = tally.counts();
  const u64 unplaced = tally.bins[job.model.world->watch.unplaced_bin];
  for (const auto& [count, what] :
       {std::pair{unplaced,
                  "found no room for all their balls; they count as singular, and are left out of "
                  "the estimates"},
        {counts[Fate::kSingular] - unplaced,
         "gained energy without bound; they count as singular, and are left out of the estimates"},
        {counts[Fate::kSettled],
         "had their last collision early, or jammed; they count as settled, and end there"},
        {counts[Fate::kCapped],
         "were stopped before their time was up, after far more collisions than expected; they "
         "count as capped, and --collisions would allow more"}}) {
    if (count != 0) result.warnings.push_back(fmt::format("{} of the worlds {}", count, what));
  }
}

void collect_rates(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  const spheres::Structure& structure = world.structure;
  const double balls = structure.balls;
  const Sums pairs = Sums::in(tally, world.watch.pairs);
  const std::optional<Measured> per_time = pairs.ratio();
  if (!per_time || balls < 2) return;
  const std::string note =
      world.warm_up > 0 ? fmt::format("after the first {:g}% of the run", 100 * world.warm_up) : "";
  const Measured rate = *per_time * (2 / (balls * world.units.time()));
  result.estimates.push_back(rate.named("collision_rate", "1/time", note));
  if (rate.value > 0)
    result.estimates.push_back(
        (rate * (1 / (rate.value * rate.value))).named("mean_free_time", "time", note));

  if (structure.boundary == Boundary::kOpen || structure.faces != 0 ||
      structure.method == Method::kReverse)
    return;
  const std::optional<Measured> virial = Sums::in(tally, world.watch.pressure).ratio();
  if (!virial) return;
  // Z − 1 is the virial over d·N·∫kT dt, and a periodic gas has d degrees of freedom fewer.
  const bool is_periodic = structure.boundary == Boundary::kPeriodic;
  Measured factor = *virial * ((balls - (is_periodic ? 1 : 0)) / (2 * balls));
  factor.value += 1;
  result.estimates.push_back(
      factor.named("compressibility", "PV/NkT",
                   is_periodic ? note : "between walls, which it does not correct for"));
}

void collect_drifts(const Job& job, const Tally& tally, Result& result) {
  const Sums drifts = Sums::in(tally, job.model.world->watch.drifts);
  if (drifts.terms == 0) return;
  const Method method = job.model.world->structure.method;
  result.estimates.push_back(drifts.mean_x().named(
      "energy_drift", "relative",
      method == Method::kImpulse ? "impulses in one step do not conserve it" : ""));
  result.estimates.push_back(
      drifts.mean_y().named("momentum_drift", "relative",
                            method == Method::kReverse ? "this method does not conserve it" : ""));
}

void collect_doors(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  const Sums lives = Sums::in(tally, world.watch.lifetimes);
  if (job.geometry.door_length == 0 || lives.terms == 0) return;
  result.estimates.push_back(
      Sums::in(tally, world.watch.pocketed).mean_x().named("balls_escaped", "balls"));
  const u64 unfinished = tally.counts().sound() - tally.counts()[Fate::kEscaped];
  result.estimates.push_back(
      (lives.mean_x() * world.units.time())
          .named("mean_escape_time", "time",
                 unfinished == 0
                     ? "of the last ball"
                     : fmt::format("a lower bound: {} worlds still have balls", unfinished)));
}

void collect_final_states(const Job& job, const Tally& tally, Result& result) {
  const spheres::Structure& structure = job.model.world->structure;
  if (job.model.world->watch.records.states != 1) return;
  std::vector<double> values;
  values.reserve(job.members * static_cast<u64>(structure.balls) * kFieldsOfABall);
  for (u64 member = 0; member < job.members; ++member) {
    const Kept kept(job.model, tally, member);
    for (const spheres::BallState& ball : kept.states) {
      const TraceRow row = row_of(job, kept.clock, 0, ball);
      for (const double value : {row.x, row.y, row.z, row.vx, row.vy, row.vz, row.radius, row.mass,
                                 static_cast<double>(row.colour), static_cast<double>(row.door)})
        values.push_back(std::isnan(kept.clock) ? not_a_number() : value);
    }
  }
  result.arrays.push_back({"final_states",
                           "x, y, z, vx, vy, vz, radius, mass, colour, door",
                           {counting_axis("member", job.members),
                            counting_axis("body", static_cast<u64>(structure.balls)),
                            counting_axis("field", kFieldsOfABall)},
                           std::move(values)});
}

}  // namespace

Model with_own_world(Model model) {
  model.world = std::make_shared<spheres::Settings>(*model.world);
  return model;
}

void keep_states(Model& model, int states) {
  model.world->watch.records = {static_cast<int>(model.record_fields), states};
  model.record_fields += 1 + static_cast<u64>(states) *
                                 static_cast<u64>(model.world->structure.balls) * kFieldsOfABall;
}

Kept::Kept(const Model& model, const Tally& tally, u64 member) {
  const spheres::Records& records = model.world->watch.records;
  const double* record = record_of(model, tally, member, records.first);
  clock = *record;
  states = {reinterpret_cast<const spheres::BallState*>(record + 1),
            static_cast<std::size_t>(records.states) *
                static_cast<std::size_t>(model.world->structure.balls)};
}

TraceRow row_of(const Job& job, double clock, int body, const spheres::BallState& ball) {
  const spheres::Settings& world = *job.model.world;
  const auto& [length, speed, mass] = world.units;
  return {.t = clock * engine::tick_of(job),
          .x = length * ball.position[0],
          .y = length * ball.position[1],
          .vx = speed * ball.velocity[0],
          .vy = speed * ball.velocity[1],
          .obstacle = -1,
          .arc_length = not_a_number(),
          .sin_phi = not_a_number(),
          .body = body,
          .z = length * ball.position[2],
          .vz = speed * ball.velocity[2],
          .radius = length * ball.radius,
          .mass = mass * ball.mass,
          .colour = static_cast<std::int64_t>(
              job.model.numbers[world.colours_at + static_cast<u32>(ball.colour)]),
          .door = static_cast<int>(ball.door)};
}

void plan_world(Job& job) {
  plan_samples(job);
  const auto balls = static_cast<u64>(job.model.world->structure.balls);
  if (job.keeps_members &&
      (job.members <= kMostKeptBalls / balls || job.model.world->placement.is_given))
    keep_states(job.model, 1);
}

void collect_world(const Job& job, const Tally& tally, Result& result) {
  warn_of_fates(job, tally, result);
  collect_rates(job, tally, result);
  collect_drifts(job, tally, result);
  collect_doors(job, tally, result);
  collect_samples(job, tally, result);
  collect_final_states(job, tally, result);
}

}  // namespace carom::analysis
