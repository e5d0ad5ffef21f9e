#pragma once

#include "host/analysis/studies.hpp"
#include "host/analysis/trace.hpp"
#include "host/engine/tree_job.hpp"

// What the commands do with trees.

namespace carom::analysis {

/// Those of `--nodes`, or else the first tip. Throws InputError.
std::vector<int> chosen_nodes(const Job& job);
std::vector<int> all_nodes(const Job& job);

/// Makes each member keep how it moved, which says whether it blew up.
void record_motions(Model& model);
bool has_blown_up(const Model& model, const Tally& tally, u64 member);

/// Makes each member keep its wavelength and magnitude, and gives the field of the first.
int record_winds(Model& model);

/// The watched nodes at one time.
struct Snapshot {
  double time;
  std::span<const tree::Node<double>> nodes;
};

/// Makes each member keep up to so many strobes.
void record_strobes(Model& model, u64 strobes);
std::vector<Snapshot> strobes_of(const Model& model, const Tally& tally, u64 member);

/// The job's trees with no observers, each of which keeps these nodes' states at every `interval`,
/// if there is one, and at its end.
class Recording {
 public:
  Recording(const Job& job, std::span<const int> nodes, double steps,
            std::optional<double> interval);

  const Model& model() const { return model_; }
  Model& model() { return model_; }
  /// In order of time. That of a tree's blowing up is not among them.
  std::vector<Snapshot> snapshots(const Tally& tally, u64 member) const;

 private:
  Model model_;
};

/// Of a node's x, y, vx and vy.
using Extents = std::array<tree::Range, 4>;
/// The job's window or, unless that states these quantities, what a trial run covers.
std::vector<Extents> extents_of(const Job& job, std::span<const int> nodes,
                                std::span<const u32> quantities);

inline constexpr std::array<const char*, 4> kNodeQuantities{"x", "y", "vx", "vy"};

/// A portrait, by the quantities of its columns and rows.
struct Plane {
  const char* name;
  std::array<u32, 2> quantities;
};
inline constexpr auto kPlanes = std::to_array<Plane>(
    {{"position", {0, 1}}, {"velocity", {2, 3}}, {"x_vx", {0, 2}}, {"y_vy", {1, 3}}});

/// The portraits and the stroboscopic section.
void plan_portraits(Job& job);
void collect_portraits(const Job& job, const Tally& tally, Result& result);

void plan_tree_trace(Job& job);
Result trace_tree(const Job& job, const OnRow& on_row);

void plan_tree_portion(Job& job);
void condense_tree_portion(const Job& job, const MemberRange& members, Tally& tally);
void collect_tree_portion(const Job& job, const Tally& tally, Result& result);

std::vector<Check> check_tree(const Job& job, Backend& subject);

}  // namespace carom::analysis
