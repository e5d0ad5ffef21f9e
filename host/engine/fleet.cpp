#include "host/engine/fleet.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <mutex>
#include <thread>

namespace carom::engine {
namespace {

/// What the back ends share during one shift.
class Shift {
 public:
  explicit Shift(const Progress& progress) : progress_(progress) {}

  void work(Backend& backend, std::span<Parcel* const> share) {
    u64 own_members = 0;
    u64 own_events = 0;
    try {
      backend.advance(share, [&](u64 members, u64 events) {
        return goes_on(members - std::exchange(own_members, members),
                       events - std::exchange(own_events, events));
      });
    } catch (...) {  // No exception may leave a thread.
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    end_ = std::min(end_, Clock::now() + kPatience);
  }

  void throw_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// About what it takes to fetch a GPU's paused members, and to hand them out again.
  static constexpr std::chrono::milliseconds kPatience{250};

  bool goes_on(u64 more_members, u64 more_events) {
    const std::scoped_lock lock(mutex_);
    members_ += more_members;
    events_ += more_events;
    is_over_ =
        is_over_ || failure_ || Clock::now() > end_ || (progress_ && !progress_(members_, events_));
    return !is_over_;
  }

  const Progress& progress_;
  std::mutex mutex_;
  u64 members_ = 0, events_ = 0;
  Clock::time_point end_ = Clock::time_point::max();
  bool is_over_ = false;
  std::exception_ptr failure_;
};

}  // namespace

std::string Fleet::name() const {
  std::map<std::string, int> counts;
  for (const auto& backend : backends_) ++counts[backend->name()];
  std::vector<std::string> kinds;
  kinds.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    kinds.push_back(count == 1 ? kind : fmt::format("{} x {}", count, kind));
  return fmt::format("{}", fmt::join(kinds, " + "));
}

void Fleet::advance(Agenda& agenda, const Progress& progress,
                    const std::function<void(Parcel&)>& on_finished) {
  const std::vector<std::vector<Parcel*>> shares = agenda.deal(backends_.size());
  Shift shift(progress);
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < shares.size() && !shares[i].empty(); ++i)
      others.emplace_back([&, i] { shift.work(*backends_[i], shares[i]); });
    shift.work(first(), shares.front());
  }
  shift.throw_any_failure();
  for (const std::vector<Parcel*>& share : shares) {
    for (Parcel* parcel : share)
      if (on_finished && parcel->is_finished()) on_finished(*parcel);
  }
  agenda.tidy();
}

std::vector<Tally> Fleet::run_all(std::span<const Task> tasks) {
  Agenda agenda(tasks);
  while (!agenda.is_finished()) advance(agenda);
  return std::move(agenda).tallies();
}

}  // namespace carom::engine
