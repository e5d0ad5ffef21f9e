#pragma once

#include <chrono>

#include "host/engine/checkpoint_folder.hpp"
#include "host/engine/fleet.hpp"
#include "host/engine/points.hpp"

namespace carom::engine {

/// Sees a command's agendas through, one after another: reports their progress, saves them, and
/// stops them when asked.
class Supervisor {
 public:
  Supervisor(const Options& options, const Points& points) : options_(options), points_(points) {}

  /// The work will be done so many times over.
  void expect_rounds(int rounds) { rounds_ = rounds; }
  /// From now on, there is an agenda for each batch of the points, and it heeds the options for
  /// checkpoints and `should_stop`. Throws InputError.
  void make_resumable(std::vector<Fact> facts);

  /// Leaves the agenda unfinished only if it was asked to stop.
  void finish(Fleet& fleet, Agenda& agenda, const std::function<void(Parcel&)>& on_finished = {});

  /// Since the command began, with those of its earlier sittings.
  double seconds() const;
  /// Tells the caller at once, and keeps it for the result.
  void warn(std::string warning);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  void report(u64 members, u64 events);
  bool is_checkpoint_due() const { return checkpoints_ && Clock::now() - last_saved_ >= interval_; }
  void save(const Agenda& agenda, Clock::time_point paused_at);

  const Options& options_;
  const Points& points_;
  int rounds_ = 1;
  u64 batch_ = 0;
  u64 members_done_ = 0, events_done_ = 0;  ///< In earlier agendas.
  Clock::time_point began_ = Clock::now(), last_report_ = began_, last_saved_ = began_;

  bool is_resumable_ = false, is_stopped_ = false;
  std::exception_ptr thrown_by_caller_;
  std::optional<CheckpointFolder> checkpoints_;
  Seconds interval_{};
  std::vector<std::string> warnings_;
};

}  // namespace carom::engine
