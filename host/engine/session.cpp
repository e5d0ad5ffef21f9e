#include "host/engine/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "carom/spheres/settings.hpp"
#include "host/engine/cluster.hpp"
#include "host/engine/parallel.hpp"
#include "host/engine/partial.hpp"
#include "host/engine/results.hpp"
#include "host/engine/starts.hpp"

namespace carom {

std::string_view version() { return CAROM_VERSION; }

namespace engine {
namespace {

template <class T>
std::string or_none(const std::optional<T>& value) {
  return value ? fmt::format("{}", *value) : "none";
}

Agenda work_on(const Batch& batch, Fleet& fleet, Supervisor& supervisor, const Study& study) {
  std::vector<Task> tasks;
  std::map<const Model*, const Job*> owners;
  for (const auto& job : batch) {
    tasks.push_back({&job->model, {0, job->members}});
    if (study.condense) owners[&job->model] = job.get();
  }
  Agenda agenda(tasks);
  supervisor.finish(fleet, agenda, [&](Parcel& parcel) {
    if (study.condense)
      study.condense(*owners.at(parcel.task.model), parcel.task.members, parcel.tally);
  });
  return agenda;
}

void collect(const Batch& batch, Agenda agenda, const Study& study, std::vector<Result>& results) {
  const std::vector<Tally> tallies = std::move(agenda).tallies();
  const std::size_t first = results.size();
  results.resize(first + batch.size());
  in_parallel(batch.size(), threads_of(batch.front()->options), [&](std::size_t i) {
    results[first + i] = result_of(*batch[i], tallies[i].counts());
    study.collect(*batch[i], tallies[i], results[first + i]);
  });
}

const char* why_no_fair_sample(const Job& job) {
  if (job.has_counted_starts()) return "; the first starts of a grid or list are no fair sample";
  return job.has_way_out() ? "; short lives weigh too much" : "";
}

/// Points that have not begun are left out, unless there is no other.
void collect_so_far(const Batch& batch, Agenda agenda, const Study& study,
                    std::vector<Result>& results) {
  for (std::size_t i = 0; i < batch.size(); ++i) {
    std::vector<Parcel>& row = agenda.rows[i];
    if (results.empty() || std::ranges::any_of(row, &Parcel::started))
      results.push_back(partial_result(*batch[i], std::move(row), study));
  }
}

}  // namespace

Session::Session(std::string command, const Scene& scene, const Options& options, Plan plan)
    : options_(options), supervisor_(options, points_), points_(scene, options, std::move(plan)) {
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

std::vector<Fact> Session::facts() const {
  const Provenance& run = provenance_;
  const Job& job = points_.first();
  std::vector<Fact> facts{
      {"command", run.command},
      {"a scene with checksum", fmt::format("{:08x}", checksum_of(run.scene_text))},
      {"members", std::to_string(job.members)},
      {"collisions", or_none(run.collisions)},
      {"time", or_none(run.time)},
      {"steps", or_none(job.options.steps)},
      {"seed", std::to_string(run.seed)},
      {"precision", run.precision},
      {"starts", run.starts}};
  std::vector<std::string_view> observers;
  for (const Observer observer : job.options.observe.value())
    observers.push_back(name_of(observer));
  facts.push_back({"observers", fmt::format("[{}]", fmt::join(observers, ","))});
  std::vector<std::string> sweeps;
  sweeps.reserve(options_.sweeps.size());
  for (const auto& [name, values] : options_.sweeps)
    sweeps.push_back(
        fmt::format("{}={}:{}:{}", name, values.front(), values.back(), values.size()));
  facts.push_back({"sweeps", fmt::format("[{}]", fmt::join(sweeps, ","))});
  for (const auto& [name, value] : run.parameters)
    facts.push_back({"parameter " + name, fmt::format("{}", value)});
  facts.push_back(
      {"other options, or files, with checksum", fmt::format("{:016x}", points_.inputs())});
  return facts;
}

Fleet Session::open_fleet(const Effort& effort) {
  const Request request = Request::of(effort, points_.first().options);
  std::vector<std::string> warnings;
  Backends backends = options_.cluster == nullptr ? choose_backends(request, {}, warnings)
                                                  : options_.cluster->open(request, warnings);
  for (std::string& warning : warnings) supervisor_.warn(std::move(warning));
  return Fleet(std::move(backends));
}

void Session::announce(const std::string& device) {
  provenance_.device = device;
  if (options_.on_start) options_.on_start(provenance_);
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
  result.seconds = supervisor_.seconds();
  const std::vector<std::string>& warnings = supervisor_.warnings();
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  return result;
}

Result conduct(std::string command, const Scene& scene, const Options& options,
               const Study& study) {
  if (!options.checkpoints && (options.resume || options.checkpoint_every))
    throw InputError({options.resume ? "--resume" : "--checkpoint-every"},
                     "needs --out, the folder of the run");
  Session session(std::move(command), scene, options, study.plan);
  const Points& points = session.points();
  Supervisor& supervisor = session.supervisor();
  Fleet fleet = session.open_fleet(points.effort());
  session.announce(fleet.name());
  supervisor.make_resumable(session.facts());

  std::vector<Result> results;
  bool is_partial = false;
  points.for_each_batch([&](const Batch& batch) {
    Agenda agenda = work_on(batch, fleet, supervisor, study);
    is_partial = !agenda.is_finished();
    (is_partial ? collect_so_far : collect)(batch, std::move(agenda), study, results);
    return !is_partial;
  });
  Result result = session.finish(std::move(results));
  result.is_partial = is_partial;
  if (is_partial) {
    result.warnings.push_back(fmt::format(
        "these results are partial: they count {} of {:.0f} members, some perhaps only as far as "
        "they had come{}",
        result.counts.members, points.effort().members, why_no_fair_sample(points.first())));
  }
  return result;
}

}  // namespace engine
}  // namespace carom
