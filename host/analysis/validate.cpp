#include "host/analysis/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/orbit_checks.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"
#include "host/analysis/trees.hpp"
#include "host/analysis/worlds.hpp"
#include "host/engine/results.hpp"
#include "host/engine/session.hpp"
#include "host/engine/starts.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/gpu/device.hpp"

namespace carom {
namespace analysis {
namespace {

/// Enough for tight error bars, and quick on the portable target.
constexpr u64 kDefaultMembers = 10'000, kDefaultCostlyMembers = 200;
/// A right result lies further out once in two million times.
constexpr double kAllowedErrors = 5;

/// As many members as keep a check within about `tests` tests of a wall.
u64 sample_size(const engine::Job& job, double tests_each, double tests) {
  return std::min(static_cast<u64>(std::clamp(tests / tests_each, 1.0, 200.0)), job.members);
}

/// Santaló's formula gives the rate of collisions in any table that is not open, with mirrors for
/// all its walls. Orbits that never collide are part of that rate, so where there are any, it takes
/// a run in time.
Check matches_santalo(engine::Job job, Backend& backend) {
  constexpr double kFlights = 100;
  billiard::Layout layout = job.model.structure.layout;
  layout.scatters = false;
  const bool timed = !layout.is_closed_and_straight();
  job.model.structure = {
      .layout = layout,
      .starts = timed ? billiard::StartKind::kUniform : billiard::StartKind::kBoundary,
      .stops = {.at_time = timed}};
  billiard::Settings& settings = job.model.settings;
  settings.max_collisions = timed ? 1e9 : kFlights;
  settings.max_time = kFlights * job.free_path();
  settings.max_flight = 1e300;
  job.model.bins = billiard::kBinsOfEveryRun;
  job.model.record_fields = 0;
  const u64 members =
      std::clamp<u64>(static_cast<u64>(2e7 / job.tests_per_collision()), 10'000, 100'000);
  const Tally tally = backend.run(job.model, {0, members});

  const Sums sums = Sums::in(tally, billiard::lifetimes());
  Measured path = sums.ratio().value_or(Measured{});
  if (timed) {
    // Pinned members count too, with no collisions.
    const Measured collisions =
        Sums{.terms = static_cast<Wide>(members), .y = sums.y, .yy = sums.yy}.mean_y();
    path = collisions * (settings.max_time / (collisions.value * collisions.value));
  }
  const double unit = job.length_unit();
  const Measured measured = path * unit;
  const double expected = static_cast<double>(job.geometry.sealed.mean_free_path()) * unit;
  const double error = measured.error.value_or(0);
  // The skin adds a bias of its own depth.
  const double allowed = kAllowedErrors * error + static_cast<double>(job.geometry.skin) * unit;
  return {"Santaló's formula",
          std::abs(measured.value - expected) <= allowed && tally.counts().failed() == 0,
          fmt::format("mean free path {:.7g} ± {:.2g}, against {:.7g}", measured.value, error,
                      expected)};
}

std::vector<Check> check_billiard(const engine::Job& job, Backend& subject) {
  const reference::Reference reference(job.scene);
  std::vector<Check> checks;
  // Orbits are inspected on the host. Their digest shows that they are the back end's own.
  const billiard::Layout& layout = job.model.structure.layout;
  const u64 inspected =
      sample_size(job, (1 + job.expected_collisions()) * job.tests_per_collision(), 2e6);
  Tally replayed(job.model, 0);
  const std::vector<Check> invariants = keeps_invariants(job, inspected, replayed);
  checks.push_back(
      {"same bits in a replay",
       replayed.counts().digest == subject.run(job.model, {0, inspected}).counts().digest,
       fmt::format("{} members", inspected)});
  checks.push_back(follows_reference(
      job, reference,
      sample_size(job,
                  100.0 * layout.faces * (layout.has_free_forms ? 4 : 1) * (layout.bends ? 4 : 1),
                  1e5)));
  checks.append_range(invariants);
  if (!job.geometry.is_open()) checks.push_back(matches_santalo(job, subject));

  return checks;
}

std::vector<Check> check_system(const engine::Job& job, Backend& subject, u64 digest) {
  if (job.model.dynamics) return check_flow(job, digest);
  if (job.model.tree) return check_tree(job, subject);
  return (job.model.world ? check_world : check_billiard)(job, subject);
}

/// The back end that was asked for comes first. Under `auto` that is the GPU, however small the
/// run.
std::vector<engine::Fleet> backends_for(const Options& options) {
  std::vector<engine::Fleet> backends;
  const Device device = options.device.value_or(Device::kAuto);
  if (device == Device::kGpu || (device == Device::kAuto && gpu::survey().suggests_a_gpu()))
    backends.emplace_back(engine::open_gpu(options));
  backends.emplace_back(engine::open_cpu(options));

  const std::vector<Isa> isas = cpu::available_isas();
  Options other = options;
  other.chunk = 1000 - 3;  // No multiple of a pack.
  for (const Isa isa : isas) {
    other.isa = isa;
    if (isa != options.isa.value_or(isas.back()) || isas.size() == 1)
      backends.emplace_back(engine::open_cpu(other));
  }
  return backends;
}

}  // namespace

Result validate(engine::Session& session, const engine::Job& job,
                std::span<engine::Fleet> backends) {
  Backend& subject = backends.front().first();
  const auto run_on = [&](engine::Fleet& fleet) {
    engine::Agenda agenda(std::array{Task{&job.model, {0, job.members}}});
    session.supervisor().finish(fleet, agenda);
    return std::move(std::move(agenda).tallies().front());
  };
  const Tally tally = run_on(backends.front());
  const Counts counts = tally.counts();
  Result result = engine::result_of(job, counts);
  std::vector<Check>& checks = result.checks;

  checks.push_back({"nothing lost", counts.failed() == 0,
                    fmt::format("{} lost and {} frozen of {} members", counts[Fate::kLost],
                                counts[Fate::kFrozen], job.members)});
  for (std::size_t i = 1; i < backends.size(); ++i) {
    const Tally other = run_on(backends[i]);
    checks.push_back({"same bits on " + backends[i].name(), other == tally,
                      fmt::format("digest {:016x}", other.counts().digest)});
  }

  checks.append_range(check_system(job, subject, counts.digest));

  collect_observers(job, tally, result);
  result.arrays.clear();
  result.sheets.clear();
  return result;
}

}  // namespace analysis

Result validate(const Scene& scene, const Options& options) {
  engine::Session session("validate", scene, options, [&](engine::Job& job) {
    if (!options.members && engine::is_drawn(job.options.starts.value()))
      job.members = std::min(job.members, job.model.dynamics || job.model.world || job.model.tree
                                              ? analysis::kDefaultCostlyMembers
                                              : analysis::kDefaultMembers);
    analysis::plan_observers(job);
  });
  auto backends = analysis::backends_for(session.points().first().options);
  session.supervisor().expect_rounds(static_cast<int>(backends.size()));
  session.announce(backends.front().name());
  std::vector<Result> results;
  session.points().for_each_batch([&](const engine::Batch& batch) {
    for (const auto& job : batch) results.push_back(analysis::validate(session, *job, backends));
    return true;
  });
  return session.finish(std::move(results));
}

}  // namespace carom
