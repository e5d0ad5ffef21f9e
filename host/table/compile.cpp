#include "host/table/compile.hpp"

#include <algorithm>
#include <ranges>

#include "host/table/columns.hpp"
#include "host/table/edges.hpp"
#include "host/table/words.hpp"

namespace carom::table {
namespace {

/// From about so many faces on, one lane's walk through a grid beats all lanes' scan.
constexpr std::size_t kMostScanned = 128;
constexpr std::size_t kMostDoorways = 4;
/// A flight on a circle of this many table sizes, or more, leaves an open table for good.
constexpr Exact kWidestReturn = 4;

template <class Scalar>
class Compiler {
 public:
  Compiler(const scene::Description& scene, const Geometry& geometry, Search search)
      : scene_(scene),
        geometry_(geometry),
        search_(search),
        shapes_(scene, geometry,
                {.uses_hull =
                     search == Search::kFastest && geometry.surroundings == Surroundings::kSolid,
                 .uses_wholes = search != Search::kReference,
                 .joins_arcs = search == Search::kFastest}) {}

  Compiled<Scalar> finish() {
    layout_.bends = scene_.bends();
    layout_.is_cavity = geometry_.surroundings == Surroundings::kOpenAroundCavity;
    layout_.scatters = search_ != Search::kReference &&
                       std::ranges::any_of(scene_.surfaces, [](const scene::Surface& s) {
                         return s.law != billiard::Law::kMirror;
                       });
    append_surroundings();
    append_shapes();
    append_doorways();
    layout_.hot_words = static_cast<int>(words_.size());
    append_patches();
    append_seams();
    append_cutouts();
    if constexpr (!std::is_same_v<Scalar, Wide>) {
      append_edges();
      if (search_ == Search::kGrid || search_ == Search::kOneCell) append_shape_grid();
    }
    append_columns(scene_, geometry_, shapes_, table_);
    return std::move(table_);
  }

 private:
  using Real = Working<Scalar>;
  static constexpr int kPatchKind = billiard::kKindOf<billiard::PatchHull<Scalar>, Scalar>;

  void append_surroundings() {
    if (const auto& cell = geometry_.cell) {
      const auto slab = [&](const Point& side, const Point& inwards) {
        const Point across = normalized(inwards);
        return billiard::Slab<Scalar, billiard::Axis::kOblique>{
            convert<Scalar>(across), static_cast<Scalar>(dot(across, cell->corner + side / 2.0L)),
            static_cast<Scalar>(dot(across, side) / 2)};
      };
      layout_.lattice =
          append_section(words_, std::vector<billiard::Lattice<Scalar>>{
                                     {convert<Scalar>(cell->first), convert<Scalar>(cell->second),
                                      slab(cell->first, -left_of(cell->second)),
                                      slab(cell->second, left_of(cell->first))}});
    } else if (geometry_.is_open()) {
      const auto least_bend = static_cast<Scalar>(1 / (kWidestReturn * geometry_.frame.size));
      layout_.outdoors =
          append_section(words_, std::vector<billiard::Outdoors<Scalar>>{{least_bend}});
    }
  }

  void append_shapes() {
    for (int i = 0; i < billiard::kShapeKinds; ++i) {
      const auto& kind = shapes_.kinds.at(i);
      layout_.shapes[i] = {{static_cast<int>(words_.size()), kind.count},
                           static_cast<int>(order_.size())};
      words_.append_range(kind.words);
      order_.append_range(kind.faces);
    }
  }

  /// A disk for each door's faces, or one for all where they are many.
  void append_doorways() {
    std::map<std::size_t, Box> boxes;
    for (const Face& face : geometry_.faces) {
      if (face.door == 0) continue;
      const Box box = face.curve.bounds();
      Box& all =
          boxes.try_emplace(scene_.doors.size() > kMostDoorways ? 0 : face.door, box).first->second;
      all = all.with(box);
    }
    std::vector<billiard::Doorway<Scalar>> doorways;
    for (const auto& [door, box] : boxes) {
      // A grazing hit may lie as far as √τ beyond a face's end.
      const Exact radius = distance(box.low, box.high) / 2 + 4 * sqrt(geometry_.skin);
      doorways.push_back({convert<Scalar>(box.middle()), static_cast<Scalar>(radius * radius)});
    }
    layout_.doorways = append_section(words_, doorways);
  }

  /// A straight face of a whole shape becomes a patch too, so that its faces stay together.
  void append_patches() {
    for (const auto& [face, entry] : shapes_.hidden) order_.push_back(face);
    std::vector<billiard::Patch<Scalar>> patches;
    for (std::size_t row = layout_.shapes[kPatchKind].first_face; row < order_.size(); ++row) {
      const Curve& face = geometry_.faces[order_[row]].curve;
      const Curve curve = face.spline ? face : Curve::through({}, face.from, face.to);
      patches.push_back(curve.spline->as_patch<Scalar>());
    }
    layout_.patches = append_section(words_, patches);
    layout_.has_free_forms = !patches.empty();
  }

  void append_seams() {
    std::vector<billiard::Seam<Scalar>> seams;
    const auto row_of = [&](std::size_t face) {
      return static_cast<Scalar>(std::ranges::find(order_, face) - order_.begin());
    };
    // Gives the face a row of its own, beyond a line.
    const auto add = [&](Scalar before, std::size_t face, const Vec2<Real>& along,
                         const Point& between) {
      const auto after = static_cast<Scalar>(order_.size());
      order_.push_back(face);
      seams.push_back({convert<Scalar>(along),
                       static_cast<Scalar>(dot(along, convert<Real>(between))), before, after});
      return after;
    };
    const std::vector<Face>& faces = geometry_.faces;
    for (const HullLine& line : shapes_.lines) {
      const Vec2<Real> along = -left_of(axis_of<Real>(line.longest));
      Scalar row = row_of(line.faces.front());
      for (const auto [before, after] : std::views::pairwise(line.faces))
        row = add(row, after, along, (faces[before].curve.to + faces[after].curve.from) / 2.0L);
    }
    for (const CutArc& arc : shapes_.cut_arcs) {
      const auto add_cut = [&](Scalar before, const CutArc::Cut& cut) {
        return add(before, cut.face, convert<Real>(cut.tangent), arc.whole.center);
      };
      Scalar row = row_of(arc.first);
      const Scalar second_half = add_cut(row, arc.cuts[arc.middle]);
      for (std::size_t i = 0; i < arc.cuts.size(); ++i)
        row = i == arc.middle ? second_half : add_cut(row, arc.cuts[i]);
    }
    layout_.seams = append_section(words_, seams);
  }

  void append_cutouts() {
    const int first_face =
        layout_.shapes[billiard::kKindOf<billiard::Ellipse<Scalar>, Scalar>].first_face;
    std::vector<billiard::Cutout<Scalar>> cutouts;
    for (const auto& [index, entry] : shapes_.hidden) {
      const Face& face = geometry_.faces[index];
      const Whole& whole = geometry_.wholes.at(face.obstacle);
      if (face.door == 0 || !whole.has_cutouts) continue;
      const Point center = whole.center + face.offset;
      const Curve curve = whole.arc_direction > 0 ? face.curve : face.curve.reversed();
      const int row = first_face + static_cast<int>(entry / billiard::kEntryStride);
      cutouts.push_back({convert<Scalar>(center), convert<Scalar>(curve.from - center),
                         convert<Scalar>(curve.to - center), static_cast<Scalar>(row),
                         static_cast<Scalar>(face.door)});
    }
    layout_.cutouts = append_section(words_, cutouts);
  }

  billiard::GridSection append_grid(const CellLists<Scalar>& cells) {
    const billiard::Grid<Scalar> grid = cells.view();
    const billiard::GridSection section{static_cast<int>(words_.size()),
                                        static_cast<int>(table_.lists.size()), grid.columns,
                                        grid.rows};
    append(words_, grid.frame);
    table_.lists.append_range(cells.lists());
    return section;
  }

  void append_edges() {
    Edges<Scalar> edges;
    for (const Curve& curve : geometry_.border) edges.add(curve);
    edges.finish();
    layout_.edges = append_section(words_, edges.edges);
    layout_.edge_curves = append_section(words_, edges.curves);
    layout_.edge_grid = append_grid(edges.cells);
  }

  void append_shape_grid() {
    std::vector<std::pair<std::size_t, u32>> entries = shapes_.hidden;
    for (u32 kind = 0; kind < billiard::kShapeKinds; ++kind) {
      const std::vector<std::size_t>& faces = shapes_.kinds.at(kind).faces;
      for (u32 i = 0; i < faces.size(); ++i)
        entries.emplace_back(faces[i], billiard::kEntryStride * i + kind);
    }
    // A whole shape is entered for each of its faces, and should be listed once.
    std::ranges::stable_sort(entries, {}, &std::pair<std::size_t, u32>::second);
    std::vector<Box> boxes;
    boxes.reserve(entries.size());
    for (const auto& [face, entry] : entries) boxes.push_back(geometry_.faces[face].curve.bounds());

    const Box region = geometry_.bounds.widened(geometry_.bounds.size() / 1024);
    const Exact count = kCellsPerFace * static_cast<Exact>(entries.size());
    CellLists<Scalar> cells(region, search_ == Search::kOneCell ? 0.25L : count, boxes);
    const Exact reach = cells.view().frame.side * sqrt(0.5L) + cells.margin();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!boxes[i].is_near(region, 0)) continue;
      const Curve& curve = geometry_.faces[entries[i].first].curve;
      const auto [left, right, bottom, top] = cells.block_of(boxes[i]);
      for (int row = bottom; row <= top; ++row) {
        for (int column = left; column <= right; ++column) {
          const Point middle = cells.middle_of(column, row);
          if ((left == right || bottom == top) || distance(curve.nearest(middle), middle) <= reach)
            cells.add(column, row, entries[i].second);
        }
      }
    }
    cells.finish();
    layout_.shape_grid = append_grid(cells);
  }

  const scene::Description& scene_;
  const Geometry& geometry_;
  Search search_;
  Shapes<Scalar> shapes_;
  Compiled<Scalar> table_;
  billiard::Layout& layout_ = table_.layout;
  std::vector<Scalar>& words_ = table_.words;
  std::vector<std::size_t>& order_ = table_.face_order;
};

}  // namespace

template <class Scalar>
Compiled<Scalar> compile(const scene::Description& scene, const Geometry& geometry, Search search) {
  if (search == Search::kFastest && geometry.faces.size() > kMostScanned) search = Search::kGrid;
  return Compiler<Scalar>(scene, geometry, search).finish();
}

template Compiled<float> compile(const scene::Description&, const Geometry&, Search);
template Compiled<double> compile(const scene::Description&, const Geometry&, Search);
template Compiled<Wide> compile(const scene::Description&, const Geometry&, Search);

}  // namespace carom::table
