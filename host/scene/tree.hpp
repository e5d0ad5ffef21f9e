#pragma once

#include <optional>
#include <string_view>

#include "carom/tree/settings.hpp"
#include "host/scene/context.hpp"
#include "host/scene/description.hpp"

namespace carom::scene {

/// A scene's [tree] table. Its defaults are the original tree.
struct Tree {
  int levels = 5;
  std::vector<double> branch_angles{kPi / 6, -kPi / 6};
  double scale = 0.6;
  double root_radius = 30, root_stiffness = 50, root_bending = 0.05, root_length = 170;
  Vec2<double> root_position{350, 470};
  double damping = 0.03;
  double dead_zone = 1e-5;
  tree::Range wavelength{800, 800}, wind_magnitude{0.2, 0.2};
  double force_scale = 0.5;
  double jitter = 1e-6;
  double warm_up = 0.25;
  Location where;

  int branches() const { return static_cast<int>(branch_angles.size()); }
  int nodes() const;
  bool has_many_winds() const { return wavelength.varies() || wind_magnitude.varies(); }

  /// Nodes are numbered level by level: T, TL, TR, TLL, ...
  std::string name_of(int node) const;
  std::optional<int> node_named(std::string_view name) const;
};

void read_tree(const Value& root, const Parameters& parameters, Description& scene);

}  // namespace carom::scene
