#include "host/analysis/trace.hpp"
#include "host/analysis/trees.hpp"
#include "host/engine/backends.hpp"
#include "host/engine/results.hpp"

namespace carom::analysis {
namespace {

std::vector<int> traced_nodes(const Job& job) {
  return job.options.nodes ? chosen_nodes(job) : all_nodes(job);
}

}  // namespace

void plan_tree_trace(Job& job) {
  job.keeps_members = false;
  plan_loss(job);
  const auto nodes = static_cast<double>(traced_nodes(job).size());
  const double steps = job.model.tree->steps;
  const double interval = job.options.every.value_or(steps);
  if (interval < 1) throw InputError({"--every"}, "must be at least one step");
  if (steps / interval * nodes > kMostRowsOfBodies)
    throw InputError({"--every"}, "this would be over 1e7 rows; choose fewer --nodes");
}

Result trace_tree(const Job& job, const OnRow& on_row) {
  const std::vector<int> nodes = traced_nodes(job);
  const Recording recording(job, nodes, job.model.tree->steps, job.options.every);
  const Tally tally = engine::open_cpu(job.options)
                          ->run(recording.model(), {job.options.member.value_or(0), 1},
                                engine::heartbeat(job.options));

  std::vector<TraceRow> rows;
  rows.reserve(nodes.size());
  for (const int node : nodes)
    rows.push_back({.body = node, .node = job.scene.tree->name_of(node)});
  for (const auto& [time, states] : recording.snapshots(tally, 0)) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      TraceRow& row = rows[i];
      const auto& [position, velocity] = states[i];
      std::tie(row.t, row.x, row.y, row.vx, row.vy) =
          std::tuple(time, position.x, position.y, velocity.x, velocity.y);
      on_row(row);
    }
  }
  Result result = engine::result_of(job, tally.counts());
  collect_loss(job, tally, result);
  result.arrays.clear();
  return result;
}

}  // namespace carom::analysis
