#pragma once

#include "carom/ensemble/arena.hpp"
#include "carom/spheres/queue.hpp"
#include "carom/spheres/state.hpp"

namespace carom::spheres {

/// One world's inputs and memory, as its team sees them.
template <class RealType, int kDimensions, class TeamType>
struct World {
  static constexpr int kDim = kDimensions;
  static constexpr bool kMayHaveFaces = kDim == 2 && kMayHave.faces;
  using Real = RealType;
  using Scalar = ScalarOf<Real>;
  using Vector = Vec<Real, kDim>;
  using Point = Vec<Scalar, kDim>;
  using Team = TeamType;
  using Next = Event<Scalar>;
  static constexpr int kTrackFields = sizeof(Track<Scalar, kDim>) / sizeof(Scalar);

  CAROM_FN World(const Structure& its_structure, const Settings& its_settings,
                 const double* its_numbers, void* memory)
      : structure(its_structure), settings(its_settings), numbers(its_numbers), arena(memory) {}

  CAROM_FN double clock() const { return status->epoch + static_cast<double>(status->burst.now); }
  CAROM_FN bool is_periodic() const { return structure.boundary == Boundary::kPeriodic; }
  CAROM_FN int cell_count() const {
    return structure.cells[0] * structure.cells[1] * structure.cells[2];
  }
  /// Whether every ball is every other's neighbour, so that no lists are kept.
  CAROM_FN bool has_no_cells() const { return cell_count() == 1 && !is_periodic(); }
  CAROM_FN int words() const { return (structure.balls + 31) / 32; }
  CAROM_FN Scalar side(int axis) const { return value_of(status->laws.box[axis]); }

  /// The `index`-th of some records of the inputs.
  template <template <class> class Record, class T = Real>
  CAROM_FN Record<T> input(u32 first, int index) const {
    constexpr int kFields = sizeof(Record<double>) / sizeof(double);
    const double* from = numbers + first + static_cast<u64>(index) * kFields;
    struct {
      T field[kFields];
    } record;
    CAROM_GPU_UNROLL
    for (int i = 0; i < kFields; ++i) {
      record.field[i] = convert<T>(from[i]);
      if constexpr (!Plain<T>) {
        const u32 slopes = min<u32>(settings.objective.parameters - status->first_slope, kSlopes);
        for (u32 k = 0; k < slopes; ++k) {
          record.field[i].slope[k] =
              convert<Scalar>(from[u64{1 + status->first_slope + k} * settings.inputs + i]);
        }
      }
    }
    return __builtin_bit_cast(Record<T>, record);
  }

  /// Of all a point's images in a periodic box, the nearest to a target.
  template <class T>
  CAROM_FN Vec<T, kDim> image_of(const Vec<T, kDim>& point, const Point& target = {}) const {
    if (!is_periodic()) return point;
    return Vec<T, kDim>::of([&](int k) CAROM_LAMBDA {
      const T boxes(floor(fma(value_of(point[k]) - target[k], status->per_side[k], Scalar(0.5))));
      if constexpr (Plain<T>) {
        return fma(-boxes, side(k), point[k]);
      } else {
        return fma(-boxes, status->laws.box[k], point[k]);
      }
    });
  }

  Structure structure;
  const Settings& settings;
  const double* numbers;
  Team team{};
  typename Team::Alone solo{};  ///< For work within `alone` or `each`.

  Arena arena;
  Status<Real, kDim>* status = arena.take<Status<Real, kDim>>(1);
  Track<Scalar, kDim>* tracks = arena.take<Track<Scalar, kDim>>(structure.balls + kMostLanes);
  /// Where there are no cells: the same in packs, which then need not be gathered.
  Scalar* packed_tracks =
      arena.take<Scalar>(has_no_cells() ? (structure.balls + 2 * kMostLanes) * kTrackFields : 0);
  Period<Scalar, kDim>* periods = arena.take<Period<Scalar, kDim>>(kAround<kDim>);
  Ball<Real, kDim>* balls = arena.take<Ball<Real, kDim>>(structure.balls);
  Plan<Scalar, kDim>* plans = arena.take<Plan<Scalar, kDim>>(structure.balls);
  Queue<Scalar> queue{
      arena.take<typename Queue<Scalar>::Entry>(2 * Queue<Scalar>::leaves_for(structure.balls)),
      Queue<Scalar>::leaves_for(structure.balls)};
  int* first_in_cell = arena.take<int>(cell_count());
  int* next_in_cell = arena.take<int>(structure.balls);
  int* stale = arena.take<int>(structure.balls);  ///< In a step, these are the balls awake.
  int* populations = arena.take<int>(structure.colours);
  u32* awake = arena.take<u32>(words());     ///< A bit for each ball,
  u32* searched = arena.take<u32>(words());  ///< and for those whose neighbours are awake.
  Change<Real, kDim>* changes =
      arena.take<Change<Real, kDim>>(structure.method == Method::kImpulse ? structure.balls : 0);
  BallState* snapshot = arena.take<BallState>(structure.is_sampled ? structure.balls : 0);
  int* neighbours =
      arena.take<int>(structure.balls * (is_periodic() ? kAround<kDim> : 1) + kMostLanes);
  double* variables = arena.take<double>(structure.variables);
};

/// Calls `use` with the World of a model, in host memory.
template <class Team, class Use>
CAROM_FN auto with_world(const Settings& settings, const double* numbers, void* memory, Use use) {
  const Structure& structure = settings.structure;
  const auto in_reals = [&]<class Real>(Real /*kind*/) CAROM_LAMBDA {
    if (structure.dimensions == 2)
      return use(World<Real, 2, Team>(structure, settings, numbers, memory));
    return use(World<Real, 3, Team>(structure, settings, numbers, memory));
  };
  if (structure.has_slopes)
    return structure.is_single ? in_reals(Dual<float>{}) : in_reals(Dual<double>{});
  return structure.is_single ? in_reals(float{}) : in_reals(double{});
}

CAROM_FN u64 bytes_of_world(const Settings& settings) {
  return with_world<Solo<OneLane>>(settings, nullptr, nullptr, [](const auto& world) CAROM_LAMBDA {
    return world.arena.used();
  });
}

}  // namespace carom::spheres
