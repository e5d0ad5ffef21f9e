#include "kernels/gpu/gpu_backend.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "carom/flow/member.hpp"
#include "carom/spheres/world.hpp"
#include "carom/tree/member.hpp"
#include "kernels/gpu/device_tasks.hpp"
#include "kernels/gpu/source.hpp"
#include "kernels/gpu/world_source.hpp"

namespace carom::gpu {
namespace {

/// Several times the threads that the largest GPUs hold, in 0.7 GB.
constexpr u64 kDefaultPool = u64{1} << 21;
constexpr u64 kLargestPool = u64{1} << 30;

/// For worlds, which may take a megabyte each.
constexpr u64 kMostPoolBytes = u64{1} << 31;

u64 member_bytes(const Task& task) {
  const Model& model = *task.model;
  if (model.world) return spheres::bytes_of_world(*model.world);
  if (model.tree) {
    const tree::Structure& structure = model.tree->structure;
    return model.is_single() ? tree::Body<float>(structure, nullptr).bytes
                             : tree::Body<double>(structure, nullptr).bytes;
  }
  return model.dynamics ? sizeof(flow::Member<double>) : sizeof(billiard::Particle<double>);
}

/// Launches should be long beside their overhead, yet short enough for progress and Ctrl-C, and
/// for few threads to idle once no new members are left.
int next_burst_count(int bursts, double seconds, double running_share) {
  if (seconds > 0.1 || running_share < 0.75) return std::max(bursts / 2, 1);
  if (seconds < 0.025 && running_share > 0.9) return std::min(bursts * 2, 1 << 20);
  return bursts;
}

}  // namespace

std::vector<Tally> GpuBackend::run_all(std::span<const Task> tasks, const Progress& progress) {
  Device& device = *device_;
  device.load(kernel_source(tasks));
  DeviceTasks on_device(device, tasks);
  Launch launch{.member_bytes = member_bytes(std::ranges::max(tasks, {}, member_bytes)),
                .team = team_of(tasks),
                .bursts = 1};
  on_device.describe(launch);

  const u64 capacity = std::min(
      {launch.tickets,
       chunk_ != 0 ? chunk_
                   : std::min(kDefaultPool / launch.team, kMostPoolBytes / launch.member_bytes),
       kLargestPool});
  std::vector<u32> all_slots(capacity);
  std::iota(all_slots.begin(), all_slots.end(), 0);
  const Model& first = *tasks.front().model;
  const Buffer pool = device.allocate(capacity * launch.member_bytes);
  const Buffer owners = device.allocate(capacity * sizeof(u32));
  const Buffer pulses = device.allocate(capacity * sizeof(Pulse));
  const Buffer next_ticket = device.allocate(sizeof(u64));
  Buffer slots = device.copy_of<u32>(all_slots);
  Buffer sorted_slots = device.allocate(capacity * sizeof(u32));
  launch.members = pool.get();
  launch.owners = static_cast<u32*>(owners.get());
  launch.pulses = static_cast<Pulse*>(pulses.get());
  launch.next_ticket = static_cast<u64*>(next_ticket.get());

  for (u64 started = 0, events = 0; launch.running != 0 || started < launch.tickets;) {
    launch.occupied =
        static_cast<u32>(std::min(capacity, launch.running + launch.tickets - started));
    launch.slots = static_cast<const u32*>(slots.get());
    on_device.share_bins(launch, started - launch.running);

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
    if (launch.running != 0 && launch.running != launch.occupied) {
      device.partition(launch, static_cast<u32*>(sorted_slots.get()));
      std::swap(slots, sorted_slots);
    }
    const double running_share =
        started < launch.tickets ? 1 : static_cast<double>(launch.running) / launch.occupied;
    launch.bursts = next_burst_count(launch.bursts, elapsed.count(), running_share);
    if (progress) progress(started - launch.running, events + pulse.events_in_flight);
  }
  return std::move(on_device).download();
}

}  // namespace carom::gpu
