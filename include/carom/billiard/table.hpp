#pragma once

#include "carom/billiard/layout.hpp"

namespace carom::billiard {

template <class Real>
struct Hit {
  Real time;
  IndexOf<Real> face;
};

/// The wall at a point of impact.
template <class Real>
struct Contact {
  Vec2<Real> normal;
  Real curvature;
  Real least_rebound;
};

/// A view of a compiled table.
template <class Scalar>
class Table {
 public:
  /// Longer than any flight within a table.
  static constexpr int kNever = 4;

  CAROM_FN Table(const Layout& layout, const Scalar* words, const Scalar* hot)
      : layout_(layout), words_(words), hot_(hot) {}

  CAROM_FN int faces() const { return layout_.faces; }

  CAROM_FN Scalar get(Column column, int face) const {
    return words_[layout_.column_at(column) + face];
  }

  template <class Real>
  CAROM_FN Real get(Column column, const IndexOf<Real>& face) const {
    return lookup(words_ + layout_.column_at(column), layout_.faces, face);
  }

  /// The first wall in the ray's way. Of faces that share a line, it names the first: `face_at`
  /// tells them apart.
  template <class Real>
  CAROM_FN Hit<Real> first_hit(const Ray<Real>& ray) const {
    Cursor cursor{hot_};
    FirstLine<Real> line{Real(kNever), Real(1), IndexOf<Real>(0)};
    search(LineShapes<Scalar>{}, cursor, ray, line);
    // A particle in a wall's skin hits it at once. Going back in time would throw it far along a
    // wall that it grazes.
    Hit<Real> hit{not_negative(line.gap / line.approach), line.face};
    search(CurveShapes<Scalar>{}, cursor, ray, hit);
    return hit;
  }

  template <class Real>
  CAROM_FN IndexOf<Real> face_at(const Vec2<Real>& point, IndexOf<Real> face) const {
    using Index = IndexOf<Real>;
    const auto* seams = reinterpret_cast<const Seam<Scalar>*>(words_ + layout_.seams_at());
    for (int i = 0; i < layout_.seams; ++i) {
      const Seam<Scalar>& seam = seams[i];
      const auto beyond = face == Index(static_cast<int>(seam.face_before)) &&
                          dot(seam.along, point) > Real(seam.place);
      face = select(beyond, Index(static_cast<int>(seam.face_after)), face);
    }
    return face;
  }

  template <class Real>
  CAROM_FN Contact<Real> contact(const Vec2<Real>& point, const IndexOf<Real>& face) const {
    const Real curvature = get<Real>(Column::kCurvature, face);
    const Vec2<Real> base{get<Real>(Column::kBaseX, face), get<Real>(Column::kBaseY, face)};
    return {fma(curvature, point, base), curvature, get<Real>(Column::kLeastRebound, face)};
  }

  template <class Real>
  CAROM_FN MaskOf<Real> contains(const Vec2<Real>& point) const {
    return enclosed(edges(), layout_.edges, point);
  }

  /// Whether a particle here has not leaked: it is inside, or within 64 ulps of a wall.
  template <class Real>
  CAROM_FN MaskOf<Real> holds(const Vec2<Real>& point) const {
    return contains(point) || near(edges(), layout_.edges, point, skin<Scalar>(4));
  }

 private:
  struct Cursor {
    const Scalar* word;
    int kind = 0;
    int face = 0;
  };

  template <class Real>
  struct FirstLine {
    Real gap, approach;
    IndexOf<Real> face;
  };

  CAROM_FN const Edge<Scalar>* edges() const {
    return reinterpret_cast<const Edge<Scalar>*>(words_ + layout_.edges_at());
  }

  template <class... Shapes, class Real, class First>
  CAROM_FN void search(ShapeList<Shapes...> /*kinds*/, Cursor& cursor, const Ray<Real>& ray,
                       First& first) const {
    (search_kind<Shapes>(cursor, ray, first), ...);
  }

  template <class Shape, class Real, class First>
  CAROM_FN void search_kind(Cursor& cursor, const Ray<Real>& ray, First& first) const {
    const int count = layout_.shapes[cursor.kind++];
    for (int i = 0; i < count; ++i) {
      const auto& shape = *reinterpret_cast<const Shape*>(cursor.word);
      cursor.word += kWordsIn<Shape, Scalar>;
      IndexOf<Real> face(cursor.face++);
      if constexpr (requires { shape.heads_high(ray); }) {
        face = select(shape.heads_high(ray), IndexOf<Real>(cursor.face++), face);
      }
      keep_earlier(first, shape.hit(ray), face);
    }
  }

  template <class Real>
  static CAROM_FN void keep_earlier(FirstLine<Real>& first, const LineHit<Real>& hit,
                                    const IndexOf<Real>& face) {
    const auto sooner = hit.gap * first.approach < first.gap * hit.approach;
    const auto wins = hit.happens && sooner;
    first.gap = select(wins, hit.gap, first.gap);
    first.approach = select(wins, hit.approach, first.approach);
    first.face = select(wins, face, first.face);
  }

  template <class Real>
  static CAROM_FN void keep_earlier(Hit<Real>& first, const CurveHit<Real>& hit,
                                    const IndexOf<Real>& face) {
    const auto wins = hit.happens && hit.time < first.time;
    first.time = select(wins, hit.time, first.time);
    first.face = select(wins, face, first.face);
  }

  Layout layout_;
  const Scalar* words_;
  const Scalar* hot_;
};

}  // namespace carom::billiard
