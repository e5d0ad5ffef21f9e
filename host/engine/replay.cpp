#include "host/engine/replay.hpp"

#include "host/engine/flow_replay.hpp"

namespace carom::engine {

billiard::Particle<double> replay(const Job& job, u64 member,
                                  const std::function<void(const Leg&)>& on_leg) {
  return job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    billiard::Particle<double> particle =
        system.template start<Scalar>(static_cast<double>(member));
    const billiard::Table<Scalar> walls = system.table();
    while (particle.fate == code_of(Fate::kRunning)) {
      system.replay(particle, [&](const auto& flight) {
        const auto in_doubles = [](const billiard::Ray<Scalar>& ray, Scalar bend) {
          return billiard::path_of<billiard::BentRay>(billiard::convert_ray<double>(ray),
                                                      double{bend});
        };
        on_leg(
            {.from = in_doubles(ray_of(flight.from), bend_of(flight.from)),
             .arrival = billiard::convert_ray<double>(flight.arrival),
             .to = in_doubles(flight.to.ray, flight.to.bend),
             .cell = particle.cell + convert<double>(flight.cell),
             .path_before = particle.path + flight.clock,
             .length = flight.length,
             .parameter = flight.hit.time,
             .speed = particle.speed,
             .collides = flight.collides,
             .is_at_a_door = walls.door_at(flight.arrival.origin, flight.hit.face) != 0,
             .face = &job.geometry.faces[job.face_order[static_cast<std::size_t>(flight.hit.face)]],
             .arc_length = flight.collides
                               ? billiard::arc_length_at(walls, flight.hit, flight.arrival.origin,
                                                         flight.wall)
                               : 0,
             .sine = flight.sine(walls.layout())});
      });
    }
    return particle;
  });
}

void account(const Job& job, const billiard::Particle<double>& member, Tally& tally) {
  OwnBins bins{tally.bins.data()};
  billiard::account(member, job.model.structure.layout.is_periodic(), bins);
}

Start start_of(const Job& job, u64 member) {
  if (job.model.dynamics) {
    const flow::Member<double> start = flow_start_of(job, member);
    return job.to_scene(start.ray, 1, start.cell);
  }
  return job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    const billiard::Particle<double> particle =
        system.template start<Scalar>(static_cast<double>(member));
    return job.to_scene(particle.ray, particle.speed, particle.cell);
  });
}

}  // namespace carom::engine
