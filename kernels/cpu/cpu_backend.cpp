#include "kernels/cpu/cpu_backend.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include "carom/tree/settings.hpp"
#include "kernels/cpu/worker.hpp"
#include "kernels/host_flow.hpp"
#include "kernels/world_memory.hpp"

namespace carom::cpu {
namespace {

/// Whether members of the two can share a pack.
bool can_mix(const Model& a, const Model& b) {
  return a.tree && a.lists == b.lists &&
         std::memcmp(&a.tree->structure, &b.tree->structure, sizeof(tree::Structure)) == 0;
}

/// What the threads of a run share. The chunks of all tasks are numbered in a row.
struct Team {
  std::span<const Task> tasks;
  std::span<Tally> tallies;
  const Progress& progress;
  u64 chunk;
  std::vector<u64> first_chunks{0};  ///< For each task, and then their number.
  std::atomic<u64> next_chunk{0};
  std::atomic<u64> finished{0}, events{0};
  std::atomic<bool> stopped{false};
  std::mutex reporting;
  std::exception_ptr failure;

  /// One thread takes all of it, and so can count in its tally.
  bool is_one_chunk(std::size_t task) const { return tasks[task].members.count <= chunk; }

  bool mixes_with_next(std::size_t task) const {
    return task + 1 < tasks.size() && is_one_chunk(task) && is_one_chunk(task + 1) &&
           can_mix(*tasks[task].model, *tasks[task + 1].model);
  }
};

class ThreadQueue final : public Queue {
 public:
  ThreadQueue(Team& team, u64* own_bins)
      : team_(team), own_bins_(own_bins), chunk_(team.next_chunk++) {}

  /// Turns to the task of the chunk in hand. None is left at the end of the run.
  std::optional<std::size_t> next_task() {
    if (chunk_ >= team_.first_chunks.back() || team_.stopped) return std::nullopt;
    while (chunk_ >= team_.first_chunks[task_ + 1]) ++task_;
    is_claimed_ = false;
    return task_;
  }

  Claim claim() override {
    if (is_claimed_) chunk_ = team_.next_chunk++;
    while (chunk_ >= team_.first_chunks[task_ + 1] && team_.mixes_with_next(task_)) ++task_;
    is_claimed_ = chunk_ < team_.first_chunks[task_ + 1];
    if (!is_claimed_) return {};
    const MemberRange& members = team_.tasks[task_].members;
    const u64 before = (chunk_ - team_.first_chunks[task_]) * team_.chunk;
    return {members.first + before, members.first + std::min(before + team_.chunk, members.count)};
  }

  MixedTask task() const override {
    const auto& [model, members] = team_.tasks[task_];
    Tally& tally = team_.tallies[task_];
    return {model->tree.get(),
            model->table_bytes().data(),
            model->lists.data(),
            model->numbers.data(),
            {team_.is_one_chunk(task_) ? tally.bins.data() : own_bins_, tally.marks.data(),
             tally.ranks.data(), tally.records.data(), members.first, model->bitmap_stride(),
             model->record_fields}};
  }

  void* memory(u64 bytes) override {
    memory_.assign(bytes / sizeof(CacheLine) + 1, {});
    return memory_.data();
  }

  bool report(u64 finished, u64 events) override {
    finished_ += finished;
    events_ += events;
    // The shared counters are touched seldom, however short the bursts, and however few the events.
    if (team_.progress && (events_ + finished_ >= kWorkPerReport || ++reports_ % 16 == 0)) {
      team_.finished += std::exchange(finished_, 0);
      team_.events += std::exchange(events_, 0);
      tell_caller();
    }
    return !team_.stopped.load(std::memory_order_relaxed);
  }

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };

  static constexpr u64 kWorkPerReport = 1 << 18;

  void tell_caller() {
    const std::unique_lock lock(team_.reporting, std::try_to_lock);
    if (!lock || team_.stopped) return;
    try {
      team_.progress(team_.finished, team_.events);
    } catch (...) {  // No exception may leave an OpenMP region.
      team_.failure = std::current_exception();
      team_.stopped = true;
    }
  }

  Team& team_;
  u64* own_bins_;
  std::vector<CacheLine> memory_;
  u64 chunk_;
  bool is_claimed_ = false;
  std::size_t task_ = 0;
  u64 finished_ = 0, events_ = 0, reports_ = 0;
};

template <class System>
void work([[maybe_unused]] Isa isa, const System& system, Worker& worker) {
#if defined(__x86_64__) && !defined(CAROM_PORTABLE_ONLY)
  if constexpr (!std::is_same_v<System, HostWorld>) {
    if (isa == Isa::kAvx512) return work_avx512(system, worker);
  }
  if (isa != Isa::kPortable) return work_avx2(system, worker);
#endif
  work_portable(system, worker);
}

void work_on(Isa isa, const Model& model, Worker& worker) {
  if (model.world) {
    work(isa, WorldMemory(model).world(), worker);
  } else if (model.dynamics) {
    work(isa, HostFlow(model).system, worker);
  } else if (!model.tree) {
    model.with_system([&](const auto& system) { work(isa, system, worker); });
  } else if (model.is_single()) {
    work(isa, Trees<float>{}, worker);
  } else {
    work(isa, Trees<double>{}, worker);
  }
}

/// Whole packs, in claims small enough to end all threads together and large enough to be rare.
u64 default_chunk(const Model& model, u64 members, unsigned threads) {
  constexpr u64 kWidestPack = 64;
  if (model.world) return 1;
  const u64 share = (members + threads - 1) / threads;
  return std::min(share, kWidestPack * std::clamp<u64>(share / (kWidestPack * 64), 1, 64));
}

}  // namespace

std::vector<Isa> available_isas() {
  std::vector<Isa> isas{Isa::kPortable};
#if defined(__x86_64__) && !defined(CAROM_PORTABLE_ONLY)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return isas;
  }
  isas.push_back(Isa::kAvx2);
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    isas.push_back(Isa::kAvx512);
  }
#endif
  return isas;
}

unsigned available_threads() { return static_cast<unsigned>(omp_get_max_threads()); }

std::string CpuBackend::name() const {
  return "cpu (" + std::string(name_of(isa_)) + ", " + std::to_string(threads_) +
         (threads_ == 1 ? " thread)" : " threads)");
}

std::vector<Tally> CpuBackend::run_all(std::span<const Task> tasks, const Progress& progress) {
  std::vector<Tally> tallies;
  u64 members = 0;
  u64 most_bins = 1;
  for (const Task& task : tasks) {
    tallies.emplace_back(*task.model, task.members.count);
    members += task.members.count;
    most_bins = std::max<u64>(most_bins, task.model->bins);
  }
  // Each thread has histograms of its own, so fine ones take fewer threads.
  constexpr u64 kMostBins = u64{1} << 28;
  const auto threads =
      static_cast<unsigned>(std::min({u64{threads_}, members, kMostBins / most_bins}));
  Team team{tasks, tallies, progress,
            chunk_ != 0 ? chunk_ : default_chunk(*tasks.front().model, members, threads)};
  for (const Task& task : tasks)
    team.first_chunks.push_back(team.first_chunks.back() + (task.members.count - 1) / team.chunk +
                                1);
  std::vector<std::vector<u64>> bins(threads, std::vector<u64>(most_bins));

#pragma omp parallel num_threads(threads)
  {
    std::vector<u64>& own_bins = bins[static_cast<std::size_t>(omp_get_thread_num())];
    ThreadQueue queue(team, own_bins.data());
    while (const std::optional<std::size_t> index = queue.next_task()) {
      const Task& task = tasks[*index];
      const u64 at_hand =
          team.mixes_with_next(*index) ? team.chunk : std::min(task.members.count, team.chunk);
      Worker worker{queue, at_hand <= 2, queue.task().outputs};
      work_on(isa_, *task.model, worker);
      if (team.is_one_chunk(*index)) continue;
      Tally& tally = tallies[*index];
#pragma omp critical
      for (std::size_t i = 0; i < tally.bins.size(); ++i)
        tally.bins[i] += std::exchange(own_bins[i], 0);
    }
  }
  if (team.failure) std::rethrow_exception(team.failure);
  return tallies;
}

}  // namespace carom::cpu
