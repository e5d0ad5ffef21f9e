#include "kernels/cpu/thread_queue.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "carom/tree/settings.hpp"

namespace carom::cpu {

Team::Team(std::span<Parcel* const> parcels, u64 chunk, const Progress& progress)
    : parcels_(parcels), chunk_(chunk), progress_(progress) {
  for (const Parcel* parcel : parcels) {
    const u64 paused = paused_counts_.emplace_back(parcel->paused_count());
    first_chunks_.push_back(first_chunks_.back() + chunks_for(paused) +
                            chunks_for(parcel->waiting()));
  }
}

bool Team::mixes_with_next(std::size_t parcel) const {
  if (parcel + 1 == parcels_.size() || !is_one_chunk(parcel) || !is_one_chunk(parcel + 1))
    return false;
  const Model& a = *parcels_[parcel]->task.model;
  const Model& b = *parcels_[parcel + 1]->task.model;
  return a.tree && a.lists == b.lists &&
         std::memcmp(&a.tree->structure, &b.tree->structure, sizeof(tree::Structure)) == 0;
}

void Team::close() {
  if (failure_) std::rethrow_exception(failure_);
  for (std::size_t i = 0; i < parcels_.size() && first_chunks_[i] < next_chunk_; ++i) {
    Parcel& parcel = *parcels_[i];
    const u64 taken = next_chunk_ - first_chunks_[i];
    const u64 of_paused = std::min(taken, chunks_for(paused_counts_[i]));
    if (of_paused != 0) {
      const u64 bytes = std::min(of_paused * chunk_, paused_counts_[i]) * parcel.paused_bytes();
      parcel.paused.erase(parcel.paused.begin(),
                          parcel.paused.begin() + static_cast<std::ptrdiff_t>(bytes));
    }
    parcel.started += std::min((taken - of_paused) * chunk_, parcel.waiting());
  }
}

void Team::tell_caller(u64 more_finished, u64 more_events) {
  finished_ += more_finished;
  events_ += more_events;
  const std::unique_lock lock(reporting_, std::try_to_lock);
  if (!lock || is_pausing_) return;
  try {
    is_pausing_ = !progress_(finished_, events_);
  } catch (...) {  // No exception may leave an OpenMP region.
    failure_ = std::current_exception();
    is_pausing_ = true;
  }
}

std::optional<std::size_t> ThreadQueue::next_parcel() {
  if (chunk_ >= team_.first_chunks_.back()) return std::nullopt;
  while (chunk_ >= team_.first_chunks_[parcel_ + 1]) ++parcel_;
  is_claimed_ = false;
  return parcel_;
}

Queue::Claim ThreadQueue::claim() {
  if (is_claimed_) chunk_ = team_.take_chunk();
  while (chunk_ >= team_.first_chunks_[parcel_ + 1] && team_.mixes_with_next(parcel_)) ++parcel_;
  is_claimed_ = chunk_ < team_.first_chunks_[parcel_ + 1];
  if (!is_claimed_) return {};

  const Parcel& parcel = *team_.parcels_[parcel_];
  const u64 size = team_.chunk_;
  const u64 paused = team_.paused_counts_[parcel_];
  const u64 before = (chunk_ - team_.first_chunks_[parcel_]) * size;
  if (before < paused)
    return {before, std::min(before + size, paused),
            reinterpret_cast<const char*>(parcel.paused.data())};
  const MemberRange& members = parcel.task.members;
  const u64 next = members.first + parcel.started + before - team_.chunks_for(paused) * size;
  return {next, std::min(next + size, members.first + members.count)};
}

MixedTask ThreadQueue::task() const {
  const auto& [model, members] = team_.parcels_[parcel_]->task;
  Tally& tally = team_.parcels_[parcel_]->tally;
  return {model->tree.get(),
          model->table_bytes().data(),
          model->lists.data(),
          model->numbers.data(),
          {team_.is_one_chunk(parcel_) ? tally.bins.data() : own_bins_, tally.marks.data(),
           tally.ranks.data(), tally.records.data(), members.first, model->bitmap_stride(),
           model->record_fields},
          parcel_};
}

void* ThreadQueue::memory(u64 bytes) {
  memory_.assign(bytes / sizeof(CacheLine) + 1, {});
  return memory_.data();
}

int ThreadQueue::report(u64 finished, u64 events) {
  // Bursts take from a microsecond to a second. Whichever, reports cost little and pauses come
  // soon.
  constexpr std::chrono::milliseconds kInterval{2};
  constexpr int kMostBursts = 64;
  if (!team_.progress_) return kMostBursts;

  finished_ += finished;
  events_ += events;
  const Clock::time_point now = Clock::now();
  const bool is_soon = now - std::exchange(last_report_, now) < kInterval;
  bursts_per_report_ =
      std::clamp(is_soon ? 2 * bursts_per_report_ : bursts_per_report_ / 2, 1, kMostBursts);
  if (now - last_told_ >= kInterval) {
    last_told_ = now;
    team_.tell_caller(std::exchange(finished_, 0), std::exchange(events_, 0));
  }
  return team_.is_pausing_ ? 0 : bursts_per_report_;
}

void* ThreadQueue::room_to_pause(u64 parcel, u64 bytes) {
  std::vector<std::byte>& paused = paused_[parcel];
  paused.resize(paused.size() + bytes);
  return &paused[paused.size() - bytes];
}

}  // namespace carom::cpu
