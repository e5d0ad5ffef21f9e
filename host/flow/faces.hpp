#pragma once

#include "host/table/geometry.hpp"
#include "kernels/model.hpp"

namespace carom::flow {

/// Adds the ordinary walls to a model, with all images that a step can reach. In a large table it
/// shortens the stride.
void place_faces(const scene::Description& scene, const table::Geometry& geometry, Model& model,
                 Dynamics& dynamics);

}  // namespace carom::flow
