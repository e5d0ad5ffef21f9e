#pragma once

#include "carom/billiard/table.hpp"
#include "host/table/geometry.hpp"

namespace carom::table {

/// A table as the physics reads it.
template <class Scalar>
struct Compiled {
  billiard::Layout layout;
  std::vector<Scalar> words;
  std::vector<std::size_t> face_order;  ///< The index in Geometry::faces of each numbered face.

  billiard::Table<Scalar> view() const { return {layout, words.data(), words.data()}; }
};

enum class Search : unsigned char {
  kSpecialised,  ///< Faces on the hull take the cheaper shapes.
  kBruteForce,   ///< Every face takes every test.
};

/// For float, double and Wide.
template <class Scalar>
Compiled<Scalar> compile(const Geometry& geometry, Search search = Search::kSpecialised);

}  // namespace carom::table
