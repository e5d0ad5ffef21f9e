#pragma once

#include "host/engine/supervisor.hpp"

namespace carom::engine {

/// What a command does with each of its points.
struct Study {
  Plan plan;
  /// Adds its estimates and arrays. It may be called from several threads.
  std::function<void(const Job&, const Tally&, Result&)> collect;
  /// Optional: sees the tally of each parcel before it joins that of the job.
  std::function<void(const Job&, const MemberRange&, Tally&)> condense;
};

/// A command at work: announces its start, and puts its Result together.
class Session {
 public:
  /// Throws InputError.
  Session(std::string command, const Scene& scene, const Options& options, Plan plan);

  const Points& points() const { return points_; }
  Supervisor& supervisor() { return supervisor_; }
  /// All that decides the results.
  std::vector<Fact> facts() const;

  /// The back ends that the options ask for or, under `auto`, those that will finish first.
  Fleet open_fleet(const Effort& effort);
  void announce(const std::string& device);
  /// Takes the result of each point.
  Result finish(std::vector<Result> results);

 private:
  const Options& options_;
  Supervisor supervisor_;  ///< Its clock starts before the points are built.
  Points points_;
  Provenance provenance_;
};

/// Runs all points of a command together, with checkpoints if it asks for them.
Result conduct(std::string command, const Scene& scene, const Options& options, const Study& study);

}  // namespace carom::engine
