#pragma once

#include "carom/ensemble/arena.hpp"
#include "carom/tree/settings.hpp"
#include "carom/tree/springs.hpp"
#include "carom/tree/strobe.hpp"

namespace carom::tree {

/// What one tree's observers keep.
struct Diary {
  double index;
  double magnitude;
  double warm_up;  ///< In steps.
  double strobes;  ///< So many have passed,
  double kept;     ///< and so many of them came after the warm-up.
  double growth;   ///< The logarithm of a perturbation's, since the warm-up.
  /// A tree that blows up after it was sampled runs again, to take its samples back.
  bool takes_back;
  Cycles cycles;
};

/// A tree in each lane. Its arrays follow it in memory.
template <class Real>
struct Member {
  using Double = DoubleOf<Real>;

  Double fate, clock;
  Double due;  ///< The next step that an observer must see.
  Double wavelength, strength;
  Real largest_spread;
  int newest;  ///< The row of the history with the last step.
  Diary diaries[Lanes<Real>::kCount];
};

/// Where a member's arrays lie.
template <class Real>
struct Body {
  CAROM_FN Body(const Structure& structure, Member<Real>* member) : columns(1 + structure.watched) {
    Arena arena(member);
    arena.take<Member<Real>>(1);
    nodes = arena.take<Node<Real>>(structure.nodes);
    tangent = arena.take<Node<Real>>(structure.tangents * structure.nodes);
    history = arena.take<Node<Real>>(kHistory * columns);
    laws = arena.take<Real>(Plain<Real> ? 0 : Laws<Real>::words(structure.nodes));
    variables = arena.take<double>(structure.variables);
    bytes = arena.used();
  }

  CAROM_FN Node<Real>* row(int index) const { return history + index % kHistory * columns; }

  Node<Real>*nodes, *tangent;
  /// Rows for the last steps, each with the tree's signature and then the watched nodes.
  Node<Real>* history;
  int columns;
  Real* laws;  ///< Only packs keep them: a single tree reads its model's table.
  double* variables;
  u64 bytes;
};

using carom::lane;
using carom::set_lane;

template <class Real>
CAROM_FN Node<double> lane(const Node<Real>& node, int index) {
  return {convert<double>(lane(node.position, index)), convert<double>(lane(node.velocity, index))};
}

template <class Real>
CAROM_FN void set_lane(Node<Real>& node, int index, const Node<double>& value) {
  set_lane(node.position, index, convert<ScalarOf<Real>>(value.position));
  set_lane(node.velocity, index, convert<ScalarOf<Real>>(value.velocity));
}

}  // namespace carom::tree
