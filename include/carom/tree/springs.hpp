#pragma once

#include "carom/math/elementary.hpp"

// The law of motion of a tree, as docs/tree.md states it.

namespace carom::tree {

/// Positions are measured from the root.
template <class Real>
struct Node {
  Vec2<Real> position, velocity;
};

/// A link, as the node at one of its ends feels it. Forces are over that node's mass.
template <class Real>
struct Spring {
  Real length, stiffness, bending;
};

template <class Real>
struct Level {
  Spring<Real> to_parent, to_child;
  Real sail;  ///< The acceleration in a unit wind.
};

constexpr int kMostLevels = 10;

/// A tree's constants. The rest direction of each node's link to its parent follows them in memory.
template <class Real>
struct Laws {
  Real dead_zone;
  Real retained;  ///< The share of its velocity that a node keeps in a step.
  Level<Real> levels[kMostLevels];

  static CAROM_FN constexpr int words(int nodes) {
    return static_cast<int>(sizeof(Laws) / sizeof(Real)) + 2 * nodes;
  }
  CAROM_FN const Vec2<Real>& rest_direction(int node) const {
    return reinterpret_cast<const Vec2<Real>*>(this + 1)[node];
  }
};

/// Nodes are numbered level by level, from the trunk's 0. It stands at one of them.
struct Walk {
  int branches;
  int node = 0, level = 0, parent = -1;
  int level_end = 1, younger_siblings = 0;

  CAROM_FN int child(int branch) const { return node * branches + 1 + branch; }

  CAROM_FN void go_on() {
    if (younger_siblings-- == 0) {
      younger_siblings = branches - 1;
      ++parent;
    }
    if (++node != level_end) return;
    level_end = level_end * branches + 1;
    ++level;
  }
};

/// Parents come before their children. `kUnrolled` is the number of nodes, or else 0.
template <int kUnrolled = 0, class Visit>
CAROM_FN void for_each_node(int nodes, int branches, Visit visit) {
  Walk walk{branches};
  if constexpr (kUnrolled != 0) {
    CAROM_GPU_UNROLL
    for (int i = 0; i < kUnrolled; ++i, walk.go_on()) visit(walk);
  } else {
    CAROM_ROLLED
    for (int i = 0; i < nodes; ++i, walk.go_on()) visit(walk);
  }
}

/// What a spring does to a node whose neighbour lies at some offset from it.
template <class Real>
class Tug {
 public:
  CAROM_FN Tug(const Spring<Real>& spring, const Vec2<Real>& rest_direction,
               const Vec2<Real>& offset, const Real& dead_zone)
      : rest_direction_(rest_direction) {
    const Real square = dot(offset, offset);
    inverse_length_ = Real(1) / sqrt(square);
    direction_ = inverse_length_ * offset;
    const Real stretch = fma(square, inverse_length_, -spring.length);
    const Real sine = cross(offset, rest_direction) * inverse_length_;
    const auto pulls = abs(stretch) > dead_zone;
    const auto bends = abs(sine) > dead_zone;
    stiffness_ = zero_unless(pulls, spring.stiffness);
    bending_ = zero_unless(bends, spring.bending);
    force_ = {zero_unless(pulls, spring.stiffness * stretch),
              zero_unless(bends, spring.bending * sine)};
  }

  CAROM_FN Vec2<Real> added_to(const Vec2<Real>& velocity) const { return add(force_, velocity); }

  /// The derivative of that, for a small `shift` of the offset.
  CAROM_FN Vec2<Real> varied(const Vec2<Real>& shift, const Vec2<Real>& velocity) const {
    const Real turn = cross(direction_, shift) * inverse_length_;
    return add({fma(stiffness_, dot(direction_, shift), -(force_.y * turn)),
                fma(-bending_, dot(direction_, rest_direction_), force_.x) * turn},
               velocity);
  }

 private:
  CAROM_FN Vec2<Real> add(const Vec2<Real>& along_and_across, const Vec2<Real>& sum) const {
    return fma(along_and_across.x, direction_, fma(along_and_across.y, left_of(direction_), sum));
  }

  const Vec2<Real>& rest_direction_;
  Vec2<Real> direction_;
  Real inverse_length_, stiffness_, bending_;
  Vec2<Real> force_;  ///< Along the link, and across it.
};

/// Moves one node by a step, in place, so that its children will see its new position. With
/// `kHasTangent` it moves a perturbation of the tree as well.
template <bool kHasTangent, class Real>
CAROM_FN void move_node(const Laws<Real>& laws, const Walk& at, int nodes, const Real& wind,
                        Node<Real>* state, Node<Real>* tangent) {
  const Level<Real>& level = laws.levels[at.level];
  Node<Real> own = state[at.node];
  Node<Real> shift = kHasTangent ? tangent[at.node] : Node<Real>{};
  const auto feel = [&](const Spring<Real>& spring, int link, int neighbour) CAROM_LAMBDA {
    const auto place_in = [&](const Node<Real>* all) CAROM_LAMBDA {
      return neighbour < 0 ? Vec2<Real>{} : all[neighbour].position;
    };
    const Tug<Real> tug(spring, laws.rest_direction(link), place_in(state) - own.position,
                        laws.dead_zone);
    own.velocity = tug.added_to(own.velocity);
    if constexpr (kHasTangent)
      shift.velocity = tug.varied(place_in(tangent) - shift.position, shift.velocity);
  };
  own.velocity.x = fma(level.sail, wind, own.velocity.x);
  if (at.child(0) < nodes) {
    for (int branch = 0; branch < at.branches; ++branch)
      feel(level.to_child, at.child(branch), at.child(branch));
  }
  feel(level.to_parent, at.node, at.parent);

  const auto drifted = [&](const Node<Real>& node) CAROM_LAMBDA -> Node<Real> {
    const Vec2<Real> velocity = laws.retained * node.velocity;
    return {node.position + velocity, velocity};
  };
  state[at.node] = drifted(own);
  if constexpr (kHasTangent) tangent[at.node] = drifted(shift);
}

/// sin(2πt/λ), as accurate at any time as in the first cycle.
template <class Double>
CAROM_FN Double gust_at(const Double& time, const Double& wavelength) {
  const Double within = fma(-floor(time / wavelength), wavelength, time);
  return direction_at(Double(2 * kPi) * within / wavelength).y;
}

}  // namespace carom::tree
