#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/trees.hpp"
#include "host/analysis/worst.hpp"
#include "host/reference/tree_reference.hpp"

namespace carom::analysis {
namespace {

constexpr u64 kMostMembers = 16;
/// In all that are kept.
constexpr double kMostCheckedStates = 2e6;

/// The errors of each node after each step, as shares of what rounding may cause.
void add_errors(const Job& job, const std::vector<Snapshot>& snapshots, const double* wind,
                std::vector<double>& errors) {
  const scene::Tree& tree = *job.scene.tree;
  const reference::TreeReference reference(tree, engine::laws_of(tree));
  const double sensitivity = reference.sensitivity();
  const double epsilon = epsilon_of(job);
  for (std::size_t i = 1; i < snapshots.size(); ++i) {
    const std::vector<tree::Node<double>> truth =
        reference.step(snapshots[i - 1].nodes, snapshots[i - 1].time, wind[0], wind[1]);
    for (std::size_t node = 0; node < truth.size(); ++node) {
      const auto& [position, velocity] = snapshots[i].nodes[node];
      const auto& [true_position, true_velocity] = truth[node];
      const double rounding =
          epsilon * (length(position - tree.root_position) + engine::reach_of(tree)) +
          0x1p-52 * length(tree.root_position);
      const double allowed = 16 * (rounding * sensitivity + epsilon * length(velocity));
      errors.push_back(std::max(length(velocity - true_velocity) / allowed,
                                length(position - true_position) / (allowed + 4 * rounding)));
    }
  }
}

}  // namespace

/// Steps are compared one at a time, since chaos parts whole runs. Rounding may put a spring on the
/// other side of its dead zone, so the worst thousandth is let off.
std::vector<Check> check_tree(const Job& job, Backend& subject) {
  const std::vector<int> nodes = all_nodes(job);
  const double affordable = kMostCheckedStates / static_cast<double>(nodes.size());
  const double steps = std::min({job.model.tree->steps, std::floor(affordable), 4000.0});
  const u64 members = std::min({job.members, kMostMembers, static_cast<u64>(affordable / steps)});
  Recording recording(job, nodes, std::max(steps, 2.0), 1);
  const int winds = record_winds(recording.model());
  const Tally tally = subject.run(recording.model(), {0, members});

  std::vector<double> errors;
  for (u64 member = 0; member < members; ++member) {
    add_errors(job, recording.snapshots(tally, member),
               record_of(recording.model(), tally, member, winds), errors);
  }
  std::ranges::replace_if(errors, [](double error) { return std::isnan(error); }, HUGE_VAL);
  std::ranges::sort(errors);
  Worst worst;
  worst.note(errors.empty() ? 0 : errors[errors.size() * 999 / 1000], 1);
  return {worst.check(
      "reference", fmt::format("999 in 1000 of {} steps of nodes, in long double", errors.size()))};
}

}  // namespace carom::analysis
