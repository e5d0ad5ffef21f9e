#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/parcel.hpp"

namespace carom {

/// Told, often, how many members have finished and how many events they and those under way have
/// had. False asks for a pause. It may throw, which ends the run.
using Progress = std::function<bool(u64 members, u64 events)>;

/// Something that runs ensembles. Every back end gives the same Tally, bit for bit, and a task's
/// depends neither on the tasks beside it nor on its pauses.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::string name() const = 0;
  /// Takes unfinished parcels further: to their end, unless it is asked to pause or cannot hold all
  /// their paused members. The models have one precision, and are all billiards, all flows, all
  /// trees or all worlds of one dimension.
  virtual void advance(std::span<Parcel* const> parcels, const Progress& progress) = 0;

  std::vector<Tally> run_all(std::span<const Task> tasks, const Progress& progress);
  Tally run(const Model& model, const MemberRange& members, const Progress& progress = {});
};

using Backends = std::vector<std::unique_ptr<Backend>>;

}  // namespace carom
