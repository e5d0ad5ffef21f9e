#include <array>

#include "host/analysis/studies.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace analysis {
namespace {

struct Observation {
  void (*plan)(Job&);
  void (*collect)(const Job&, const Tally&, Result&);
};

/// Those with few bins come first, where a GPU keeps them in shared memory.
constexpr auto kObservations = std::to_array<Observation>({
    {plan_energy, collect_energy},
    {plan_lyapunov, collect_lyapunov},
    {plan_survival, collect_survival},
    {plan_exits, collect_exits},
    {plan_recurrence, collect_recurrence},
    {plan_far_field, collect_far_field},
    {plan_histograms, collect_histograms},
    {plan_densities, collect_densities},
    {plan_section, collect_section},
    {plan_transport, collect_transport},
});

}  // namespace

void plan_observers(Job& job) {
  plan_loss(job);
  if (job.model.tree) {
    plan_tree(job);
    return;
  }
  if (job.observes(Observer::kPeriod)) throw InputError({"--observe"}, "period is for trees");
  if (job.model.world) {
    plan_world(job);
    return;
  }
  for (const Observer observer :
       {Observer::kSpeeds, Observer::kPairCorrelation, Observer::kColours}) {
    if (job.observes(observer))
      throw InputError({"--observe"}, std::string(name_of(observer)) + " is for worlds of balls");
  }
  for (const Observation& observation : kObservations) observation.plan(job);
}

void collect_observers(const Job& job, const Tally& tally, Result& result) {
  collect_loss(job, tally, result);
  if (job.model.world) {
    collect_world(job, tally, result);
    return;
  }
  if (job.model.tree) {
    collect_tree(job, tally, result);
    return;
  }
  collect_lifetimes(job, tally, result);
  for (const Observation& observation : kObservations) observation.collect(job, tally, result);
}

}  // namespace analysis

Result run(const Scene& scene, const Options& options) {
  return engine::conduct("run", scene, options,
                         {analysis::plan_observers, analysis::collect_observers});
}

}  // namespace carom
