#pragma once

#include "carom/spheres/settings.hpp"
#include "host/engine/job.hpp"

namespace carom::engine {

/// What is known of a world before it runs, in the model's units. Rates and speeds are estimates.
struct WorldScales {
  double volume = 0;  ///< Of the box or table. Open space has none.
  double packing = 0;
  double mean_radius = 0;
  double typical_speed = 0, top_speed = 0;
  double collision_rate = 0;  ///< Of the whole world.
  bool is_drawn = false;      ///< Whether anything is left to chance,
  bool has_drawn_places = false;
};

/// Makes the job's model one of worlds, and checks that their balls fit. Throws InputError.
void lay_out_world(Job& job);

/// The time of one unit of a world's clock, in the scene's units.
double tick_of(const Job& job);
double expected_collisions_of_world(const Job& job);

}  // namespace carom::engine
