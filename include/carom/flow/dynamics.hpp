#pragma once

#include "carom/billiard/layout.hpp"
#include "carom/billiard/observe/context.hpp"
#include "carom/ensemble/totals.hpp"
#include "carom/math/series_program.hpp"

// What the host tells the integrator. Lengths and speeds are in powers of two that make both about
// 1. Places named `..._at` are among the run's numbers.

namespace carom::flow {

/// Steps that give a few values at one point.
struct Routine {
  series::List steps;
  u32 outputs = 0;  ///< Where the indices of their values are listed.
};

/// Why a formula is followed through each step. All but guards are negative until their event.
enum class Watching : u32 {  // NOLINT(performance-enum-size): a Watch consists of whole words.
  kGuard,                    ///< It may change by no more than its value.
  kKink,                     ///< Beyond it another branch of abs, min, max or floor holds.
  kHorizon,                  ///< Beyond it a member has left an open scene.
  kWall,
};

/// Its terms are `scale` times those of a series, which others may share.
struct Watch {
  Watching kind;
  u32 series;
  u32 value, scale;
  Routine probe;  ///< A wall's Touch, or how a perturbation moves a kink.
  u32 surface_at;
};

struct Surface {
  double obstacle;
  double door;  ///< From 1. A wall has 0.
  double restitution;
  /// The boundary map's coordinate is place + place_slope·s, where s is the arc length from the
  /// middle of a line or an arc or from the start of a patch, or an implicit wall's angle.
  double place, place_slope;
  Vec2<double> point;  ///< That middle, that of a patch's chord, or the centre of that angle.
};

/// One side of an ordinary wall.
struct Face : Surface {
  Vec2<double> low, high;
  Vec2<double> normal;  ///< Into free space: at its middle, or of a patch's chord.
  double curvature;     ///< Positive on a scatterer. For a patch, the most that it bows.
  double reach;         ///< From its point to either end.
  double patch_at;      ///< Negative for a line or an arc.
};

struct Faces {
  u32 at = 0;
  billiard::GridFrame<double> frame{};
  int columns = 0, rows = 0;
  u32 lists = 0;
};

struct Lattice {
  Vec2<double> corner, first, second;
  Vec2<double> across_first, across_second;  ///< The dual vectors.
};

/// A square that an implicit wall may pass through.
struct Tile {
  Vec2<double> corner;
  double watch;
};

struct Launching {
  double speed = 0, energy = 0;
  bool has_energy = false;

  // For starts on the boundary.
  u32 tiles_at = 0;
  double tiles = 0, tile_side = 0;
  double tiles_for_faces = 0;  ///< So many would hold as much wall as the faces are.
  double fastest = 0;          ///< No start on a wall is faster.
};
/// A point this share of a tile from a wall is moved onto it.
constexpr double kShell = 1.0 / 16;

/// Drifts are binned by the first bits of their doubles: 16 bins to each power of two.
struct DriftBins {
  static constexpr double kLeast = 0x1p-64, kMost = 0x1p16;
  static constexpr int kDroppedBits = 48;
  static constexpr u32 kCount = 80 * 16 + 1;

  u32 first_bin = 0;
  Moments mean;
};

/// The observers that only flows have. Those that are off have no bins.
struct Observed {
  observe::Grid planes[2];  ///< x against vx, and y against vy.
  u32 time_bin = 0;         ///< All the time that histograms have seen, within their axes or not.
  Ladder energy_times;
  Moments energies;  ///< For each time: the energy, and its kinetic part.
  DriftBins drift;
};

struct Dynamics {
  series::Listing listing;
  u32 numbers_at = 0;
  series::List watches;  ///< Guards first.
  Routine levels;        ///< The potential, and then each implicit wall.
  Routine acceleration;
  u32 walls = 0;
  u32 probe_values = 0;  ///< In the longest routine.

  double tolerance = 0;
  double decay = 0;       ///< The ratio of successive terms that the tolerance asks for.
  bool is_exact = false;  ///< Whether all series are polynomials, and end within the order.
  double stride = 0;      ///< The farthest that a step may go within the table.

  Vec2<double> origin;  ///< The offset of the first cell.
  bool is_periodic = false;
  Lattice lattice;
  Faces faces;

  Fate at_limit = Fate::kCompleted;
  Launching launching;
  Observed observed;
};

}  // namespace carom::flow
