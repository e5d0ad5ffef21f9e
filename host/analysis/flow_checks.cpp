#include <fmt/format.h>

#include <mutex>

#include "host/analysis/orbit_checks.hpp"
#include "host/analysis/worst.hpp"
#include "host/engine/backends.hpp"
#include "host/engine/flow_replay.hpp"
#include "host/engine/parallel.hpp"
#include "host/reference/flow_reference.hpp"
#include "kernels/host_flow.hpp"

namespace carom::analysis {
namespace {

using Member = flow::Member<double>;

constexpr int kPointsPerStep = 8;
/// So many steps of each of so many members are repeated by the reference.
constexpr u64 kComparedSteps = 200, kComparedMembers = 20;

struct Findings {
  u64 digest = 0, points = 0, outside = 0, compared = 0;
  Worst error;
};

void look_along(const flow::World& world, const flow::Arc& arc, Member member, Findings& found) {
  for (int i = 1; i <= kPointsPerStep; ++i) {
    const double at = arc.length * i / kPointsPerStep;
    member.ray.origin = arc.position.at(at).position;
    member.path = arc.time_at(at);
    if (world.dynamics.is_periodic) {
      const Vec2<double> cells = world.cell_of(member.ray.origin);
      Member folded = member;
      folded.ray.origin = world.moved(member.ray.origin, -cells);
      folded.cell = member.cell + cells;
      found.outside += world.holds(folded) ? 0 : 1;
    } else {
      found.outside += world.holds(member) ? 0 : 1;
    }
  }
  found.points += kPointsPerStep;
}

void compare(const Model& model, const flow::Arc& arc, const Member& member, Findings& found) {
  // Such steps pass a point where the force is not smooth.
  if (arc.length * arc.unit < 0x1p-40) return;
  const flow::State<double> end = arc.at(arc.length);
  const auto wide = reference::fly(model, member, static_cast<long double>(arc.length) * arc.unit);
  // Rounding enters with the digits that an offset, or a late time, takes from the formulas.
  const flow::Dynamics& dynamics = model.dynamics.value();
  const double rounding =
      0x1p-46 * std::max({flow::size_at(dynamics.origin + member.cell), member.path});
  const double allowed = 16 * dynamics.tolerance + rounding;
  found.error.note(length(wide.position - convert<long double>(end.position)),
                   allowed * flow::size_at(end.position));
  found.error.note(length(wide.velocity - convert<long double>(end.velocity)),
                   allowed * (flow::size_at(end.velocity) + length(member.ray.direction)));
  ++found.compared;
}

Findings inspect(const engine::Job& job, u64 index) {
  Findings found;
  HostFlow(job.model).system.with_world([&](const flow::World& world) {
    const auto step = [&](const flow::Stride<double>& stride, const Member& before) {
      if (stride.length == 0) return;
      look_along(world, stride.arc(0), before, found);
      if (index < kComparedMembers && found.compared < kComparedSteps)
        compare(job.model, stride.arc(0), before, found);
    };
    found.digest = engine::replay_flow(job, index, {step, [](const auto&...) {}}).counts().digest;
  });
  return found;
}

}  // namespace

std::vector<Check> check_flow(const engine::Job& job, u64 digest) {
  Findings all;
  std::mutex adding;
  engine::in_parallel(job.members, engine::threads_of(job.options), [&](std::size_t i) {
    const Findings found = inspect(job, i);
    const std::scoped_lock lock(adding);
    all = {all.digest + found.digest, all.points + found.points, all.outside + found.outside,
           all.compared + found.compared, all.error};
    all.error.note(found.error.share, 1);
  });
  return {{"same bits in a replay", all.digest == digest, fmt::format("{} members", job.members)},
          all.error.check("reference", fmt::format("{} steps", all.compared)),
          {"stays inside", all.outside == 0,
           fmt::format("{} of {} points along the steps lie outside", all.outside, all.points)}};
}

}  // namespace carom::analysis
