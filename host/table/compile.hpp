#pragma once

#include "carom/billiard/table.hpp"
#include "host/table/geometry.hpp"

namespace carom::table {

/// A table as the physics reads it.
template <class Scalar>
struct Compiled {
  billiard::Layout layout;
  std::vector<Scalar> words;
  std::vector<u32> lists;
  /// The index in Geometry::faces of each numbered face. A whole shape has any one of its own.
  std::vector<std::size_t> face_order;

  /// It can ask nothing of users' obstacles.
  billiard::Table<Scalar> view() const {
    return {layout, {words.data(), words.data(), lists.data()}};
  }
};

enum class Search : unsigned char {
  kFastest,  ///< A grid in a large table, and in a small one cheaper shapes for faces on the hull.
  kGrid,
  kOneCell,    ///< A grid of one cell: brute force, under the grid's rule for ties.
  kReference,  ///< Every face takes every test, as a patch if it is one, and every wall is a
               ///< mirror.
};

/// For float, double and Wide.
template <class Scalar>
Compiled<Scalar> compile(const scene::Description& scene, const Geometry& geometry,
                         Search search = Search::kFastest);

}  // namespace carom::table
