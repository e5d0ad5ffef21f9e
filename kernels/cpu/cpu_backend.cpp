#include "kernels/cpu/cpu_backend.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "kernels/cpu/worker.hpp"

namespace carom::cpu {
namespace {

/// What the threads of a run share.
struct Team {
  const Progress& progress;
  u64 end;
  u64 chunk;
  std::atomic<u64> next;
  std::atomic<u64> finished{0}, events{0};
  std::atomic<bool> stopped{false};
  std::mutex reporting;
  std::exception_ptr failure;
};

class ThreadQueue final : public Queue {
 public:
  explicit ThreadQueue(Team& team) : team_(team) {}

  Claim claim() override {
    const u64 first = std::min(team_.next.fetch_add(team_.chunk), team_.end);
    return {first, std::min(first + team_.chunk, team_.end)};
  }

  bool report(u64 finished, u64 events) override {
    // The shared counters are touched about once a millisecond, however short the bursts.
    if (team_.progress && events - events_ + finished - finished_ >= kWorkPerReport) {
      team_.finished += finished - std::exchange(finished_, finished);
      team_.events += events - std::exchange(events_, events);
      tell_caller();
    }
    return !team_.stopped.load(std::memory_order_relaxed);
  }

 private:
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
  u64 finished_ = 0, events_ = 0;
};

template <class System>
void work([[maybe_unused]] Isa isa, const System& system, Worker& worker) {
#ifdef __x86_64__
  if (isa == Isa::kAvx512) return work_avx512(system, worker);
  if (isa == Isa::kAvx2) return work_avx2(system, worker);
#endif
  work_portable(system, worker);
}

/// Whole packs, in claims small enough to end all threads together and large enough to be rare.
u64 default_chunk(u64 members, unsigned threads) {
  constexpr u64 kWidestPack = 64;
  const u64 share = (members + threads - 1) / threads;
  return std::min(share, kWidestPack * std::clamp<u64>(share / (kWidestPack * 64), 1, 64));
}

}  // namespace

std::vector<Isa> available_isas() {
  std::vector<Isa> isas{Isa::kPortable};
#ifdef __x86_64__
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

Tally CpuBackend::run(const Model& model, const MemberRange& members, const Progress& progress) {
  // Each thread has histograms of its own, so fine ones take fewer threads.
  constexpr u64 kMostBins = u64{1} << 28;
  const auto threads = static_cast<unsigned>(
      std::min({u64{threads_}, members.count, kMostBins / std::max(model.bins, 1U)}));
  Team team{.progress = progress,
            .end = members.first + members.count,
            .chunk = chunk_ != 0 ? chunk_ : default_chunk(members.count, threads),
            .next = members.first};
  Tally tally(model, members);
  std::vector<std::vector<u64>> bins(threads, tally.bins);

#pragma omp parallel num_threads(threads)
  {
    ThreadQueue queue(team);
    Totals totals;
    std::vector<u64>& own_bins = bins[static_cast<std::size_t>(omp_get_thread_num())];
    Worker worker{.queue = queue,
                  .single_lane = members.count <= u64{2} * threads,
                  .totals = totals,
                  .bins = own_bins.data(),
                  .marks = tally.marks.data(),
                  .first_member = members.first,
                  .bitmap_stride = model.bitmap_stride()};
    model.with_system([&](const auto& system) { work(isa_, system, worker); });
#pragma omp critical
    {
      tally.totals += totals;
      std::ranges::transform(tally.bins, own_bins, tally.bins.begin(), std::plus{});
    }
  }
  if (team.failure) std::rethrow_exception(team.failure);
  return tally;
}

}  // namespace carom::cpu
