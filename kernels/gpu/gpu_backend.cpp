#include "kernels/gpu/gpu_backend.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "kernels/gpu/source.hpp"

namespace carom::gpu {
namespace {

/// Several times the threads that the largest GPUs hold, in half a gigabyte.
constexpr u64 kDefaultPool = u64{1} << 21;
constexpr u64 kLargestPool = u64{1} << 30;

/// Launches should be long beside their overhead, yet short enough for progress and Ctrl-C, and
/// for few threads to idle after their members finish.
int next_burst_count(int bursts, double seconds, double running_share) {
  if (seconds > 0.1 || running_share < 0.5) return std::max(bursts / 2, 1);
  if (seconds < 0.025 && running_share > 0.9) return std::min(bursts * 2, 1 << 20);
  return bursts;
}

template <class T>
Buffer copy_to(Device& device, std::span<const T> values) {
  const Buffer buffer = device.allocate(values.size_bytes());
  device.upload(buffer.get(), std::as_bytes(values));
  return buffer;
}

}  // namespace

Tally GpuBackend::run(const Model& model, const MemberRange& members, const Progress& progress) {
  Device& device = *device_;
  device.load(kernel_source(model));

  Tally tally(model, members);
  const u64 capacity = std::min({members.count, chunk_ != 0 ? chunk_ : kDefaultPool, kLargestPool});
  std::vector<u32> all_slots(capacity);
  std::iota(all_slots.begin(), all_slots.end(), 0);
  const std::span<const std::byte> table_bytes =
      std::visit([](const auto& words) { return std::as_bytes(std::span(words)); }, model.table);

  const Buffer pool = device.allocate(capacity * sizeof(billiard::Particle<double>));
  const Buffer outcomes = device.allocate(capacity * sizeof(Outcome));
  const Buffer table = copy_to(device, table_bytes);
  const Buffer lists = copy_to(device, std::span(model.lists));
  const Buffer starts = copy_to(device, std::span(model.starts));
  const Buffer bins = device.allocate(std::span(tally.bins).size_bytes());
  const Buffer marks = device.allocate(std::span(tally.marks).size_bytes());
  Buffer slots = copy_to<u32>(device, all_slots);
  Buffer sorted_slots = device.allocate(capacity * sizeof(u32));

  Launch launch{.members = pool.get(),
                .outcomes = static_cast<Outcome*>(outcomes.get()),
                .first_fresh = members.first,
                .bursts = 1,
                .table = table.get(),
                .lists = static_cast<const u32*>(lists.get()),
                .starts = static_cast<const double*>(starts.get()),
                .bins = static_cast<u64*>(bins.get()),
                .shared_bins = std::min(model.bins, device.shared_bins()),
                .marks = static_cast<u32*>(marks.get()),
                .first_member = members.first,
                .bitmap_stride = model.bitmap_stride()};
  Counts& counts = tally.totals.counts;
  while (counts.finished() < members.count) {
    const u64 fresh =
        std::min(capacity - launch.running, members.first + members.count - launch.first_fresh);
    launch.occupied = launch.running + static_cast<u32>(fresh);
    launch.slots = static_cast<const u32*>(slots.get());

    const auto begin = std::chrono::steady_clock::now();
    device.launch(launch, &model.settings, table_bytes.data());
    Totals round = device.reduce(launch, model.structure.ratios());
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - begin;

    launch.first_fresh += fresh;
    launch.running = static_cast<u32>(std::exchange(round.counts[Fate::kRunning], 0));
    const u64 in_flight = std::exchange(round.counts.events_in_flight, 0);
    tally.totals += round;
    if (launch.running != 0 && launch.running != launch.occupied) {
      device.partition(launch, static_cast<u32*>(sorted_slots.get()));
      std::swap(slots, sorted_slots);
    }

    launch.bursts = next_burst_count(launch.bursts, elapsed.count(),
                                     static_cast<double>(launch.running) / launch.occupied);
    if (progress) progress(counts.finished(), counts.events + in_flight);
  }
  device.download(std::as_writable_bytes(std::span(tally.bins)), bins.get());
  device.download(std::as_writable_bytes(std::span(tally.marks)), marks.get());
  return tally;
}

}  // namespace carom::gpu
