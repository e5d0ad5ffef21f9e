#pragma once

#include "carom/billiard/boundary.hpp"
#include "carom/billiard/leg.hpp"

namespace carom::billiard {

enum class StartKind : unsigned char { kUniform, kBoundary, kGrid, kListed, kSingle };

/// A start that the user gave, in table units and known to lie in the table.
struct GivenStart {
  Ray<double> ray;
  double speed;
  Vec2<double> cell;
};

struct StartSettings {
  u64 seed = 0;
  Vec2<double> corner, sides[2];  ///< The table's bounding box, or its cell.
  double perimeter = 0;
  Vec2<double> grid;  ///< Its columns and rows.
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
      if (table.layout().is_cavity) placed = placed && is_indoors(point);
    }
    const Real turns = draw(Purpose::kDirection, 0).x;
    return {point, direction_at(convert<Real>(2 * kPi) * turns)};
  }

  CAROM_FN Ray<Real> boundary() const {
    Departure<Real> start{{}, MaskOf<Real>(false)};
    for (u64 attempt = 0; !all(start.exists); ++attempt) {
      const Departure<Real> next = from_unit_square(draw(Purpose::kPosition, attempt));
      start = {select_ray(start.exists, start.ray, next.ray), start.exists || next.exists};
    }
    return start.ray;
  }

  /// Row by row, with arc length changing fastest.
  CAROM_FN Ray<Real> grid() const {
    const Double row = floor(member / settings.grid.x);
    const Double column = member - row * settings.grid.x;
    const Vec2<Double> unit{(column + 0.5) / settings.grid.x, (row + 0.5) / settings.grid.y};
    return from_unit_square(convert<Real>(unit)).ray;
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

  CAROM_FN Departure<Real> from_unit_square(const Vec2<Real>& unit) const {
    return depart(table, unit.x * convert<Real>(settings.perimeter),
                  fma(Real(2), unit.y, Real(-1)));
  }
};

}  // namespace carom::billiard
