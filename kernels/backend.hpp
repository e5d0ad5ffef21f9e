#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "kernels/model.hpp"

namespace carom {

struct MemberRange {
  u64 first = 0;
  u64 count = 0;  ///< At most Model::most_members.
};

/// Some members of one model.
struct Task {
  const Model* model;
  MemberRange members;
};

/// All that a task leaves behind.
struct Tally {
  Tally(const Model& model, u64 members);

  /// Adds that of the members that come next. Bitmaps of single members are dropped.
  void append(const Model& model, const Tally& next);
  bool operator==(const Tally& other) const;
  Counts counts() const { return Counts::in(bins.data()); }

  std::vector<u64> bins;
  std::vector<u32> marks;
  std::vector<u64> ranks;
  std::vector<double> records;
};

/// Told, often, how many members have finished and how many events have passed. It may throw, which
/// ends the run.
using Progress = std::function<void(u64 members, u64 events)>;

/// Something that runs ensembles. Every back end gives the same Tally, bit for bit, and a task's
/// does not depend on the tasks beside it.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::string name() const = 0;
  /// The models have one precision, and are all billiards, all flows, all trees or all worlds of
  /// one dimension.
  virtual std::vector<Tally> run_all(std::span<const Task> tasks, const Progress& progress) = 0;

  Tally run(const Model& model, const MemberRange& members, const Progress& progress = {});
};

}  // namespace carom
