#include "host/table/columns.hpp"

#include <algorithm>

#include "carom/billiard/surface.hpp"
#include "host/table/words.hpp"

namespace carom::table {
namespace {

using billiard::Column;
using billiard::Law;

template <class Scalar>
class ColumnWriter {
 public:
  ColumnWriter(const scene::Description& scene, const Geometry& geometry,
               const Shapes<Scalar>& shapes, Compiled<Scalar>& table)
      : scene_(scene), geometry_(geometry), shapes_(shapes), table_(table), layout_(table.layout) {}

  void write() {
    const Column last = layout_.scatters ? Column::kIsOutdoors : Column::kStretchFace;
    layout_.faces = static_cast<int>(table_.face_order.size());
    layout_.columns_at = static_cast<int>(table_.words.size());
    table_.words.resize(layout_.column_at(Column(static_cast<int>(last) + 1)));
    const int first_whole =
        layout_.shapes[billiard::kKindOf<billiard::Ellipse<Scalar>, Scalar>].first_face;
    const int first_patch =
        layout_.shapes[billiard::kKindOf<billiard::PatchHull<Scalar>, Scalar>].first_face;

    std::vector<std::pair<Exact, int>> stretches;
    for (row_ = 0; row_ < layout_.faces; ++row_) {
      const std::size_t index = table_.face_order[row_];
      const Face& face = geometry_.faces[index];
      set(Column::kDoor, static_cast<Real>(face.door));
      if (layout_.scatters) set_surface(face);
      if (row_ >= first_whole && row_ < first_patch) {
        const Whole& whole = geometry_.wholes.at(face.obstacle);
        if (whole.has_cutouts) set(Column::kDoor, 0);
        set(Column::kArcOffset, whole.arc_at_start);
        set(Column::kArcSlope, 1);
        continue;
      }
      if (row_ >= first_patch && row_ < first_patch + layout_.patches.count) {
        set_coordinates(face, 0, face.curve.length(), face.arc_direction);
      } else {
        set_line_or_arc(face, *shapes_.carriers[index]);
      }
      if (face.owns_its_arc())
        stretches.emplace_back(min(face.arc_at_from, face.arc_at_to()), row_);
    }

    std::ranges::sort(stretches);
    layout_.stretches = static_cast<int>(stretches.size());
    for (row_ = 0; row_ < layout_.stretches; ++row_) {
      set(Column::kStretchBegin, stretches[row_].first);
      set(Column::kStretchFace, stretches[row_].second);
    }
    layout_.splitters = append_section(table_.words, splitters_);
    layout_.tapes = append_section(table_.words, steps_);
    layout_.laws = append_section(table_.words, laws_);
  }

 private:
  using Real = Working<Scalar>;

  void set(Column column, Real value) {
    table_.words[layout_.column_at(column) + row_] = static_cast<Scalar>(value);
  }

  void set_line_or_arc(const Face& face, const Curve& carrier) {
    const bool straight = carrier.is_straight();
    const Real radius = straight ? 1 : carrier.radius;
    const Real curvature = straight ? 0 : (carrier.sweep > 0 ? -1 : 1) / radius;
    const Vec2<Real> axis = axis_of<Real>(carrier);
    const Vec2<Real> base = straight ? axis : -curvature * convert<Real>(carrier.center);
    set(Column::kCurvature, curvature);
    set(Column::kBaseX, base.x);
    set(Column::kBaseY, base.y);
    // A normal is uncertain by τ/R. On a focusing arc, a chord must also be deep enough to clear
    // the skin, or grazing particles creep outwards.
    const Real doubt = geometry_.skin / radius;
    set(Column::kLeastRebound, curvature < 0 ? sqrt(doubt) : doubt);
    set(Column::kAxisX, axis.x);
    set(Column::kAxisY, axis.y);

    const Curve& curve = face.curve;
    if (straight) {
      set(Column::kLineLevel, level_of<Real>(carrier));
      set_coordinates(face, cross(convert<Real>(curve.from), axis),
                      cross(convert<Real>(curve.to), axis), face.arc_direction);
    } else {
      set_coordinates(face, -curve.sweep / 2, curve.sweep / 2, -face.arc_direction / curvature);
    }
  }

  void set_coordinates(const Face& face, Real first, Real last, Real slope) {
    set(Column::kArcOffset, face.arc_at_from - slope * first);
    set(Column::kArcSlope, slope);
    set(Column::kCoordinateLow, min(first, last));
    set(Column::kCoordinateHigh, max(first, last));
  }

  void set_surface(const Face& face) {
    const scene::Surface& surface = scene_.surface_of(face.obstacle);
    // Where there is nothing to pass into, a refracting wall is a mirror.
    const bool is_shut = surface.refracts() && (face.is_bridge() || !face.is_two_sided);
    set(Column::kLaw, static_cast<int>(is_shut ? Law::kMirror : surface.law));
    set(Column::kLawValue, surface.refracts() ? face.index_ratio : surface.specular);
    set(Column::kSide, face.is_on_the_outside ? 1 : -1);
    set(Column::kIsOutdoors, face.is_outdoors ? 1 : 0);
    set(Column::kLawRecord, surface.has_formulas() ? splitter_of(surface) : -1);
    if (surface.law != Law::kOwn) return;
    set(Column::kLawRecord, static_cast<Real>(laws_.size()));
    laws_.push_back(shapes_.custom_of(face));
  }

  int splitter_of(const scene::Surface& surface) {
    const auto [known, is_new] = splitter_indices_.try_emplace(&surface, splitters_.size());
    if (is_new)
      splitters_.push_back(
          {tape_of(surface.transmission), tape_of(surface.refraction), tape_of(surface.omega)});
    return known->second;
  }

  typename billiard::Splitter<Scalar>::Tape tape_of(const formula::Formula& formula) {
    const auto first = static_cast<Scalar>(steps_.size());
    for (const formula::Node& node : formula.nodes) steps_.push_back(node.as_step<Scalar>());
    return {first, static_cast<Scalar>(formula.nodes.size())};
  }

  const scene::Description& scene_;
  const Geometry& geometry_;
  const Shapes<Scalar>& shapes_;
  Compiled<Scalar>& table_;
  billiard::Layout& layout_;
  int row_ = 0;
  std::map<const scene::Surface*, int> splitter_indices_;
  std::vector<billiard::Splitter<Scalar>> splitters_;
  std::vector<TapeStep<Scalar>> steps_;
  std::vector<billiard::Custom<Scalar>> laws_;
};

}  // namespace

template <class Scalar>
void append_columns(const scene::Description& scene, const Geometry& geometry,
                    const Shapes<Scalar>& shapes, Compiled<Scalar>& table) {
  ColumnWriter<Scalar>(scene, geometry, shapes, table).write();
}

template void append_columns(const scene::Description&, const Geometry&, const Shapes<float>&,
                             Compiled<float>&);
template void append_columns(const scene::Description&, const Geometry&, const Shapes<double>&,
                             Compiled<double>&);
template void append_columns(const scene::Description&, const Geometry&, const Shapes<Wide>&,
                             Compiled<Wide>&);

}  // namespace carom::table
