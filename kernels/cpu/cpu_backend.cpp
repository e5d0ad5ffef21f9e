#include "kernels/cpu/cpu_backend.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "kernels/cpu/thread_queue.hpp"
#include "kernels/host_flow.hpp"
#include "kernels/world_memory.hpp"

namespace carom::cpu {
namespace {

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

/// A pause stores all the members of a claim.
constexpr u64 kLargestChunk = 4096;

/// Whole packs, in claims small enough to end all threads together and large enough to be rare.
u64 default_chunk(const Model& model, u64 members, unsigned threads) {
  constexpr u64 kWidestPack = 64;
  if (model.world) return 1;
  const u64 share = (members + threads - 1) / threads;
  const u64 packs = model.tree ? 1 : std::max<u64>(share / (kWidestPack * 64), 1);
  return std::min(share, kWidestPack * packs);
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

void CpuBackend::advance(std::span<Parcel* const> parcels, const Progress& progress) {
  u64 members = 0;
  u64 most_bins = 1;
  for (Parcel* parcel : parcels) {
    parcel->open();
    members += parcel->unfinished();
    most_bins = std::max<u64>(most_bins, parcel->task.model->bins);
  }
  // Each thread has histograms of its own, so fine ones take fewer threads.
  constexpr u64 kMostBins = u64{1} << 28;
  const auto threads =
      static_cast<unsigned>(std::min({u64{threads_}, members, kMostBins / most_bins}));
  const u64 chunk =
      std::min(chunk_ != 0 ? chunk_ : default_chunk(*parcels.front()->task.model, members, threads),
               kLargestChunk);
  Team team(parcels, chunk, progress);
  std::vector<std::vector<u64>> bins(threads, std::vector<u64>(most_bins));
  std::vector<Paused> paused(threads);

#pragma omp parallel num_threads(threads)
  {
    const auto thread = static_cast<std::size_t>(omp_get_thread_num());
    ThreadQueue queue(team, bins[thread].data(), paused[thread]);
    while (const std::optional<std::size_t> index = queue.next_parcel()) {
      Parcel& parcel = *parcels[*index];
      const u64 at_hand =
          team.mixes_with_next(*index) ? chunk : std::min(parcel.unfinished(), chunk);
      Worker worker{queue, at_hand <= 2, queue.task().outputs};
      work_on(isa_, *parcel.task.model, worker);
      if (team.is_one_chunk(*index)) continue;
#pragma omp critical
      for (std::size_t i = 0; i < parcel.tally.bins.size(); ++i)
        parcel.tally.bins[i] += std::exchange(bins[thread][i], 0);
    }
  }
  team.close();
  for (const Paused& of_thread : paused) {
    for (const auto& [index, bytes] : of_thread)
      parcels[index]->paused.insert(parcels[index]->paused.end(), bytes.begin(), bytes.end());
  }
}

}  // namespace carom::cpu
