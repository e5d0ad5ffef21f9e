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

  CAROM_FN int column_of(Scalar x) const { return count_to(x - frame.low.x, columns); }
  CAROM_FN int row_of(Scalar y) const { return count_to(y - frame.low.y, rows); }

  template <class Visit>
  CAROM_FN void visit_cell(int column, int row, Visit& visit) const {
    const u32* range = lists + (row * columns + column);
    CAROM_ROLLED
    for (u32 i = range[0]; i < range[1]; ++i) visit(lists[i]);
  }

  /// Visits the cells along a ray, up to `limit`, which the visits may lower.
  template <class Visit>
  CAROM_FN void walk(const Ray<Scalar>& ray, const Scalar& limit, Visit visit) const {
    Course x(frame, ray.origin.x - frame.low.x, ray.direction.x, columns);
    Course y(frame, ray.origin.y - frame.low.y, ray.direction.y, rows);
    const Vec2<Scalar> entry = ray.at(max(max(x.entry, y.entry), Scalar(0)));
    x.begin(column_of(entry.x));
    y.begin(row_of(entry.y));
    CAROM_ROLLED
    do {
      visit_cell(x.cell, y.cell, visit);
      if (limit <= min(x.next, y.next)) return;
      const bool sideways = x.next < y.next;
      x.step_if(sideways);
      y.step_if(!sideways);
    } while (static_cast<u32>(x.cell) < static_cast<u32>(columns) &&
             static_cast<u32>(y.cell) < static_cast<u32>(rows));
  }

  /// Covers the path with boxes, none longer than a cell.
  template <class Visit>
  CAROM_FN void walk(const BentRay<Scalar>& ray, const Scalar& limit, Visit visit) const {
    const Scalar stride = min(frame.side, limit);
    const Scalar bulge = abs(ray.bend) * stride * stride / 8;
    Block done{0, -1, 0, -1};
    Vec2<Scalar> from = ray.origin;
    CAROM_ROLLED
    for (Scalar walked = 0; walked < limit; walked += stride) {
      const Vec2<Scalar> to = ray.at(walked + stride);
      const Block block{column_of(min(from.x, to.x) - bulge), column_of(max(from.x, to.x) + bulge),
                        row_of(min(from.y, to.y) - bulge), row_of(max(from.y, to.y) + bulge)};
      CAROM_ROLLED
      for (int row = block.bottom; row <= block.top; ++row) {
        CAROM_ROLLED
        for (int column = block.left; column <= block.right; ++column) {
          if (!done.holds(column, row)) visit_cell(column, row, visit);
        }
      }
      done = block;
      from = to;
    }
  }

 private:
  /// A ray's progress along one axis.
  struct Course {
    Scalar time_per_cell;  ///< With the sign of the direction.
    Scalar place;          ///< Of the origin, in cells.
    Scalar entry;          ///< When it enters the grid's range.
    Scalar next = 0;       ///< When it leaves the cell.
    int sign;
    int cell = 0;

    CAROM_FN Course(const GridFrame<Scalar>& frame, Scalar offset, Scalar direction, int cells)
        : time_per_cell(frame.side / (abs(direction) > Scalar(1e-20) ? direction : Scalar(1e-20))),
          place(offset * frame.per_unit),
          entry(min(-place * time_per_cell, (static_cast<Scalar>(cells) - place) * time_per_cell)),
          sign(time_per_cell > 0 ? 1 : -1) {}

    CAROM_FN void begin(int first) {
      cell = first;
      next = (static_cast<Scalar>(cell + (sign + 1) / 2) - place) * time_per_cell;
    }
    CAROM_FN void step_if(bool wanted) { begin(cell + (wanted ? sign : 0)); }
  };

  struct Block {
    int left, right, bottom, top;

    CAROM_FN bool holds(int column, int row) const {
      return column >= left && column <= right && row >= bottom && row <= top;
    }
  };

  CAROM_FN int count_to(Scalar offset, int cells) const {
    return row_at(clamp(offset * frame.per_unit, Scalar(0), static_cast<Scalar>(cells - 1)));
  }
};

}  // namespace carom::billiard
