#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <optional>

#include "kernels/backend.hpp"
#include "kernels/cpu/worker.hpp"

namespace carom::cpu {

/// What the threads of a run share. The chunks of all parcels are numbered in a row, and those of a
/// parcel's paused members come before those of its waiting ones.
class Team {
 public:
  Team(std::span<Parcel* const> parcels, u64 chunk, const Progress& progress);

  /// One thread takes all of it, and so can count in its tally.
  bool is_one_chunk(std::size_t parcel) const {
    return first_chunks_[parcel + 1] - first_chunks_[parcel] == 1;
  }
  /// Whether members of the two can share a pack.
  bool mixes_with_next(std::size_t parcel) const;

  /// Once the threads are done: takes the chunks that they had out of the parcels. Throws what
  /// `progress` threw.
  void close();

 private:
  friend class ThreadQueue;

  u64 chunks_for(u64 members) const { return (members + chunk_ - 1) / chunk_; }
  u64 take_chunk() { return is_pausing_ ? first_chunks_.back() : next_chunk_++; }
  void tell_caller(u64 more_finished, u64 more_events);

  std::span<Parcel* const> parcels_;
  u64 chunk_;
  const Progress& progress_;
  std::vector<u64> first_chunks_{0};  ///< For each parcel, and then their number.
  std::vector<u64> paused_counts_;
  std::atomic<u64> finished_{0}, events_{0};
  std::mutex reporting_;
  std::exception_ptr failure_;
  std::atomic<bool> is_pausing_{false};
  alignas(64) std::atomic<u64> next_chunk_{0};
};

/// The members that a thread has paused, by their parcel.
using Paused = std::map<std::size_t, std::vector<std::byte>>;

class ThreadQueue final : public Queue {
 public:
  ThreadQueue(Team& team, u64* own_bins, Paused& paused)
      : team_(team), own_bins_(own_bins), paused_(paused), chunk_(team.take_chunk()) {}

  /// Turns to the parcel of the chunk in hand. None is left at the end of the run.
  std::optional<std::size_t> next_parcel();

  Claim claim() override;
  MixedTask task() const override;
  void* memory(u64 bytes) override;
  int report(u64 finished, u64 events) override;
  void* room_to_pause(u64 parcel, u64 bytes) override;

 private:
  using Clock = std::chrono::steady_clock;

  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  Team& team_;
  u64* own_bins_;
  Paused& paused_;
  std::vector<CacheLine> memory_;
  u64 chunk_;
  bool is_claimed_ = false;
  std::size_t parcel_ = 0;

  u64 finished_ = 0, events_ = 0;  ///< Since the caller was last told.
  Clock::time_point last_report_, last_told_;
  int bursts_per_report_ = 1;
};

}  // namespace carom::cpu
