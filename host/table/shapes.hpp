#pragma once

#include "host/table/compile.hpp"
#include "host/table/cut_arc.hpp"
#include "host/table/hull.hpp"

namespace carom::table {

/// Chooses the shape by which each face is searched.
template <class Scalar>
class Shapes {
 public:
  /// The shapes of one kind.
  struct Kind {
    int count = 0;
    std::vector<Scalar> words;
    std::vector<std::size_t> faces;  ///< One for each shape, or two for a slab.
  };

  struct Choice {
    bool uses_hull;
    bool uses_wholes;
    bool joins_arcs;
  };

  Shapes(const scene::Description& scene, const Geometry& geometry, const Choice& choice);

  std::array<Kind, billiard::kShapeKinds> kinds;
  /// The faces of whole shapes, each with the entry of its shape in a grid.
  std::vector<std::pair<std::size_t, u32>> hidden;
  std::vector<HullLine> lines;
  std::vector<CutArc> cut_arcs;  ///< The first face of each stands for all in a search.
  /// The curve whose line or circle each face runs on.
  std::vector<const Curve*> carriers;

  billiard::Custom<Scalar> custom_of(const Face& face) const;

 private:
  template <class Shape>
  u32 add(const Shape& shape, std::initializer_list<std::size_t> faces);
  u32 add_whole(std::size_t face);
  void add_arc(std::size_t face, const Curve& curve, Standing standing);
  Standing standing_of_whole(const CutArc& arc) const;
  void check_width(const Face& door) const;
  void add_hull_lines();
  void add_slab(const HullLine& low, const HullLine& high);

  const scene::Description& scene_;
  const Geometry& geometry_;
  Exact slack_;
};

}  // namespace carom::table
