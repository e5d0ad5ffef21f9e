#include "host/table/compile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "host/table/hull.hpp"

namespace carom::table {
namespace {

using billiard::Axis;
using billiard::Column;
using WidePoint = Vec2<Wide>;

template <class Shape, class... Lines, class... Curves>
constexpr std::size_t kind_of(billiard::ShapeList<Lines...> /*lines*/,
                              billiard::ShapeList<Curves...> /*curves*/) {
  constexpr std::array kMatches{std::is_same_v<Shape, Lines>..., std::is_same_v<Shape, Curves>...};
  return static_cast<std::size_t>(std::ranges::find(kMatches, true) - kMatches.begin());
}

WidePoint wide(const Point& point) { return convert<Wide>(point); }

WidePoint middle_of_chord(const Curve& curve) {
  return (wide(curve.from) + wide(curve.to)) / Wide{2};
}

/// The normal at the middle of a curve, which is that of its chord.
WidePoint axis_of(const Curve& curve) {
  if (curve.is_circle()) return wide(-curve.normal_at(0));
  return left_of(normalized(wide(curve.to) - wide(curve.from)));
}

Wide level_of(const Curve& line) { return dot(axis_of(line), middle_of_chord(line)); }

template <class Scalar>
class Compiler {
 public:
  Compiler(const Geometry& geometry, Search search)
      : faces_(geometry.faces), skin_(geometry.skin), slack_(geometry.skin / 8) {
    std::vector<std::size_t> on_hull;
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      const Curve& curve = faces_[i].curve;
      carriers_.push_back(curve);
      const Standing standing =
          search == Search::kBruteForce ? Standing::kInner : standing_of(faces_[i], faces_, slack_);
      if (!curve.is_straight()) {
        add_curved(i, standing);
      } else if (standing == Standing::kOnHull) {
        on_hull.push_back(i);
      } else {
        add(billiard::Segment<Scalar>{round(axis_of(curve)), round(middle_of_chord(curve)),
                                      round(length(wide(curve.to) - wide(curve.from)) / 2)},
            {i});
      }
    }
    lines_ = merge_lines(faces_, on_hull, slack_);
    add_hull_lines();
  }

  Compiled<Scalar> finish() const {
    Compiled<Scalar> table;
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      const Kind& shapes = kinds_[kind];
      table.layout.shapes[kind] = shapes.count;
      table.words.insert(table.words.end(), shapes.words.begin(), shapes.words.end());
      table.face_order.insert(table.face_order.end(), shapes.faces.begin(), shapes.faces.end());
    }
    table.layout.shape_words = static_cast<int>(table.words.size());
    append_seams(table);
    append_edges(table);
    append_columns(table);
    return table;
  }

 private:
  struct Kind {
    int count = 0;
    std::vector<Scalar> words;
    std::vector<std::size_t> faces;
  };

  static Scalar round(Wide x) { return static_cast<Scalar>(x); }
  static Vec2<Scalar> round(const WidePoint& p) { return convert<Scalar>(p); }

  template <class Record>
  static void append(std::vector<Scalar>& words, const Record& record) {
    const auto numbers =
        std::bit_cast<std::array<Scalar, billiard::kWordsIn<Record, Scalar>>>(record);
    words.insert(words.end(), numbers.begin(), numbers.end());
  }

  template <class Shape>
  void add(const Shape& shape, std::initializer_list<std::size_t> faces) {
    Kind& kind =
        std::get<kind_of<Shape>(billiard::LineShapes<Scalar>{}, billiard::CurveShapes<Scalar>{})>(
            kinds_);
    ++kind.count;
    append(kind.words, shape);
    kind.faces.insert(kind.faces.end(), faces);
  }

  void add_curved(std::size_t face, Standing standing) {
    const Curve& curve = faces_[face].curve;
    const Wide radius = curve.radius;
    const billiard::Disk<Scalar> disk{round(wide(curve.center)), round(radius * radius),
                                      round(skin_ * radius)};
    const billiard::Rim<Scalar> rim{disk.center, disk.radius_squared, disk.skin_radius};
    const bool focusing = curve.sweep > 0;
    const WidePoint outwards = focusing ? -axis_of(curve) : axis_of(curve);
    const Vec2<Scalar> axis = round(outwards);
    const Scalar level = round(dot(outwards, middle_of_chord(curve) - wide(curve.center)));

    if (!focusing && curve.is_circle()) {
      add(disk, {face});
    } else if (!focusing) {
      add(billiard::DispersingArc<Scalar>{disk, axis, level}, {face});
    } else if (curve.is_circle() || standing == Standing::kAround) {
      add(rim, {face});
    } else if (standing == Standing::kOnHull) {
      add(billiard::HullArc<Scalar>{rim, axis, level}, {face});
    } else {
      add(billiard::FocusingArc<Scalar>{rim, axis, level}, {face});
    }
  }

  void add_hull_lines() {
    std::vector<Point> normals;
    for (const HullLine& line : lines_) {
      normals.push_back(line.longest.normal_at(0));
      // Faces that share a line must reflect alike, as only some runs tell them apart.
      for (const std::size_t face : line.faces) carriers_[face] = line.longest;
    }
    std::vector<bool> paired(lines_.size());
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (paired[i]) continue;
      std::size_t j = i + 1;
      while (j < lines_.size() &&
             (paired[j] ||
              abs(normals[i].x + normals[j].x) + abs(normals[i].y + normals[j].y) > slack_))
        ++j;
      if (j == lines_.size()) {
        const Curve& line = lines_[i].longest;
        add(billiard::Wall<Scalar>{round(axis_of(line)), round(-level_of(line))},
            {lines_[i].faces.front()});
        continue;
      }
      paired[j] = true;
      const bool is_low = normals[i].x + normals[i].y > 0;
      add_slab(lines_[is_low ? i : j], lines_[is_low ? j : i]);
    }
  }

  void add_slab(const HullLine& low, const HullLine& high) {
    const WidePoint across = axis_of(low.longest);
    const auto add_along = [&]<Axis kAxis>() {
      add(billiard::Slab<Scalar, kAxis>{round(across), round(level_of(low.longest)),
                                        round(dot(across, middle_of_chord(high.longest)))},
          {low.faces.front(), high.faces.front()});
    };
    if (across.y == 0) {
      add_along.template operator()<Axis::kX>();
    } else if (across.x == 0) {
      add_along.template operator()<Axis::kY>();
    } else {
      add_along.template operator()<Axis::kOblique>();
    }
  }

  void append_seams(Compiled<Scalar>& table) const {
    std::vector<std::size_t>& order = table.face_order;
    for (const HullLine& line : lines_) {
      if (line.faces.size() == 1) continue;
      const WidePoint along = -left_of(axis_of(line.longest));
      auto before = std::ranges::find(order, line.faces.front()) - order.begin();
      for (std::size_t k = 1; k < line.faces.size(); ++k) {
        const Point between =
            (faces_[line.faces[k - 1]].curve.to + faces_[line.faces[k]].curve.from) / 2.0L;
        const auto after = std::ssize(order);
        order.push_back(line.faces[k]);
        append(table.words,
               billiard::Seam<Scalar>{round(along), round(dot(along, wide(between))),
                                      static_cast<Scalar>(before), static_cast<Scalar>(after)});
        before = after;
        ++table.layout.seams;
      }
    }
  }

  void append_edges(Compiled<Scalar>& table) const {
    std::vector<billiard::Edge<Exact>> edges;
    for (const Face& face : faces_) face.curve.append_edges(edges);
    for (const billiard::Edge<Exact>& edge : edges) {
      append(table.words, billiard::Edge<Scalar>{round(wide(edge.low)), round(wide(edge.high)),
                                                 round(wide(edge.point)), round(wide(edge.normal)),
                                                 round(edge.half_curvature)});
    }
    table.layout.edges = static_cast<int>(edges.size());
  }

  void append_columns(Compiled<Scalar>& table) const {
    table.layout.faces = static_cast<int>(faces_.size());
    table.words.resize(
        static_cast<std::size_t>(table.layout.column_at(Column{billiard::kColumns})));
    for (std::size_t row = 0; row < faces_.size(); ++row) {
      const auto set = [&](Column column, Wide value) {
        table.words[static_cast<std::size_t>(table.layout.column_at(column)) + row] = round(value);
      };
      const std::size_t face = table.face_order[row];
      set_contact(faces_[face], carriers_[face], set);
      set_coordinates(faces_[face], carriers_[face], set);
    }
  }

  void set_contact(const Face& face, const Curve& carrier, const auto& set) const {
    const Wide radius = carrier.is_straight() ? 1 : carrier.radius;
    const Wide curvature = carrier.is_straight() ? 0 : (carrier.sweep > 0 ? -1 : 1) / radius;
    const WidePoint base =
        carrier.is_straight() ? axis_of(carrier) : -curvature * wide(carrier.center);
    set(Column::kCurvature, curvature);
    set(Column::kBaseX, base.x);
    set(Column::kBaseY, base.y);
    // A normal is uncertain by τ/R. On a focusing arc, a chord must also be deep enough to clear
    // the skin, or grazing particles creep outwards.
    set(Column::kLeastRebound, curvature < 0 ? sqrt(skin_ / radius) : skin_ / radius);
    set(Column::kIsDoor, face.is_door ? 1 : 0);
  }

  static void set_coordinates(const Face& face, const Curve& carrier, const auto& set) {
    const Curve& curve = face.curve;
    const WidePoint axis = axis_of(carrier);
    const Wide first = curve.is_straight() ? cross(wide(curve.from), axis) : Wide{-curve.sweep / 2};
    const Wide last = curve.is_straight() ? cross(wide(curve.to), axis) : Wide{curve.sweep / 2};
    const Wide slope = face.arc_direction / (curve.is_straight() ? 1 : curve.turning());
    set(Column::kAxisX, axis.x);
    set(Column::kAxisY, axis.y);
    set(Column::kArcOffset, face.arc_at_from - slope * first);
    set(Column::kArcSlope, slope);
    set(Column::kArcBegin, face.arc_begin);
    set(Column::kArcEnd, face.arc_end);
    set(Column::kCoordinateLow, min(first, last));
    set(Column::kCoordinateHigh, max(first, last));
    set(Column::kLineLevel, level_of(carrier));
  }

  const std::vector<Face>& faces_;
  Exact skin_, slack_;
  std::vector<Curve> carriers_;  ///< The curve whose line or circle each face runs on.
  std::vector<HullLine> lines_;
  std::array<Kind, billiard::kShapeKinds> kinds_;
};

}  // namespace

template <class Scalar>
Compiled<Scalar> compile(const Geometry& geometry, Search search) {
  return Compiler<Scalar>(geometry, search).finish();
}

template Compiled<float> compile(const Geometry&, Search);
template Compiled<double> compile(const Geometry&, Search);
template Compiled<Wide> compile(const Geometry&, Search);

}  // namespace carom::table
