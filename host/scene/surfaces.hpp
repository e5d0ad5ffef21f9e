#pragma once

#include "host/scene/description.hpp"
#include "host/scene/parameters.hpp"

namespace carom::scene {

/// Reads an obstacle's surface, adding any door to the scene. The obstacle may have no keys but
/// those of its surface and `other_keys`.
Surface read_surface(const Value& obstacle, std::vector<std::string> other_keys,
                     const Parameters& parameters, Description& scene);

/// Throws if a refracting wall's formula has no fit value at some angle of incidence.
void check_splitters(const Description& scene);

/// Reads the [[door]] tables.
void read_openings(const Value& tables, const Parameters& parameters, Description& scene);

/// The key `restitution` of an obstacle, or of [particle].
std::optional<double> read_restitution(const Value& table, const Parameters& parameters);

}  // namespace carom::scene
