#pragma once

#include "carom/billiard/layout.hpp"

namespace carom::billiard {

/// A view of a compiled table.
template <class Scalar>
class Table {
 public:
  CAROM_FN Table(const Layout& layout, const Inputs<Scalar>& inputs)
      : layout_(layout), inputs_(inputs) {}

  CAROM_FN const Layout& layout() const { return layout_; }
  CAROM_FN Oracle<Scalar> oracle() const { return inputs_.oracle; }

  template <class Real>
  CAROM_FN Real get(Column column, const IndexOf<Real>& face) const {
    return lookup(inputs_.table + layout_.column_at(column), layout_.faces, face);
  }

  template <class Record>
  CAROM_FN const Record* records(const Section& section) const {
    return reinterpret_cast<const Record*>(inputs_.table + section.at);
  }

  /// For reads that are the same in all lanes.
  template <class Record>
  CAROM_FN const Record* hot_records(const Section& section) const {
    return reinterpret_cast<const Record*>(inputs_.hot + section.at);
  }

  template <class Shape>
  CAROM_FN const ShapeSection& section_of() const {
    return layout_.shapes[kKindOf<Shape, Scalar>];
  }

  CAROM_FN const Lattice<Scalar>& lattice() const {
    return *hot_records<Lattice<Scalar>>(layout_.lattice);
  }

  CAROM_FN const Patch<Scalar>& patch(int index) const {
    return records<Patch<Scalar>>(layout_.patches)[index];
  }

  CAROM_FN Grid<Scalar> grid(const GridSection& section) const {
    if (section.columns == 0) return {};
    return {*records<GridFrame<Scalar>>({section.frame_at}), section.columns, section.rows,
            inputs_.lists + section.lists_at};
  }

  /// Of faces that share a line or a circle, a search names the first. This tells them apart.
  template <class Real>
  CAROM_FN IndexOf<Real> face_at(const Vec2<Real>& point, IndexOf<Real> face) const {
    using Index = IndexOf<Real>;
    for (int i = 0; i < layout_.seams.count; ++i) {
      const Seam<Scalar>& seam = records<Seam<Scalar>>(layout_.seams)[i];
      const auto beyond =
          face == Index(row_at(seam.face_before)) && dot(seam.along, point) > Real(seam.place);
      face = select(beyond, Index(row_at(seam.face_after)), face);
    }
    return face;
  }

  /// The number of the door at a point of a face, or 0.
  template <class Real>
  CAROM_FN Real door_at(const Vec2<Real>& point, const IndexOf<Real>& face) const {
    Real door = get<Real>(Column::kDoor, face);
    for (int i = 0; i < layout_.cutouts.count; ++i) {
      const Cutout<Scalar>& cutout = records<Cutout<Scalar>>(layout_.cutouts)[i];
      const Vec2<Real> spoke = point - convert<Real>(cutout.center);
      const auto within =
          cross(cutout.first, spoke) >= Real(0) && cross(cutout.last, spoke) < Real(0);
      door = select(within && face == IndexOf<Real>(row_at(cutout.face)), Real(cutout.door), door);
    }
    return door;
  }

  CAROM_FN Loops<Scalar> loops() const {
    return {records<Edge<Scalar>>(layout_.edges), records<Polycurve<Scalar>>(layout_.edge_curves),
            layout_.edges.count, layout_.edge_curves.count != 0, grid(layout_.edge_grid)};
  }

  template <class Real>
  CAROM_FN MaskOf<Real> contains(const Vec2<Real>& point) const;

  /// Whether a particle here has not leaked: it is inside, or within 64 ulps of a wall.
  template <class Real>
  CAROM_FN MaskOf<Real> holds(const Vec2<Real>& point) const;

 private:
  Layout layout_;
  Inputs<Scalar> inputs_;
};

namespace detail {

template <class Scalar, class Real>
CAROM_APART MaskOf<Real> is_enclosed(const Table<Scalar>& table, Vec2<Real> point) {
  return table.loops().enclose(point);
}

template <class Scalar, class Real>
CAROM_APART MaskOf<Real> is_at_a_wall(const Table<Scalar>& table, Vec2<Real> point) {
  return table.loops().come_near(point, skin<Scalar>(4));
}

}  // namespace detail

template <class Scalar>
template <class Real>
CAROM_FN MaskOf<Real> Table<Scalar>::contains(const Vec2<Real>& point) const {
  const bool is_unbounded = layout_.is_periodic() || layout_.is_open();
  return detail::is_enclosed(*this, point) != MaskOf<Real>(is_unbounded);
}

template <class Scalar>
template <class Real>
CAROM_FN MaskOf<Real> Table<Scalar>::holds(const Vec2<Real>& point) const {
  const auto at_a_wall = detail::is_at_a_wall(*this, point);
  return all(at_a_wall) ? at_a_wall : at_a_wall || contains(point);
}

}  // namespace carom::billiard
