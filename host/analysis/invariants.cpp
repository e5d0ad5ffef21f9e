#include "host/analysis/orbit_checks.hpp"
#include "host/analysis/worst.hpp"
#include "host/engine/replay.hpp"
#include "host/table/atlas.hpp"
#include "host/table/edges.hpp"

namespace carom::analysis {
namespace {

using billiard::convert_ray;
using billiard::Ray;
using table::Exact;
using table::Point;

/// A wall as it was drawn, next to a collision.
struct DrawnWall {
  Exact height;
  Point normal;
  Exact uncertainty;  ///< Of the normal, in skins.
};

DrawnWall wall_at(const table::Curve& curve, const Point& point) {
  if (curve.is_arc()) {
    return {table::distance(point, curve.center) - curve.radius,
            curve.turning_at(0) * curve.radius * normalized(curve.center - point),
            1 / curve.radius};
  }
  const Exact place = curve.nearest_place(point);
  const Point normal = curve.normal_at(place);
  // A polynomial's slope is less exact than its value, by the square of its degree over its length.
  const Exact uncertainty = curve.spline ? abs(curve.turning_at(place)) + 4 / curve.length() : 1;
  return {dot(point - curve.at(place), normal), normal, uncertainty};
}

class Inspector {
 public:
  explicit Inspector(const engine::Job& job)
      : job_(job), skin_(job.geometry.skin), atlas_(job.geometry) {
    for (const table::Curve& curve : job.geometry.border) edges_.add(curve);
    edges_.finish();
  }

  void inspect(const engine::Leg& leg) {
    ++legs_;
    const Point middle = table::exact(leg.after(leg.length / 2).origin);
    const bool in_solid = job_.geometry.surroundings == table::Surroundings::kSolid;
    if (edges_.view().enclose(middle) != in_solid && !edges_.view().come_near(middle, 4 * skin_))
      ++outside_;
    speed_.note(abs(length(table::exact(leg.to.direction)) - 1), skin_);
    if (leg.collides && !leg.is_at_a_door) inspect_collision(leg);
  }

  std::vector<Check> checks() const {
    const std::string over = fmt::format("{} legs of flights", legs_);
    return {
        speed_.check("constant speed", over),
        contact_.check("collisions on walls", over),
        law_.check("mirror law", over),
        {"flights inside", outside_ == 0, fmt::format("{}; {} outside the table", over, outside_)}};
  }

 private:
  void inspect_collision(const engine::Leg& leg) {
    const Ray<Exact> in = convert_ray<Exact>(leg.arrival);
    const Point out = table::exact(leg.to.direction);
    const table::Face* face = leg.face;
    if (job_.geometry.wholes.contains(face->obstacle)) {
      face = atlas_.nearest_of(face->obstacle, in.origin, sqrt(skin_));
      if (face == nullptr) {
        contact_.note(sqrt(skin_), 4 * skin_);
        return;
      }
    }
    const auto [height, normal, uncertainty] = wall_at(face->curve, in.origin);
    contact_.note(abs(height), 4 * skin_);

    const scene::Surface& surface = job_.scene.surface_of(face->obstacle);
    const Exact doubt = skin_ * (uncertainty + abs(leg.from.bend));
    const Exact approach = -dot(in.direction, normal);
    const Exact allowed = 4 * (approach < 2 * sqrt(doubt) ? sqrt(doubt) : doubt);
    if (surface.law == billiard::Law::kMirror || (surface.refracts() && dot(out, normal) > 0)) {
      law_.note(table::distance(out, in.direction + 2 * approach * normal), allowed);
    } else if (surface.refracts() && surface.refraction.nodes.empty()) {
      law_.note(abs(cross(out, normal) - face->index_ratio * cross(in.direction, normal)),
                allowed * (1 + face->index_ratio));
    }
  }

  const engine::Job& job_;
  Exact skin_;
  table::Atlas atlas_;
  table::Edges<Exact> edges_;
  Worst speed_, contact_, law_;
  u64 legs_ = 0, outside_ = 0;
};

}  // namespace

std::vector<Check> keeps_invariants(const engine::Job& job, u64 members, Tally& replayed) {
  Inspector inspector(job);
  for (u64 member = 0; member < members; ++member)
    engine::account(
        job, engine::replay(job, member, [&](const engine::Leg& leg) { inspector.inspect(leg); }),
        replayed);
  return inspector.checks();
}

}  // namespace carom::analysis
