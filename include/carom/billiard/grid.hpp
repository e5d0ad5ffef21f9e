#pragma once

#include "carom/billiard/bent_ray.hpp"

namespace carom::billiard {

template <class Scalar>
struct GridFrame {
  Vec2<Scalar> low;
  Scalar side, per_unit;
};

/// Square cells, each with a list of what lies in or next to it. Points beyond them count to the
/// nearest.
template <class Scalar>
struct Grid {
  GridFrame<Scalar> frame;
  int columns, rows;
  /// Where each cell's list begins in this same array, row by row, and where the last ends.
  const u32* lists;

  CAROM_FN int column_of(Scalar x) const { return row_at(count_to(x - frame.low.x, columns)); }
  CAROM_FN int row_of(Scalar y) const { return row_at(count_to(y - frame.low.y, rows)); }

  template <class Visit>
  CAROM_FN void visit_cell(int cell, Visit&& visit) const {
    const u32* end = lists + lists[cell + 1];
    CAROM_ROLLED
    for (const u32* entry = lists + lists[cell]; entry != end; ++entry) visit(*entry);
  }

  /// Calls `visit(lane, cell)` along each ray that is `walking`, up to `limit()`, which the visits
  /// may lower. Lanes take turns cell by cell.
  template <class Real, class Visit, class Limit>
  CAROM_FN void walk(const Ray<Real>& ray, MaskOf<Real> walking, Visit visit, Limit limit) const {
    Course<Real> x(frame, ray.origin.x - frame.low.x, ray.direction.x, columns);
    Course<Real> y(frame, ray.origin.y - frame.low.y, ray.direction.y, rows);
    const Vec2<Real> entry = ray.at(max(max(x.entry, y.entry), Real(0)));
    x.cell = count_to(entry.x - frame.low.x, columns);
    y.cell = count_to(entry.y - frame.low.y, rows);
    CAROM_ROLLED
    while (any(walking)) {
      const IndexOf<Real> cell = row_at(fma(y.cell, Real(columns), x.cell));
      for_each_lane(walking, [&](int i) CAROM_LAMBDA { visit(i, lane(cell, i)); });
      const Real reach = limit();
      const auto sideways = x.exit() < y.exit();
      walking = walking && min(x.exit(), y.exit()) < reach;
      x.cell = x.cell + zero_unless(sideways, x.sign);
      y.cell = y.cell + zero_unless(!sideways, y.sign);
      walking = walking && min(x.cell, y.cell) >= Real(0) && x.cell < Real(columns) &&
                y.cell < Real(rows);
    }
  }

  /// Covers the path with boxes, none longer than a cell.
  template <class Real, class Visit, class Limit>
  CAROM_FN void walk(const BentRay<Real>& ray, MaskOf<Real> walking, Visit visit,
                     Limit limit) const {
    const Real stride = min(Real(frame.side), limit());
    const Real bulge = abs(ray.bend) * stride * stride / Real(8);
    Block<Real> done{{Real(0), Real(0)}, {Real(-1), Real(-1)}};
    Vec2<Real> from = ray.origin - convert<Real>(frame.low);
    CAROM_ROLLED
    for (Real walked = stride; any(walking); walked = walked + stride) {
      const Vec2<Real> to = ray.at(walked) - convert<Real>(frame.low);
      const Block<Real> block{
          {count_to(min(from.x, to.x) - bulge, columns), count_to(min(from.y, to.y) - bulge, rows)},
          {count_to(max(from.x, to.x) + bulge, columns),
           count_to(max(from.y, to.y) + bulge, rows)}};
      for_each_lane(walking, [&](int i) CAROM_LAMBDA {
        const Block<int> now = block.of_lane(i);
        const Block<int> before = done.of_lane(i);
        CAROM_ROLLED
        for (int row = now.low.y; row <= now.high.y; ++row) {
          CAROM_ROLLED
          for (int column = now.low.x; column <= now.high.x; ++column) {
            if (!before.holds(column, row)) visit(i, row * columns + column);
          }
        }
      });
      const Real reach = limit();
      walking = walking && walked < reach;
      done = block;
      from = to;
    }
  }

 private:
  /// A ray's progress along one axis.
  template <class Real>
  struct Course {
    Real time_per_cell;  ///< With the sign of the direction.
    Real sign;
    Real ahead;  ///< From the origin to the far side of cell 0, in cells.
    Real entry;  ///< When it enters the grid's range.
    Real cell{};

    CAROM_FN Course(const GridFrame<Scalar>& frame, const Real& offset, const Real& direction,
                    int cells)
        : time_per_cell(frame.side / times_sign(max(abs(direction), Real(1e-20F)), direction)),
          sign(times_sign(Real(1), direction)),
          ahead(fma(-offset, Real(frame.per_unit), max(sign, Real(0)))),
          entry(fma(-offset, Real(frame.per_unit), max(-sign, Real(0)) * Real(cells)) *
                time_per_cell) {}

    CAROM_FN Real exit() const { return (cell + ahead) * time_per_cell; }
  };

  template <class Real>
  struct Block {
    Vec2<Real> low, high;

    CAROM_FN Block<int> of_lane(int i) const {
      return {convert<int>(lane(low, i)), convert<int>(lane(high, i))};
    }
    CAROM_FN bool holds(int column, int row) const {
      return column >= low.x && column <= high.x && row >= low.y && row <= high.y;
    }
  };

  template <class Real>
  CAROM_FN Real count_to(const Real& offset, int cells) const {
    return floor(clamp(offset * frame.per_unit, Real(0), Real(cells - 1)));
  }
};

}  // namespace carom::billiard
