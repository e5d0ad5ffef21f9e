#pragma once

#include "carom/spheres/spheres.hpp"
#include "kernels/cpu/sink.hpp"

namespace carom::cpu {

template <class W>
CAROM_APART void run_worlds(const W& world, Worker& worker) {
  LaneSink<double> sink(worker.outputs);
  for (Queue::Claim claim = worker.queue.claim(); claim.next != claim.end;
       claim = worker.queue.claim()) {
    for (u64 index = claim.next; index != claim.end; ++index) {
      start(world, static_cast<double>(index));
      u64 reported = 0;
      for (bool goes_on = true; goes_on;) {
        goes_on = advance(world, sink);
        // A further pass counts its collisions from zero.
        const u64 events = max(events_of(world), reported);
        if (!worker.queue.report(goes_on ? 0 : 1, events - reported)) return;
        reported = events;
      }
    }
  }
}

/// Runs one world after another, until the queue is empty.
template <class Target>
CAROM_FN void work_on_worlds(const HostWorld& host, Worker& worker) {
  spheres::with_world<spheres::Solo<Target>>(*host.settings, host.numbers, host.memory,
                                             [&](const auto& world)
                                                 CAROM_LAMBDA { run_worlds(world, worker); });
}

}  // namespace carom::cpu
