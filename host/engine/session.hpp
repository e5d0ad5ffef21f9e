#pragma once

#include <chrono>

#include "host/engine/points.hpp"

namespace carom::engine {

/// What a command does with each of its points.
struct Study {
  Plan plan;
  /// Adds its estimates and arrays. It may be called from several threads.
  std::function<void(const Job&, const Tally&, Result&)> collect;
  /// Optional: sees the tally of each task before it joins that of the job.
  std::function<void(const Job&, const MemberRange&, Tally&)> condense;
};

/// A command at work: announces its start, reports progress, and puts its Result together.
class Session {
 public:
  /// Throws InputError.
  Session(std::string command, const Scene& scene, const Options& options, Plan plan);

  const Points& points() const { return points_; }

  /// The work will be done `rounds` times over.
  void announce(const std::string& device, int rounds = 1);
  std::vector<Tally> run(Backend& backend, std::span<const Job* const> jobs,
                         const Study& study = {});
  /// Takes the result of each point.
  Result finish(std::vector<Result> results);

 private:
  Progress progress();

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_report_ = began_;
  const Options& options_;
  Points points_;
  Provenance provenance_;
  int rounds_ = 1;
  u64 members_done_ = 0, events_done_ = 0;
};

/// Runs all points of a command together, on the back end that it asks for.
Result conduct(std::string command, const Scene& scene, const Options& options, const Study& study);

}  // namespace carom::engine
