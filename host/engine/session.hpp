#pragma once

#include <memory>

#include "host/engine/job.hpp"

namespace carom::engine {

/// A job at work: announces its start, reports progress, and fills in what every Result has.
class Session {
 public:
  /// On the back end that the job asks for.
  explicit Session(const Job& job);
  /// For work that the caller does, or runs on back ends of its own, `rounds` times over.
  Session(const Job& job, const std::string& device, int rounds);

  Tally run(const MemberRange& members) { return run(*backend_, members); }
  Tally run(Backend& backend, const MemberRange& members);

  Result& result() { return result_; }
  Result finish(const Counts& counts);

 private:
  void announce(const std::string& device);

  const Job& job_;
  Result result_;
  std::unique_ptr<Backend> backend_;
  int rounds_ = 1;
  u64 members_done_ = 0, events_done_ = 0;
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

}  // namespace carom::engine
