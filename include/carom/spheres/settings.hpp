#pragma once

#include "carom/ensemble/axis.hpp"
#include "carom/ensemble/objective.hpp"

// What the host tells a world. Its units are powers of two, so they round nothing, and its walls
// lie within [-1, 1]. A stepped world's clock counts steps.

namespace carom::spheres {

constexpr int kMostBalls = 4096;

enum class Method : unsigned char { kExact, kImpulse, kReverse };
enum class Boundary : unsigned char { kOpen, kWalls, kPeriodic };

/// The costly parts that a program's worlds may need, as billiard::Features are for tables.
struct Features {
  bool exact = true, impulse = true, reverse = true;
  bool faces = true, samples = true, loss = true;
};

#ifndef CAROM_WORLD_FEATURES
#define CAROM_WORLD_FEATURES
#endif
constexpr Features kMayHave{CAROM_WORLD_FEATURES};

/// A GPU compiles this into its kernel.
struct Structure {
  int dimensions = 2;
  int balls = 0, faces = 0, colours = 0;
  int cells[3]{1, 1, 1};  ///< The most along each axis.
  int variables = 0;      ///< Of the loss.

  Method method = Method::kExact;
  Boundary boundary = Boundary::kOpen;
  bool is_single = false;  ///< In precision.
  bool has_loss = false, has_slopes = false;
  bool transfers_colour = true;
  bool is_sampled = false;
  bool wakes_all = false;  ///< At every step, which is slow and must change nothing.

  CAROM_FN bool is_stepped() const { return method != Method::kExact; }
  CAROM_FN bool has_walls() const { return boundary == Boundary::kWalls || faces != 0; }
};

// A world's inputs are records of numbers. Each record is followed, `Settings::inputs` numbers
// later, by its derivative by the first parameter of the gradient, and so on.

template <class T>
struct Laws {
  T box[3];
  T restitution, wall_restitution;
  T dt, duration;
};

/// A number is drawn uniformly from it, unless its ends are equal.
template <class T>
struct Range {
  T low, high;
};

template <class T>
struct Recipe {
  Range<T> position[3], velocity[3], radius, mass;
  // Where these are positive, they give the velocity or the mass.
  Range<T> speed;
  T temperature, density;

  T is_anywhere;  ///< Whether the box takes the place of `position`.
  T colour;       ///< Counted from 0.
};

enum class FaceKind : unsigned char { kLine, kConvex, kConcave, kCorner };

/// One side of a wall or door among the balls, or an end of a wall.
template <class T>
struct Face {
  T kind, door, restitution;
  Vec2<T> center;
  Vec2<T> axis;  ///< A line's normal, or the direction of an arc's middle.
  T size;        ///< Half a line's length, or a radius.
  T cosine;      ///< Of half an arc's angle.
};

/// How drawn balls are put in their places.
struct Placement {
  double low[3]{}, high[3]{};  ///< Around the box, the table or the balls.
  double largest_radius = 0;
  int sites[3]{};    ///< Along each axis, of a lattice with every other site in use. Zero for none.
  u32 order_at = 0;  ///< Among the numbers: the balls, in the order of their drawing.
  bool may_overlap = false;
  bool is_thermal = false;  ///< Whether all balls have a temperature.
  Vec2<double> probes[3];   ///< Points of a face, near the middle.
  u64 given_at = 0;         ///< Among the numbers: a position and a velocity for every ball of
  bool is_given = false;    ///< every world.
};

struct BallState {
  double position[3], velocity[3];
  double radius, mass, colour, door;
};

/// What is kept of each world: its time, and so many states of every ball. The last is the final.
struct Records {
  int first = -1;
  int states = 0;
};

/// What is seen of a world at its end, and at samples that are evenly spaced from time 0 on.
/// Histograms that are not wanted have no bins.
struct Watch {
  Moments lifetimes;  ///< Time, and collisions.
  Moments drifts;     ///< Of energy, and of momentum.
  Moments pairs;      ///< Their collisions, and the time, since the warm-up.
  Moments pressure;   ///< The virial, and the integral of the thermal energy.
  Moments consensus;  ///< Its time, and whether it came.
  Moments pocketed;   ///< Balls.
  u32 unplaced_bin = 0;

  double interval = 0;
  int samples = 0;
  int first_mixed = 0;  ///< The first sample after the warm-up.
  Moments history;      ///< For each sample, if it has a bin: the energy, and the colours left.
  u32 colours_bin = 0;  ///< For each sample, if it is not zero: the balls of each colour.
  u32 seen_bin = 0;     ///< The balls in the histograms, and then the worlds in `distances`.
  observe::Grid speeds, density, planes[3], distances;

  Records records;
};

struct Units {
  double length = 1, speed = 1, mass = 1;

  CAROM_FN double time() const { return length / speed; }
  CAROM_FN double energy() const { return mass * speed * speed; }
};

struct Settings {
  Structure structure;
  u64 seed = 0;
  u32 recipes_at = 0, faces_at = 0, inputs = 0;  ///< The Laws are first among the numbers.
  u32 colours_at = 0;                            ///< The number that each colour has in the scene.
  Placement placement;

  double max_time = 0, max_collisions = 0;
  bool is_timed = false;
  bool collisions_are_a_cap = false;  ///< A safeguard of a timed run, and not its length.
  double warm_up = 0;                 ///< The share of either limit that rates leave out.

  Units units;
  Watch watch;
  Objective objective;
};

/// Why a ball cannot stand where it is.
struct Misfit {
  enum class Cause : unsigned char { kNone, kBox, kBall, kFace, kOutside, kNoRoom };

  Cause cause = Cause::kNone;
  int ball = 0, other = 0;
};

}  // namespace carom::spheres
