#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/statistics.hpp"
#include "host/analysis/worlds.hpp"
#include "host/analysis/worst.hpp"
#include "host/reference/world_reference.hpp"
#include "host/scene/world.hpp"

namespace carom::analysis {
namespace {

/// The job's worlds, with no observer but their final states.
Model bare_model(const Job& job) {
  Model model = with_own_world(job.model);
  spheres::Structure& structure = model.world->structure;
  structure.is_sampled = structure.has_loss = structure.has_slopes = false;
  keep_states(model, 1);
  return model;
}

u64 worlds_within(const Job& job, double cost_each, double cost) {
  return std::min(static_cast<u64>(std::clamp(cost / cost_each, 1.0, 100.0)), job.members);
}

Check skips_no_contact(const Job& job, Backend& subject) {
  constexpr double kPairTests = 2e8;
  Model model = bare_model(job);
  spheres::Settings& world = *model.world;
  const double pairs =
      world.structure.balls * (world.structure.balls + 10.0 * (5 + world.structure.faces));
  world.max_time = std::min(world.max_time, std::ceil(kPairTests / pairs));
  world.is_timed = true;
  const MemberRange members{0, worlds_within(job, pairs * world.max_time, kPairTests)};
  const u64 digest = subject.run(model, members).counts().digest;
  world.structure.wakes_all = true;
  return {"same bits with all pairs at every step",
          subject.run(model, members).counts().digest == digest,
          fmt::format("{} worlds, for {} steps", members.count, world.max_time)};
}

/// Chaos parts the two soon, so each ball takes about one collision, and the worst tenth is let
/// off.
Check follows_reference(const Job& job, Backend& subject) {
  Model model = bare_model(job);
  spheres::Settings& world = *model.world;
  const int balls = world.structure.balls;
  world.max_collisions = std::min(world.max_collisions, std::floor(balls / 2.0) + 2);
  const u64 members = worlds_within(job, balls * (balls + 100.0), 3e5);
  const Tally tally = subject.run(model, {0, members});
  const Tally wide = reference::run_worlds(model, members);
  std::vector<double> errors;
  for (u64 member = 0; member < members; ++member) {
    const Kept own(model, tally, member);
    const Kept other(model, wide, member);
    for (std::size_t i = 0; i < own.states.size() && !std::isnan(own.clock + other.clock); ++i) {
      const auto& [x, y, z] = own.states[i].velocity;
      const double* truth = other.states[i].velocity;
      errors.push_back(std::hypot(x - truth[0], y - truth[1], z - truth[2]));
    }
  }
  std::ranges::sort(errors);
  const double usual = errors.empty() ? 0 : errors[errors.size() * 9 / 10];
  Worst worst;
  worst.note(usual, 1e3 * epsilon_of(job) / std::pow(job.scales->mean_radius, 2));
  return worst.check("velocities as in long double",
                     fmt::format("nine in ten, after {} collisions in each of {} worlds",
                                 world.max_collisions, members));
}

/// By all pairs, whatever the cells say.
Check has_no_overlaps(const Job& job, const Model& model, const Tally& tally, u64 members) {
  const spheres::Settings& world = *model.world;
  Worst worst;
  for (u64 member = 0; member < members; ++member) {
    const Kept kept(model, tally, member);
    for (const spheres::BallState& a : kept.states) {
      for (const spheres::BallState* b = kept.states.data(); b != &a && a.door == 0; ++b) {
        std::array<double, 3> offset{};
        for (int k = 0; k < world.structure.dimensions; ++k) {
          offset.at(k) = a.position[k] - b->position[k];
          if (world.structure.boundary == spheres::Boundary::kPeriodic)
            offset.at(k) = std::remainder(offset.at(k), 2 * world.placement.high[k]);
        }
        const double reach = a.radius + b->radius;
        if (b->door == 0)
          worst.note(reach - std::hypot(offset[0], offset[1], offset[2]),
                     256 * epsilon_of(job) + 2e-9 * reach);
      }
    }
  }
  return worst.check("no overlaps", fmt::format("at the end of {} worlds", members));
}

bool is_elastic(const scene::Description& scene) {
  const auto& laws = scene.world->laws;
  return laws.restitution.value == 1 && laws.wall_restitution.value == 1 &&
         std::ranges::all_of(scene.surfaces, [](const scene::Surface& any) {
           return any.restitution.value_or(1) == 1;
         });
}

}  // namespace

std::vector<Check> check_world(const Job& job, Backend& subject) {
  const spheres::Structure& structure = job.model.world->structure;
  const Model model = bare_model(job);
  const u64 members =
      worlds_within(job, structure.balls * structure.balls + 100 * job.expected_collisions(), 1e8);
  const Tally tally = subject.run(model, {0, members});
  std::vector<Check> checks;
  if (structure.is_stepped()) {
    checks.push_back(skips_no_contact(job, subject));
  } else {
    checks.push_back(follows_reference(job, subject));
    checks.push_back(has_no_overlaps(job, model, tally, members));
  }

  const Sums drifts = Sums::in(tally, model.world->watch.drifts);
  const auto conserves = [&](const char* name, const Measured& drift) {
    Worst worst;
    worst.note(drift.value,
               8 * epsilon_of(job) *
                   (1 + static_cast<double>(tally.counts().events) / static_cast<double>(members)));
    checks.push_back(worst.check(
        name, fmt::format("a mean drift of {:.2g} in {} worlds", drift.value, members)));
  };
  if (drifts.terms == 0) return checks;
  if (structure.method != spheres::Method::kImpulse && is_elastic(job.scene))
    conserves("energy is conserved", drifts.mean_x());
  if (structure.method != spheres::Method::kReverse)
    conserves("momentum is conserved, but for the walls'", drifts.mean_y());
  return checks;
}

}  // namespace carom::analysis
