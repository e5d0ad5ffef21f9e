#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "carom/math/random.hpp"
#include "host/analysis/loss.hpp"
#include "host/analysis/search.hpp"
#include "host/analysis/statistics.hpp"
#include "host/engine/parallel.hpp"
#include "host/engine/results.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace analysis {
namespace {

constexpr u64 kDefaultIterations = 100;
constexpr double kDefaultRate = 0.01;
/// By default a search takes about this many tests of a wall, within these numbers of trials.
constexpr double kTestsOfASearch = 2e10, kFewestTrials = 500, kMostTrials = 150'000;
/// So many bytes of jobs are built at a time.
constexpr std::size_t kBytesAtOnce = std::size_t{1} << 28;

void check_request(const Scene& scene, const Options& options) {
  const auto refuse = [](const char* option, const std::string& cause) {
    throw InputError({option}, cause);
  };
  if (options.vary.empty())
    throw InputError("optimize needs a parameter to change: --vary name=low:high");
  if (!options.sweeps.empty()) throw InputError("optimize cannot be swept");
  const bool descends = options.optimizer == Optimizer::kDescent;
  for (const auto& [name, low, high] : options.vary) {
    Scene(scene).set(name, 0.0);
    if (std::ranges::count(options.vary, name, &Variation::parameter) > 1)
      refuse("--vary", fmt::format("'{}' is varied twice", name));
    if (!(low < high))
      refuse("--vary", fmt::format("the range of '{}' must go from low to high", name));
    if (!descends && !std::isfinite(high - low))
      refuse("--vary", fmt::format("a search needs a range, as in {}=0:1", name));
  }
  if (descends && options.evaluations) refuse("--evaluations", "is for --method search");
  if (!descends && (options.iterations || options.rate))
    refuse(options.rate ? "--rate" : "--iterations", "is for --method descent");
}

/// Runs a scene at values of the parameters that are varied.
class Trials {
 public:
  Trials(const Scene& scene, Options options)
      : scene_(scene), options_(std::move(options)), varied_(std::exchange(options_.vary, {})) {
    options_.observe.emplace();
    options_.on_start = {};
    options_.on_progress = {};
  }

  Scene scene_at(const Values& values) const {
    Scene scene = scene_;
    for (std::size_t k = 0; k < values.size(); ++k) scene.set(varied_[k].parameter, values[k]);
    return scene;
  }

  /// Throws InputError.
  std::unique_ptr<Job> job_at(const Values& values, bool with_gradient) const {
    Options options = options_;
    for (const Variation& variation : with_gradient ? varied_ : std::span<const Variation>{})
      options.gradient.push_back(variation.parameter);
    auto job = std::make_unique<Job>(scene_at(values), options);
    job->keeps_members = false;
    plan_loss(*job);
    return job;
  }

  std::unique_ptr<Job> job_if_any(const Values& values) const try {
    return job_at(values, false);
  } catch (const InputError&) {
    return nullptr;
  }

  /// A trial that the scene refuses, or in which a member fails, has no loss.
  void evaluate(engine::Fleet& fleet, std::span<Trial> trials) const {
    std::vector<std::unique_ptr<Job>> jobs(trials.size());
    engine::in_parallel(trials.size(), engine::threads_of(options_), [&](std::size_t i) {
      trials[i].loss = HUGE_VAL;
      jobs[i] = job_if_any(trials[i].values);
    });
    std::vector<Task> tasks;
    for (const auto& job : jobs)
      if (job) tasks.push_back({&job->model, {0, job->members}});
    if (tasks.empty()) return;
    const std::vector<Tally> tallies = fleet.run_all(tasks);
    for (std::size_t i = 0, task = 0; i < trials.size(); ++i) {
      if (!jobs[i]) continue;
      const Sums sums = Sums::in(tallies[task++], objective_of(*jobs[i]).means);
      if (static_cast<u64>(sums.terms) == jobs[i]->members)
        trials[i].loss = static_cast<double>(sums.x / sums.terms);
    }
  }

  Result result_at(engine::Fleet& fleet, const Values& values, bool with_gradient) const {
    const std::unique_ptr<Job> job = job_at(values, with_gradient);
    const Tally tally = fleet.run_all(std::array{Task{&job->model, {0, job->members}}}).front();
    Result result = engine::result_of(*job, tally.counts());
    collect_loss(*job, tally, result);
    return result;
  }

 private:
  const Scene& scene_;
  Options options_;
  std::vector<Variation> varied_;
};

/// The scene's own values, within the ranges. A search can do with any others that the scene takes.
Values first_values(const Trials& trials, const scene::Description& scene, const Options& options) {
  constexpr int kMostTried = 200;
  Values own;
  for (const auto& [name, low, high] : options.vary)
    own.push_back(std::clamp(scene.parameters.at(name), low, high));
  Values values = own;
  for (int tried = 0; tried < kMostTried && options.optimizer != Optimizer::kDescent; ++tried) {
    if (trials.job_if_any(values)) return values;
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double share =
          uniform_pair<double>(0, 1.0 + tried, Purpose::kSearch, static_cast<double>(k)).x;
      values[k] = std::lerp(options.vary[k].low, options.vary[k].high, share);
    }
  }
  return own;
}

Values gradient_in(const Result& result) {
  Values gradient;
  for (const Estimate& estimate : result.estimates)
    if (estimate.list == "gradient") gradient.push_back(estimate.value);
  return gradient;
}

Sheet history_of(const Options& options, const char* counter) {
  Sheet history{"history", {counter}};
  for (const Variation& variation : options.vary) history.columns.push_back(variation.parameter);
  history.columns.emplace_back("loss");
  return history;
}

std::vector<double>& add_row(Sheet& history, u64 count, const Trial& trial) {
  std::vector<double>& row = history.rows.emplace_back(trial.values);
  row.insert(row.begin(), static_cast<double>(count));
  row.push_back(trial.loss);
  return row;
}

Result descend(const Trials& trials, engine::Fleet& fleet, const Options& options, Values values) {
  const u64 iterations = options.iterations.value_or(kDefaultIterations);
  Sheet history = history_of(options, "iteration");
  for (const Variation& variation : options.vary)
    history.columns.push_back(fmt::format("gradient[{}]", variation.parameter));
  Result result = trials.result_at(fleet, values, true);
  for (u64 iteration = 0;; ++iteration) {
    const Values gradient = gradient_in(result);
    std::vector<double>& row = add_row(history, iteration, {values, result.estimate("loss").value});
    row.append_range(gradient);
    if (iteration == iterations) break;
    if (options.on_progress)
      options.on_progress(static_cast<double>(iteration) / static_cast<double>(iterations), 0);

    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] -= options.rate.value_or(kDefaultRate) * gradient[k];
    values = Landscape{options.vary}.within(values);
    try {
      if (!std::ranges::all_of(gradient, [](double x) { return std::isfinite(x); }))
        throw InputError("the gradient has no value");
      Result next = trials.result_at(fleet, values, true);
      if (!std::isfinite(next.estimate("loss").value))
        throw InputError("the loss has no value there");
      result = std::move(next);
    } catch (const InputError& error) {
      result.warnings.push_back(
          fmt::format("the descent ended after {} steps, as it cannot take the next: {}", iteration,
                      error.what()));
      break;
    }
  }
  history.is_curve = history.rows.size() > 24;
  result.sheets.push_back(std::move(history));
  return result;
}

Result search_for_best(const Trials& trials, engine::Fleet& fleet, const Options& options,
                       const Values& first, u64 evaluations, std::size_t at_once) {
  Sheet history = history_of(options, "evaluations");
  u64 done = 0;
  const auto with_any_gradient = [&](const Values& values) {
    try {
      return trials.result_at(fleet, values, true);
    } catch (const InputError&) {
      return trials.result_at(fleet, values, false);
    }
  };
  const Landscape landscape{
      options.vary,
      [&](std::span<Trial> all) {
        for (std::size_t i = 0; i < all.size(); i += at_once)
          trials.evaluate(fleet, all.subspan(i, std::min(at_once, all.size() - i)));
        done += all.size();
        if (options.on_progress)
          options.on_progress(
              std::min(static_cast<double>(done) / static_cast<double>(evaluations), 1.0), 0);
      },
      [&](const Values& values) { return gradient_in(with_any_gradient(values)); },
      [&](const Trial& best) { add_row(history, done, best); }};
  Result result =
      with_any_gradient(search(landscape, first, evaluations, options.seed.value_or(0)).values);
  result.sheets.push_back(std::move(history));
  return result;
}

}  // namespace
}  // namespace analysis

Result optimize(const Scene& scene, const Options& options) {
  using namespace analysis;  // NOLINT(google-build-using-namespace)
  check_request(scene, options);
  const scene::Description description = scene::describe(scene);
  if (description.loss == nullptr)
    throw InputError({description.name}, "optimize needs an [objective] with a loss");

  const bool descends = options.optimizer == Optimizer::kDescent;
  const Trials trials(scene, options);
  const Values first = first_values(trials, description, options);
  const Scene start = trials.scene_at(first);
  engine::Session session("optimize", start, options, [&](Job& job) {
    plan_loss(job);

    if (descends) trials.job_at(first, true);
  });
  const Job& job = session.points().first();
  const engine::Effort each = session.points().effort();
  const u64 evaluations = options.evaluations.value_or(
      static_cast<u64>(std::clamp(kTestsOfASearch / each.tests, kFewestTrials, kMostTrials)));
  // Trials come in small batches, so it is the size of one that a GPU must repay.
  engine::Fleet fleet =
      session.open_fleet({each.members, 0, each.tests * static_cast<double>(evaluations)});
  session.announce(fleet.name());

  const std::size_t bytes = 8 * job.model.table_bytes().size() + 32 * job.model.numbers.size() +
                            std::span(job.model.starts).size_bytes();
  Result result = descends ? descend(trials, fleet, options, first)
                           : search_for_best(trials, fleet, options, first, evaluations,
                                             1 + kBytesAtOnce / (bytes + 1));

  return session.finish({std::move(result)});
}

}  // namespace carom
