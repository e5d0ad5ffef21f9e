#pragma once

#include "carom/spheres/spheres.hpp"
#include "kernels/gpu/kernel.cuh"

namespace carom::gpu {

/// The team of a whole block, which may be one warp.
template <int kSize>
struct Block : spheres::OneLane {
  using Alone = spheres::Solo<spheres::OneLane>;

  static constexpr int kWarp = 32;

  static CAROM_FN int rank() { return static_cast<int>(threadIdx.x); }
  static CAROM_FN int size() { return kSize; }
  static CAROM_FN void wait() { __syncthreads(); }
  static CAROM_FN void set_bits(u32& word, u32 bits) { atomicOr(&word, bits); }

  template <class Scalar>
  static CAROM_FN spheres::Event<Scalar> first_of(spheres::Event<Scalar> first) {
    CAROM_UNROLL
    for (int distance = kWarp / 2; distance != 0; distance /= 2)
      first.offer(
          {__shfl_xor_sync(~0U, first.time, distance), __shfl_xor_sync(~0U, first.code, distance)});
    if constexpr (kSize > kWarp) {
      static __shared__ Scalar times[kSize / kWarp];
      static __shared__ u32 codes[kSize / kWarp];
      if (rank() % kWarp == 0) {
        times[rank() / kWarp] = first.time;
        codes[rank() / kWarp] = first.code;
      }
      wait();
      for (int warp = 0; warp < kSize / kWarp; ++warp) first.offer({times[warp], codes[warp]});
      wait();
    }
    return first;
  }
};

/// Takes one slot through the launch's bursts, as `advance_slot` does for a particle.
template <class Team, class WorldOf>
CAROM_FN void advance_world(const Launch& launch, u32 entry, WorldOf world_of) {
  const u32 slot = launch.slots[entry];
  char* const memory = static_cast<char*>(launch.members) + slot * launch.member_bytes;
  Pulse& pulse = launch.pulses[entry];
  bool is_running = entry < launch.running;
  Pulse done;
  for (int burst = 0; burst < launch.bursts; ++burst) {
    u64 ticket = 0;
    if (!is_running) {
      // The pulse is not yet in use, and hands the ticket to the team.
      alone(Team{}, [&]() CAROM_LAMBDA {
        pulse.running = atomicAdd(launch.next_ticket, u64{1});
        launch.owners[slot] = owner_of(launch, pulse.running);
      });
      ticket = pulse.running;
      if (ticket >= launch.tickets) break;
    }
    const DeviceTask& task = launch.tasks[launch.owners[slot]];
    const auto world = world_of(task, memory);
    BlockSink sink{launch, task.outputs};
    if (!is_running)
      start(world, static_cast<double>(ticket - task.first_ticket + task.first_index));
    is_running = advance(world, sink);
    done.events_in_flight = is_running ? events_of(world) : 0;
    done.events_finished += is_running ? 0 : events_of(world);
  }
  done.running = is_running ? 1 : 0;
  alone(Team{}, [&]() CAROM_LAMBDA { pulse = done; });
}

template <class Team, class WorldOf>
CAROM_FN void advance_worlds(const Launch& launch, WorldOf world_of) {
  for_each_entry(launch, Team::size(),
                 [&](u32 entry) CAROM_LAMBDA { advance_world<Team>(launch, entry, world_of); });
}

}  // namespace carom::gpu
