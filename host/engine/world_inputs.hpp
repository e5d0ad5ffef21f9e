#pragma once

#include "host/engine/world_job.hpp"
#include "host/scene/slopes.hpp"
#include "host/scene/world.hpp"

// The steps of lay_out_world.

namespace carom::engine {

/// The faces of a world's obstacles, in the scene's units, and the obstacle that each comes from.
struct WorldFaces {
  std::vector<spheres::Face<double>> faces;
  std::vector<std::vector<spheres::Face<double>>> slopes;  ///< By each parameter of the gradient.
  std::vector<std::size_t> obstacles;
  std::array<Vec2<double>, 3> probes;
  bool has_the_box = false;  ///< As it must where doors may be in it.
};

WorldFaces faces_of_world(const Job& job, scene::Slopes& slopes);

/// The positions and velocities of `--starts`, which set the job's members. Empty if there are
/// none.
std::vector<double> given_worlds(Job& job);

/// Finds how drawn balls can be placed, and checks those that are given. Throws InputError.
void choose_placement(Job& job, const WorldFaces& faces);

}  // namespace carom::engine
