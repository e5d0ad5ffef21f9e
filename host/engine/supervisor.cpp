#include "host/engine/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace carom::engine {
namespace {

constexpr std::chrono::duration<double> kDefaultInterval{60};
/// By default, checkpoints come so many times as far apart as one takes.
constexpr double kIntervalsPerCost = 200;
/// A run that is over sooner is done again, and leaves no checkpoint.
constexpr double kSecondsWorthKeeping = 2;

}  // namespace

void Supervisor::make_resumable(std::vector<Fact> facts) {
  is_resumable_ = true;
  if (!options_.checkpoints) return;
  checkpoints_.emplace(*options_.checkpoints, std::move(facts), options_.resume);
  interval_ = Seconds(options_.checkpoint_every.value_or(kDefaultInterval.count()));
}

void Supervisor::finish(Fleet& fleet, Agenda& agenda,
                        const std::function<void(Parcel&)>& on_finished) {
  if (checkpoints_) checkpoints_->restore(batch_, agenda);
  const Clock::time_point resumed_at = Clock::now();
  while (!agenda.is_finished() && !is_stopped_) {
    const Counts before = agenda.counts();
    Clock::time_point heard_at = Clock::now();
    const auto goes_on = [&](u64 members, u64 events) {
      heard_at = Clock::now();
      report(members_done_ + before.finished() + members, events_done_ + before.events + events);
      return !is_stopped_ && !is_checkpoint_due();
    };
    fleet.advance(agenda, goes_on, on_finished);
    if (!checkpoints_) continue;
    const bool is_worth_keeping =
        !checkpoints_->is_empty() || Clock::now() - resumed_at >= Seconds(kSecondsWorthKeeping);
    if (is_stopped_ || is_checkpoint_due() || (agenda.is_finished() && is_worth_keeping))
      save(agenda, heard_at);
  }
  if (thrown_by_caller_) std::rethrow_exception(thrown_by_caller_);
  const Counts counts = agenda.counts();
  members_done_ += counts.finished();
  events_done_ += counts.events;
  ++batch_;
}

double Supervisor::seconds() const {
  return Seconds(Clock::now() - began_).count() + (checkpoints_ ? checkpoints_->seconds() : 0);
}

void Supervisor::warn(std::string warning) {
  if (std::ranges::count(warnings_, warning) != 0) return;
  if (options_.on_warning) options_.on_warning(warning);
  warnings_.push_back(std::move(warning));
}

void Supervisor::report(u64 members, u64 events) try {
  is_stopped_ = is_resumable_ && options_.should_stop && options_.should_stop();
  if (!options_.on_progress || Clock::now() - last_report_ < std::chrono::milliseconds(100)) return;
  last_report_ = Clock::now();
  const Effort& effort = points_.effort();
  const Job& job = points_.first();
  const double by_members = static_cast<double>(members) / effort.members;
  const double by_events = static_cast<double>(events) / effort.collisions;
  // With a way out or a force, the number of collisions to come is only a guess.
  const bool is_a_guess = job.has_way_out() || job.model.dynamics || job.model.world;
  const double share = is_a_guess ? by_members : std::max(by_members, by_events);
  options_.on_progress(std::min(share / rounds_, 1.0), events);
} catch (...) {  // It waits until the work so far has been saved.
  thrown_by_caller_ = std::current_exception();
  is_stopped_ = true;
}

void Supervisor::save(const Agenda& agenda, Clock::time_point paused_at) {
  try {
    checkpoints_.value().save(batch_, agenda, seconds(),
                              agenda.is_finished() && batch_ + 1 == points_.batches());
  } catch (const std::system_error& error) {
    // To give up would lose more than to go on.
    warn(fmt::format("a checkpoint was missed, and any earlier one stands: {}", error.what()));
  }
  last_saved_ = Clock::now();
  if (!options_.checkpoint_every)
    interval_ = std::max(kDefaultInterval, kIntervalsPerCost * Seconds(last_saved_ - paused_at));
}

}  // namespace carom::engine
