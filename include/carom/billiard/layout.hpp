#pragma once

#include "carom/billiard/edge.hpp"
#include "carom/billiard/shapes/circles.hpp"
#include "carom/billiard/shapes/lines.hpp"

// How a table lies in one array of numbers: shapes by kind, seams, edges, then columns of faces.

namespace carom::billiard {

template <class... Shapes>
struct ShapeList {
  static constexpr int kCount = sizeof...(Shapes);
};

template <class S>
using HullArc = Arc<S, Rim, true>;
template <class S>
using FocusingArc = Arc<S, Rim, false>;
template <class S>
using DispersingArc = Arc<S, Disk, false>;

/// The kinds of shape, in the order that every back end visits them.
template <class S>
using LineShapes =
    ShapeList<Slab<S, Axis::kX>, Slab<S, Axis::kY>, Slab<S, Axis::kOblique>, Wall<S>, Segment<S>>;
template <class S>
using CurveShapes = ShapeList<Disk<S>, Rim<S>, HullArc<S>, FocusingArc<S>, DispersingArc<S>>;

constexpr int kShapeKinds = LineShapes<float>::kCount + CurveShapes<float>::kCount;

/// Where one face gives way to the next on a line that they share, as a wall does to a door.
template <class Scalar>
struct Seam {
  Vec2<Scalar> along;
  Scalar place;
  Scalar face_before, face_after;
};

/// What is known of each face, the side of a wall that particles can hit. Faces are numbered in
/// the order of their shapes; those that lie beyond a seam come last.
enum class Column : unsigned char {
  // The normal at p is curvature·p + base. Scatterers have positive curvature.
  kCurvature,
  kBaseX,
  kBaseY,
  kLeastRebound,
  kIsDoor,
  // A face's own coordinate runs along a straight one, and is the angle of the normal from the
  // axis on a curved one. Arc length is offset + slope·coordinate.
  kAxisX,
  kAxisY,
  kArcOffset,
  kArcSlope,
  kArcBegin,
  kArcEnd,
  kCoordinateLow,
  kCoordinateHigh,
  kLineLevel,  ///< normal·p on a straight face.
};
constexpr int kColumns = static_cast<int>(Column::kLineLevel) + 1;

template <class Record, class Scalar>
constexpr int kWordsIn = sizeof(Record) / sizeof(Scalar);

struct Layout {
  int shapes[kShapeKinds]{};
  int shape_words = 0;
  int seams = 0;
  int edges = 0;
  int faces = 0;

  CAROM_FN int seams_at() const { return shape_words; }
  CAROM_FN int edges_at() const { return seams_at() + seams * kWordsIn<Seam<float>, float>; }
  CAROM_FN int column_at(Column column) const {
    const int rows = (faces + kColumnPadding - 1) / kColumnPadding * kColumnPadding;
    return edges_at() + edges * kWordsIn<Edge<float>, float> + static_cast<int>(column) * rows;
  }
};

}  // namespace carom::billiard
