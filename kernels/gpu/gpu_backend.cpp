#include "kernels/gpu/gpu_backend.hpp"

#include <algorithm>
#include <chrono>

#include "kernels/gpu/device_tasks.hpp"
#include "kernels/gpu/pool.hpp"
#include "kernels/gpu/source.hpp"
#include "kernels/gpu/world_source.hpp"

namespace carom::gpu {
namespace {

/// Launches should be long beside their overhead, yet short enough for progress and Ctrl-C, and
/// for few threads to idle once no new members are left.
int next_burst_count(int bursts, double seconds, double running_share) {
  if (seconds > 0.1 || running_share < 0.75) return std::max(bursts / 2, 1);
  if (seconds < 0.025 && running_share > 0.9) return std::min(bursts * 2, 1 << 20);
  return bursts;
}

}  // namespace

void GpuBackend::advance(std::span<Parcel* const> parcels, const Progress& progress) {
  std::vector<Task> tasks(parcels.size());
  std::ranges::transform(parcels, tasks.begin(), &Parcel::task);
  const Model& first = *tasks.front().model;
  Device& device = *device_;
  device.select();
  device.load(kernel_source(tasks));

  Launch launch{.team = team_of(tasks), .bursts = 1};
  const DeviceTasks on_device(device, parcels);
  on_device.describe(launch);
  const Buffer next_ticket = device.allocate(sizeof(u64));
  launch.next_ticket = static_cast<u64*>(next_ticket.get());
  Pool pool(device, parcels, chunk_, launch);

  const u64 resumed = launch.running;
  u64 started = 0;
  for (u64 events = 0; launch.running != 0 || started < launch.tickets;) {
    launch.occupied =
        static_cast<u32>(std::min(pool.capacity(), launch.running + launch.tickets - started));
    on_device.share_bins(launch, started - std::min<u64>(launch.running, started));

    const auto begin = std::chrono::steady_clock::now();
    // A kernel may ignore either, but each must point somewhere.
    device.launch(
        launch, &first.settings,
        first.world ? static_cast<const void*>(&first.settings) : first.table_bytes().data());
    const Pulse pulse = device.reduce(launch);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - begin;

    device.download(std::as_writable_bytes(std::span(&started, 1)), launch.next_ticket);
    started = std::min(started, launch.tickets);
    events += pulse.events_finished;
    launch.running = static_cast<u32>(pulse.running);
    pool.pack();
    const double running_share =
        started < launch.tickets ? 1 : static_cast<double>(launch.running) / launch.occupied;
    launch.bursts = next_burst_count(launch.bursts, elapsed.count(), running_share);
    if (progress && !progress(resumed + started - launch.running, events + pulse.events_in_flight))
      break;
  }
  pool.pause();
  on_device.download(started);
}

}  // namespace carom::gpu
