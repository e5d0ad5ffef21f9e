#include "host/engine/replay.hpp"

namespace carom::engine {

Outcome replay(const Job& job, u64 member, const std::function<void(const Leg&)>& on_leg) {
  return job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    billiard::Particle<double> particle =
        system.template start<Scalar>(static_cast<double>(member));
    while (particle.fate == code_of(Fate::kRunning)) {
      system.replay(particle, [&](const billiard::Flight<Scalar>& flight) {
        on_leg({.from = billiard::convert_ray<double>(flight.from),
                .to = billiard::convert_ray<double>(flight.to),
                .path_before = particle.path + flight.clock,
                .length = flight.length,
                .speed = particle.speed,
                .collides = flight.collides,
                .face = &job.geometry.faces[job.face_order[static_cast<std::size_t>(flight.face)]],
                .arc_length = billiard::arc_length_at(system.table(), flight.face, flight.to.origin,
                                                      flight.wall),
                .sine = billiard::sine_of_angle(flight.to.direction, flight.wall.normal)});
      });
    }
    return system.outcome(particle);
  });
}

billiard::GivenStart start_of(const Job& job, u64 member) {
  return job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    const billiard::Particle<double> particle =
        system.template start<Scalar>(static_cast<double>(member));
    return billiard::GivenStart{particle.ray, particle.speed};
  });
}

}  // namespace carom::engine
