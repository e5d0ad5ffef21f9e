#include <fmt/format.h>

#include <cmath>

#include "host/analysis/trace.hpp"
#include "host/analysis/worlds.hpp"
#include "host/engine/backends.hpp"
#include "host/engine/results.hpp"

namespace carom::analysis {
namespace {

/// On the world's clock.
double interval_of(const Job& job) {
  const double interval = job.options.every.value() / engine::tick_of(job);
  if (!job.model.world->structure.is_stepped()) return interval;
  if (interval < 0.5 || std::abs(interval - std::round(interval)) > 1e-9 * interval)
    throw InputError({"--every"}, fmt::format("must be a whole number of steps of dt = {}",
                                              engine::tick_of(job)));
  return std::round(interval);
}

/// Those before the end, from time 0 on. One that is at the end but for rounding is not among them.
int samples_before(const Job& job, double end) {
  const double samples = std::ceil(end / interval_of(job) * (1 - 1e-14));
  if (samples * job.model.world->structure.balls > kMostRowsOfBodies)
    throw InputError({"--every"}, "this would be over 1e7 rows");
  return static_cast<int>(samples);
}

}  // namespace

void plan_world_trace(Job& job) {
  job.options.observe.value().clear();
  job.options.gradient.clear();
  job.keeps_members = false;
  plan_loss(job);
  if (job.options.every)
    samples_before(job, job.model.world->is_timed ? job.model.world->max_time : 0);
}

Result trace_world(const Job& job, bool begins_at_zero, const OnRow& on_row) {
  const std::unique_ptr<Backend> backend = engine::open_cpu(job.options);
  Model model;
  const auto replay = [&](int samples) {
    model = with_own_world(job.model);
    model.world->structure.is_sampled = samples != 0;
    model.world->watch.samples = samples;
    model.world->watch.interval = samples != 0 ? interval_of(job) : 0;
    keep_states(model, samples + 1);
    return backend->run(model, {job.options.member.value_or(0), 1}, engine::heartbeat(job.options));
  };
  // How many samples there are is known only at the end.
  Tally tally = replay(0);
  const double end = Kept(model, tally, 0).clock;
  const int samples = job.options.every && !std::isnan(end) ? samples_before(job, end) : 0;
  if (samples != 0) tally = replay(samples);

  const int balls = model.world->structure.balls;
  const Kept kept(model, tally, 0);
  for (int state = begins_at_zero ? 0 : std::min(samples, 1); state <= samples && !std::isnan(end);
       ++state) {
    const double clock = state == samples ? end : state * model.world->watch.interval;
    for (int i = 0; i < balls; ++i)
      on_row(row_of(job, clock, i,
                    kept.states[static_cast<std::size_t>(state) * static_cast<std::size_t>(balls) +
                                static_cast<std::size_t>(i)]));
  }
  Result result = engine::result_of(job, tally.counts());
  collect_world(job, tally, result);
  collect_loss(job, tally, result);
  return result;
}

}  // namespace carom::analysis
