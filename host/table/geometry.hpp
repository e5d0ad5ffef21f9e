#pragma once

#include <map>

#include "host/scene/description.hpp"
#include "host/table/cell.hpp"
#include "host/table/face.hpp"
#include "host/table/frame.hpp"
#include "host/table/sides.hpp"

namespace carom::table {

struct Measure {
  Exact area = 0;       ///< Of a cell in a lattice, and where starts are drawn in an open table.
  Exact perimeter = 0;  ///< Of the walls that particles can reach. Two-sided ones count twice.

  /// Santaló's formula.
  Exact mean_free_path() const { return kHalfTurn * area / perimeter; }
};

/// An obstacle that is searched by a formula of its own.
struct Whole {
  Exact arc_at_start;  ///< Where the obstacle's own arc length is zero.
  int arc_direction;   ///< +1 if particles are on its left.
  Point center;
  bool has_cutouts;  ///< Whether doors take only parts of it.
};

/// A scene's table, in table units, sealed for one precision.
struct Geometry {
  /// Throws InputError if the scene has no table, or one too fine for this skin. It is empty if
  /// the scene has no walls but implicit ones.
  Geometry(const scene::Description& scene, Exact skin_depth);

  Frame frame;
  Exact skin;
  Surroundings surroundings = Surroundings::kSolid;
  std::optional<Cell> cell;
  std::vector<Face> faces;              ///< In a lattice, those near the cell.
  std::vector<Curve> border;            ///< Closed loops, which are right as far as the faces go.
  std::map<std::size_t, Whole> wholes;  ///< By obstacle.
  Box bounds;                           ///< Of where starts are drawn.
  Measure drawn;
  Measure sealed;  ///< Less than what is drawn by the tips of cusps.
  Exact door_length = 0;

  /// The share by which cutting off the narrowest gaps lengthens the mean free path.
  Exact sealing_bias() const {
    return sealed.perimeter > 0 ? drawn.perimeter / sealed.perimeter - 1 : 0;
  }
  bool is_open() const { return surroundings >= Surroundings::kOpen; }
  /// Moves a point into a lattice's cell, and gives the steps that it was away.
  Point fold(Point& point) const { return cell ? cell->fold(point) : Point{}; }
  /// What unfolds a position from one of a lattice's cells.
  Point offset_of(const Vec2<double>& steps) const {
    return cell ? cell->offset(exact(steps)) : Point{};
  }
};

/// The end of a message that says what is too fine for a skin.
std::string remedy(Exact skin);

}  // namespace carom::table
