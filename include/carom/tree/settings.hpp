#pragma once

#include "carom/ensemble/axis.hpp"
#include "carom/ensemble/objective.hpp"

namespace carom::tree {

/// What a GPU compiles into its kernel, and what trees must share to sway in one pack.
struct Structure {
  int nodes = 0, branches = 0;
  int watched = 0;    ///< The nodes whose last states are kept. Inputs::lists has each one's place.
  int variables = 0;  ///< Of the loss.
  int tangents = 0;   ///< One for a Lyapunov exponent, or none.

  CAROM_FN bool has_tangent() const { return tangents != 0; }
};

struct Range {
  double low = 0, high = 0;

  CAROM_FN double at(double share) const { return fma(share, high - low, low); }
  CAROM_FN bool varies() const { return low != high; }
};

/// How a tree came to move. Arrays of results hold these numbers.
enum class Motion : unsigned char { kUnsettled, kPeriodic, kSubharmonic, kChaotic, kBlownUp };
constexpr int kMotions = static_cast<int>(Motion::kBlownUp) + 1;

/// Two of a watched node's x, y, vx and vy, in bins.
struct Portrait {
  u32 watched, column_quantity, row_quantity;
  u32 first_bin;
  observe::BinAxis columns, rows;
  Vec2<double> high;  ///< The last bins may overhang it.
};

struct Portraits {
  u32 first = 0, count = 0;  ///< Among the run's numbers.
};

/// The observers. A place in a member's record is −1 if nothing is kept there.
struct Watch {
  bool finds_period = false;
  double period_tolerance = 0;
  double dead_zone_noise = 0;  ///< Between cycles whose steps fall at different phases.
  Moments periods;             ///< In steps and in cycles.
  Moments exponents;
  u32 first_motion_bin = 0;

  Portraits of_steps, of_strobes;
  bool marks_boxes = false;  ///< The first portrait of steps marks a bitmap, and counts nothing.
  /// The time between strobes, if it is not the wind's period. They then begin with the run.
  double interval = 0;

  int wind_record = -1, motion_record = -1, period_record = -1, exponent_record = -1;
  int strobes_record = -1;  ///< For each strobe its time, and then the watched nodes.
  int end_record = -1;      ///< The same at the end.
};

struct Settings {
  Structure structure;
  u64 seed = 0;
  double steps = 0;
  double warm_up = 0;  ///< The share of them that observers leave out.

  Range wavelength, magnitude;
  u32 grid_columns = 0, grid_rows = 0;  ///< Over those ranges. Without a grid, winds are drawn.
  double force_scale = 0;

  Vec2<double> root;
  double jitter = 0;    ///< Of the starts of all members but the first, over each link's length.
  double farthest = 0;  ///< A tree has blown up once its nodes are this far from the root, in RMS.

  Watch watch;
  bool has_loss = false;
  Objective objective;
};

}  // namespace carom::tree
