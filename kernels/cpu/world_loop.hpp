#pragma once

#include "carom/spheres/spheres.hpp"
#include "kernels/cpu/sink.hpp"

namespace carom::cpu {

/// Gives whether it came to its end, and was not asked to pause.
template <class W>
CAROM_FN bool run_world(const W& world, Worker& worker) {
  LaneSink<double> sink(worker.outputs);
  for (u64 reported = 0;;) {
    const bool goes_on = advance(world, sink);
    // A further pass counts its collisions from zero.
    const u64 events = max(events_of(world), reported);
    const bool must_pause = worker.queue.report(goes_on ? 0 : 1, events - reported) == 0;
    if (!goes_on || must_pause) return !goes_on;
    reported = events;
  }
}

template <class W>
CAROM_APART void run_worlds(const W& world, char* memory, Worker& worker) {
  Queue& queue = worker.queue;
  const u64 bytes = world.arena.used();
  for (Queue::Claim claim = queue.claim(); claim.next != claim.end; claim = queue.claim()) {
    for (u64 member = claim.next; member != claim.end; ++member) {
      if (claim.paused == nullptr) {
        start(world, static_cast<double>(member));
      } else {
        __builtin_memcpy(memory, claim.paused + member * bytes, bytes);
      }
      if (!run_world(world, worker))
        __builtin_memcpy(queue.room_to_pause(queue.task().parcel, bytes), memory, bytes);
    }
  }
}

/// Runs one world after another, until the queue is empty.
template <class Target>
CAROM_FN void work_on_worlds(const HostWorld& host, Worker& worker) {
  spheres::with_world<spheres::Solo<Target>>(
      *host.settings, host.numbers, host.memory,
      [&](const auto& world) CAROM_LAMBDA { run_worlds(world, host.memory, worker); });
}

}  // namespace carom::cpu
