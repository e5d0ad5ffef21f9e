#pragma once

#include "carom/billiard/boundary.hpp"
#include "carom/billiard/leg.hpp"
#include "carom/math/ladder.hpp"

namespace carom::billiard {

// NOLINTNEXTLINE(performance-enum-size): a Structure may have no padding.
enum class StartKind : u32 { kUniform, kBoundary, kGrid, kDoor, kListed, kSingle, kPoint };

CAROM_FN constexpr bool is_on_the_boundary(StartKind starts) {
  return starts == StartKind::kBoundary || starts == StartKind::kGrid || starts == StartKind::kDoor;
}

CAROM_FN constexpr bool is_given(StartKind starts) {
  return starts == StartKind::kListed || starts == StartKind::kSingle ||
         starts == StartKind::kPoint;
}

/// A start that the user gave, in table units and known to lie in the table.
struct GivenStart {
  Ray<double> ray;
  double speed;
  Vec2<double> cell;
};

struct DoorFace {
  double arc_offset, arc_slope;  ///< The arc length, as a function of the place from 0 to 1.
  double door;
};

struct StartSettings {
  u64 seed = 0;
  Vec2<double> corner, sides[2];  ///< The table's bounding box, or its cell.
  double perimeter = 0;
  Vec2<double> grid;  ///< Its columns and rows.
  /// The faces that members are injected from: where each ends, if they are laid end to end from
  /// 0 to 1, and then a DoorFace for each.
  Ladder door_ends;
  u32 door_faces = 0;
};

/// Turns a member's index into its start, which depends on nothing else but the seed.
template <class Real>
struct Starter {
  using Scalar = ScalarOf<Real>;
  using Double = DoubleOf<Real>;

  const Table<Scalar>& table;
  const StartSettings& settings;
  const Double& member;

  CAROM_FN Ray<Real> uniform() const {
    Vec2<Real> point;
    MaskOf<Real> placed(false);
    for (u64 attempt = 0; !all(placed); ++attempt) {
      const Vec2<Real> unit = draw(Purpose::kPosition, attempt);
      const Vec2<Real> drawn =
          fma(unit.x, convert<Real>(settings.sides[0]),
              fma(unit.y, convert<Real>(settings.sides[1]), convert<Real>(settings.corner)));
      point = select(placed, point, drawn);
      placed = table.contains(point);
      if (kMayHave.scatters && table.layout().is_cavity) placed = placed && is_indoors(point);
    }
    return {point, any_direction()};
  }

  CAROM_FN Vec2<Real> any_direction() const {
    return direction_at(convert<Real>(2 * kPi) * draw(Purpose::kDirection, 0).x);
  }

  CAROM_FN Ray<Real> boundary() const {
    return on_a_wall([&](const Real& share, const MaskOf<Real>& /*wanted*/)
                         CAROM_LAMBDA { return along_perimeter(share); });
  }

  /// The boundary's measure, on its doors alone.
  CAROM_FN Ray<Real> door(const double* numbers, Double& entrance) const {
    const auto* faces = reinterpret_cast<const DoorFace*>(numbers + settings.door_faces);
    return on_a_wall([&](const Real& share, const MaskOf<Real>& wanted) CAROM_LAMBDA {
      Real arc_length(0);
      for_each_lane(wanted, [&](int i) CAROM_LAMBDA {
        const double place = lane(share, i);
        const DoorFace& face = faces[settings.door_ends.rungs_below(numbers, place)];
        set_lane(arc_length, i, static_cast<Scalar>(fma(face.arc_slope, place, face.arc_offset)));
        set_lane(entrance, i, face.door);
      });
      return arc_length;
    });
  }

  /// Row by row, with arc length changing fastest.
  CAROM_FN Ray<Real> grid() const {
    const Double row = floor(member / settings.grid.x);
    const Double column = member - row * settings.grid.x;
    const Vec2<Double> unit{(column + 0.5) / settings.grid.x, (row + 0.5) / settings.grid.y};
    return leaving(along_perimeter(convert<Real>(unit.x)), convert<Real>(unit.y)).ray;
  }

  /// Member 0 starts as given. The others are moved and turned by up to about √ε: enough for
  /// millions of distinct starts, and too little to see.
  CAROM_FN Ray<Real> next_to(const Ray<Real>& ray) const {
    const Real spread = convert<Real>(sqrt(kSkin<Scalar>) / 2);
    const Vec2<Real> middle{Real(0.5), Real(0.5)};
    const Vec2<Real> moved = fma(spread, draw(Purpose::kPosition, 0) - middle, ray.origin);
    const Real turn = spread * (draw(Purpose::kDirection, 0) - middle).x;
    const Ray<Real> neighbour{select(table.contains(moved), moved, ray.origin),
                              rotate(ray.direction, direction_at(turn))};
    return select_ray(convert_mask<Real>(member == 0.0), ray, neighbour);
  }

  CAROM_FN MaskOf<Real> is_indoors(const Vec2<Real>& point) const {
    const Leg<Real> leg = look_ahead(table, Ray<Real>{point, {Real(1), Real(0)}});
    return leg.meets_wall && table.template get<Real>(Column::kIsOutdoors, leg.hit.face) == Real(0);
  }

  CAROM_FN Vec2<Real> draw(Purpose purpose, u64 attempt) const {
    return uniform_pair<Real>(settings.seed, member, purpose, Double(static_cast<double>(attempt)));
  }

  template <class ArcLengthAt>
  CAROM_FN Ray<Real> on_a_wall(ArcLengthAt arc_length_at) const {
    Departure<Real> start{{}, MaskOf<Real>(false)};
    for (u64 attempt = 0; !all(start.exists); ++attempt) {
      const Vec2<Real> unit = draw(Purpose::kPosition, attempt);
      const Departure<Real> next = leaving(arc_length_at(unit.x, !start.exists), unit.y);
      start = {select_ray(start.exists, start.ray, next.ray), start.exists || next.exists};
    }
    return start.ray;
  }

  CAROM_FN Real along_perimeter(const Real& share) const {
    return share * convert<Real>(settings.perimeter);
  }

  CAROM_FN Departure<Real> leaving(const Real& arc_length, const Real& share_of_sines) const {
    return depart(table, arc_length, fma(Real(2), share_of_sines, Real(-1)));
  }
};

}  // namespace carom::billiard
