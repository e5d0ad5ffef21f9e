#pragma once

#include <span>

#include "carom/tree/springs.hpp"
#include "host/scene/tree.hpp"

namespace carom::reference {

/// A tree's steps in long double, with the library's root and sine.
class TreeReference {
 public:
  /// `laws` are a tree::Laws and its rest directions.
  TreeReference(const scene::Tree& tree, std::vector<long double> laws)
      : tree_(tree), laws_(std::move(laws)) {}

  /// States are in the scene's coordinates.
  std::vector<tree::Node<double>> step(std::span<const tree::Node<double>> before, double time,
                                       double wavelength, double magnitude) const;

  /// About the most that a node's velocity changes in a step, for a unit error in the positions.
  double sensitivity() const;

 private:
  const tree::Laws<long double>& laws() const {
    return *reinterpret_cast<const tree::Laws<long double>*>(laws_.data());
  }

  const scene::Tree& tree_;
  std::vector<long double> laws_;
};

}  // namespace carom::reference
