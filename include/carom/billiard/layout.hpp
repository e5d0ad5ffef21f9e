#pragma once

#include "carom/billiard/edge.hpp"
#include "carom/billiard/lattice.hpp"
#include "carom/billiard/shapes/circles.hpp"
#include "carom/billiard/shapes/custom.hpp"
#include "carom/billiard/shapes/ellipse.hpp"

// How a table lies in one array of numbers. What all lanes read at every flight comes first.

namespace carom::billiard {

template <class... Shapes>
struct ShapeList {};

template <class S>
using HullArc = Arc<S, Rim, true>;
template <class S>
using FocusingArc = Arc<S, Rim, false>;
template <class S>
using DispersingArc = Arc<S, Disk, false>;

/// The kinds of shape, in the order that every back end visits them. The normals of lines and
/// circles follow from columns. The rest, the free forms, work out their own.
template <class S>
using SlabShapes = ShapeList<Slab<S, Axis::kX>, Slab<S, Axis::kY>, Slab<S, Axis::kOblique>>;
template <class S>
using LineShapes = ShapeList<Wall<S>, Segment<S>>;
template <class S>
using CircleShapes = ShapeList<Disk<S>, Rim<S>, HullArc<S>, FocusingArc<S>, DispersingArc<S>>;
template <class S>
using FreeShapes = ShapeList<Ellipse<S>, Custom<S>, PatchHull<S>>;

namespace detail {

template <class A, class B>
constexpr bool kSame = false;
template <class A>
inline constexpr bool kSame<A, A> = true;

template <class Shape, class... Shapes>
constexpr int position(ShapeList<Shapes...> /*list*/) {
  int before = 0;
  static_cast<void>(((!kSame<Shape, Shapes> && ++before > 0) && ...));
  return before;
}

template <class... First, class... Second>
constexpr ShapeList<First..., Second...> operator+(ShapeList<First...> /*first*/,
                                                   ShapeList<Second...> /*second*/) {
  return {};
}

template <class Shape, class S>
constexpr int kind_of() {
  return position<Shape>(SlabShapes<S>{} + LineShapes<S>{} + CircleShapes<S>{} + FreeShapes<S>{});
}

}  // namespace detail

template <class Shape, class Scalar>
constexpr int kKindOf = detail::kind_of<Shape, Scalar>();
constexpr int kShapeKinds = kKindOf<PatchHull<float>, float> + 1;

/// An entry in a grid of shapes is this many times the index among its kind, plus the kind.
constexpr u32 kEntryStride = 16;
static_assert(kShapeKinds <= kEntryStride);

/// Where one face gives way to the next on a line or circle that they share, as a wall does to a
/// door.
template <class Scalar>
struct Seam {
  Vec2<Scalar> along;
  Scalar place;
  Scalar face_before, face_after;
};

/// A door in an Ellipse, which is searched whole all the same: a sector of less than half a turn,
/// counter-clockwise between two spokes.
template <class Scalar>
struct Cutout {
  Vec2<Scalar> center, first, last;
  Scalar face, door;
};

template <class Scalar>
struct Patch {
  Polycurve<Scalar> curve;
  ArcLength<Scalar> arc_length;
};

/// A disk around one door or several.
template <class Scalar>
struct Doorway {
  Vec2<Scalar> center;
  Scalar radius_squared;
};

/// What lies around an open table.
template <class Scalar>
struct Outdoors {
  Scalar least_bend;  ///< A flight that bends less does not come back.
};

/// What is known of each face, the side of a wall that particles can hit. Faces are numbered in
/// the order of their shapes. Then come the patches that only describe an Ellipse or a Custom, and
/// last the faces that lie beyond a seam.
enum class Column : unsigned char {
  // The normal at p is curvature·p + base. Scatterers have positive curvature.
  kCurvature,
  kBaseX,
  kBaseY,
  kLeastRebound,
  kDoor,  ///< Its number, from 1. A wall has 0.
  // A face's own coordinate runs along a straight one or a free form, and is the angle of the
  // normal from the axis on a circular one. Arc length is offset + slope·coordinate.
  kAxisX,
  kAxisY,
  kArcOffset,
  kArcSlope,
  kCoordinateLow,
  kCoordinateHigh,
  kLineLevel,  ///< normal·p on a straight face.
  // Not by face: the stretches of arc length in their order, and a face on each.
  kStretchBegin,
  kStretchFace,
  // Only where not all surfaces are mirrors.
  kLaw,
  kLawValue,    ///< The specular share, or the ratio of this side's index to the other's.
  kLawRecord,   ///< The index of its Splitter or its Custom.
  kSide,        ///< +1 on the outside of a refracting wall, and −1 on its inside.
  kIsOutdoors,  ///< Whether it faces away from a cavity.
};

template <class Record, class Scalar>
constexpr int kWordsIn = sizeof(Record) / sizeof(Scalar);

/// Records of one type.
struct Section {
  int at = 0;
  int count = 0;
};

struct ShapeSection : Section {
  int first_face = 0;
};

struct GridSection {
  int frame_at = 0;
  int lists_at = 0;
  int columns = 0, rows = 0;  ///< None where everything is tested in turn.
};

/// How much of the physics a table needs. A wider scope gives the same bits, more slowly.
enum class Scope : unsigned char {
  kSimple,   ///< A few lines and circles, all mirrors or doors, around straight flights.
  kRoaming,  ///< The same walls, but a leg of a flight may end before one.
  kGeneral,
};

struct Layout {
  Section lattice, outdoors;  ///< At most one, of either.
  ShapeSection shapes[kShapeKinds];
  Section doorways;
  int hot_words = 0;

  Section patches, seams, cutouts, edges, edge_curves, splitters, tapes, laws;
  GridSection shape_grid, edge_grid;
  int columns_at = 0;
  int faces = 0;
  int stretches = 0;

  bool bends = false;      ///< Whether flights can be circular.
  bool scatters = false;   ///< Whether any wall is neither mirror nor door.
  bool is_cavity = false;  ///< Whether drawn starts keep within refracting walls.
  bool has_free_forms = false;

  CAROM_FN int column_at(Column column) const {
    const int rows = (faces + kColumnPadding - 1) / kColumnPadding * kColumnPadding;
    return columns_at + static_cast<int>(column) * rows;
  }
  CAROM_FN bool is_periodic() const { return lattice.count != 0; }
  CAROM_FN bool is_open() const { return outdoors.count != 0; }
  /// Whether each search finds a wall.
  CAROM_FN bool is_closed_and_straight() const { return !bends && !is_periodic() && !is_open(); }
  CAROM_FN Scope scope() const {
    if (scatters || has_free_forms || shape_grid.columns != 0) return Scope::kGeneral;
    return is_closed_and_straight() ? Scope::kSimple : Scope::kRoaming;
  }
  CAROM_FN bool is_simple() const { return scope() == Scope::kSimple; }
};

}  // namespace carom::billiard
