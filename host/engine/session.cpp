#include "host/engine/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/spheres/settings.hpp"
#include "host/engine/parallel.hpp"
#include "host/engine/results.hpp"
#include "host/engine/starts.hpp"

namespace carom {

std::string_view version() { return CAROM_VERSION; }

namespace engine {

Session::Session(std::string command, const Scene& scene, const Options& options, Plan plan)
    : options_(options), points_(scene, options, std::move(plan)) {
  const Job& job = points_.first();
  const std::string inputs =
      fmt::format("{} {} {} {}", version(), command, points_.inputs(), scene.text());
  provenance_ = {.version = std::string(version()),
                 .command = std::move(command),
                 .precision = std::string(name_of(job.options.precision.value())),
                 .seed = job.options.seed.value(),
                 .starts = describe_starts(job),
                 .collisions = job.options.collisions,
                 .time = job.options.time,
                 .scene = job.scene.name,
                 .scene_text = scene.text(),
                 .parameters = job.scene.parameters,
                 .doors = job.scene.doors,
                 .inputs = fmt::format("{:016x}", std::hash<std::string>{}(inputs))};
  provenance_.is_tree = job.model.tree != nullptr;
  if (job.model.world) {
    provenance_.dimensions = job.model.world->structure.dimensions;
    provenance_.balls = static_cast<u64>(job.model.world->structure.balls);
  }
  for (const Variation& variation : options.vary) provenance_.varied.push_back(variation.parameter);
  if (job.model.dynamics) provenance_.tolerance = job.model.dynamics->tolerance;
  for (const Sweep& sweep : options.sweeps) provenance_.swept.push_back(sweep.parameter);
}

void Session::announce(const std::string& device, int rounds) {
  rounds_ = rounds;
  provenance_.device = device;
  if (options_.on_start) options_.on_start(provenance_);
}

Progress Session::progress() {
  if (!options_.on_progress) return {};
  return [this](u64 finished, u64 events) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_report_ < std::chrono::milliseconds(100)) return;
    last_report_ = now;
    const Effort& effort = points_.effort();
    const double by_members = static_cast<double>(members_done_ + finished) / effort.members;
    const double by_events = static_cast<double>(events_done_ + events) / effort.collisions;
    // With a way out or a force, the number of collisions to come is only a guess.
    const double share = points_.first().has_way_out() || points_.first().model.dynamics ||
                                 points_.first().model.world
                             ? by_members
                             : std::max(by_members, by_events);
    options_.on_progress(std::min(share / rounds_, 1.0), events_done_ + events);
  };
}

std::vector<Tally> Session::run(Backend& backend, std::span<const Job* const> jobs,
                                const Study& study) {
  std::vector<Tally> tallies;
  for (u64 round = 0;; ++round) {
    std::vector<Task> tasks;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const u64 most = jobs[i]->model.most_members();
      if (round * most >= jobs[i]->members) continue;
      tasks.push_back(
          {&jobs[i]->model, {round * most, std::min(most, jobs[i]->members - round * most)}});
      owners.push_back(i);
    }
    if (tasks.empty()) return tallies;

    std::vector<Tally> parts = backend.run_all(tasks, progress());
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      members_done_ += tasks[i].members.count;
      events_done_ += parts[i].counts().events;
      if (study.condense) study.condense(*jobs[owners[i]], tasks[i].members, parts[i]);
      if (round == 0) {
        tallies.push_back(std::move(parts[i]));
      } else {
        tallies[owners[i]].append(*tasks[i].model, parts[i]);
      }
    }
  }
}

Result Session::finish(std::vector<Result> results) {
  Result result = provenance_.swept.empty() ? std::move(results.front())
                                            : gather(std::move(results), provenance_.swept);
  provenance_.parameters = std::move(result.provenance.parameters);
  provenance_.collisions = result.provenance.collisions;
  provenance_.time = result.provenance.time;
  provenance_.steps = result.provenance.steps;
  provenance_.balls = result.provenance.balls;
  result.provenance = std::move(provenance_);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  return result;
}

Result conduct(std::string command, const Scene& scene, const Options& options,
               const Study& study) {
  Session session(std::move(command), scene, options, study.plan);
  const Points& points = session.points();
  std::vector<std::string> warnings;
  const std::unique_ptr<Backend> backend =
      choose_backend(points.effort(), points.first().options, warnings);
  session.announce(backend->name());

  std::vector<Result> results;
  points.for_each_batch([&](const Batch& batch) {
    std::vector<const Job*> jobs(batch.size());
    std::ranges::transform(batch, jobs.begin(), [](const auto& job) { return job.get(); });
    const std::vector<Tally> tallies = session.run(*backend, jobs, study);
    const std::size_t first = results.size();
    results.resize(first + jobs.size());
    in_parallel(jobs.size(), threads_of(points.first().options), [&](std::size_t i) {
      results[first + i] = result_of(*jobs[i], tallies[i].counts());
      study.collect(*jobs[i], tallies[i], results[first + i]);
    });
  });
  Result result = session.finish(std::move(results));
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

}  // namespace engine
}  // namespace carom
