#pragma once

#include "carom/billiard/shapes/circles.hpp"
#include "carom/billiard/shapes/lines.hpp"
#include "carom/spheres/world.hpp"

// Walls among disks. A disk's centre is a billiard particle in a table whose faces are moved
// inwards by its radius, and whose corners have become disks.

namespace carom::spheres {

template <class Real>
CAROM_FN Vec2<Real> in_plane(const Vec<Real, 2>& vector) {
  return {vector[0], vector[1]};
}

template <class Real>
CAROM_FN FaceKind kind_of(const Face<Real>& face) {
  return static_cast<FaceKind>(row_at(value_of(face.kind)));
}

/// Where a point stands to a face.
template <class Real>
struct Standing {
  Vec<Real, 2> normal;
  Real distance;   ///< Negative behind it.
  bool is_beside;  ///< Whether it is between the normals at its ends.
};

template <class Real>
CAROM_FN Standing<Real> standing_of(const Vec<Real, 2>& point, const Face<Real>& face) {
  const Vec2<Real> offset = in_plane(point) - face.center;
  if (kind_of(face) == FaceKind::kLine) {
    return {{face.axis.x, face.axis.y},
            dot(face.axis, offset),
            abs(cross(face.axis, offset)) <= face.size};
  }
  const Real spoke = length(offset);
  const Real side(kind_of(face) == FaceKind::kConcave ? -1 : 1);
  return {Vec<Real, 2>{offset.x, offset.y} / (side * spoke), side * (spoke - face.size),
          dot(face.axis, offset) >= face.cosine * spoke};
}

/// How far a disk's centre flies before it touches a face.
template <class Scalar>
CAROM_FN billiard::CurveHit<Scalar> hit_of(const billiard::Ray<Scalar>& ray, Scalar radius,
                                           const Face<Scalar>& face) {
  // A disk that is in the wall already is taken to be as much smaller, and so cannot get through.
  const Standing<Scalar> standing = standing_of({ray.origin.x, ray.origin.y}, face);
  if (standing.is_beside && standing.distance >= 0) radius = min(radius, standing.distance);

  const FaceKind kind = kind_of(face);
  if (kind == FaceKind::kLine) {
    const auto hit =
        billiard::Segment<Scalar>{face.axis, fma(radius, face.axis, face.center), face.size}.hit(
            ray);
    return {hit.happens, not_negative(hit.gap) / hit.approach};
  }
  const Scalar round = kind == FaceKind::kConcave ? face.size - radius : face.size + radius;
  // From far outside the table, a hit is less sharp.
  const Scalar skin = billiard::skin<Scalar>() * round * (1 + abs(standing.distance));
  if (kind == FaceKind::kConcave) {
    if (round <= 0) return {false, 0};
    return billiard::Arc<Scalar, billiard::Rim, false>{
        {face.center, round * round, skin}, face.axis, face.cosine * round}
        .hit(ray);
  }
  const billiard::Disk<Scalar> disk{face.center, round * round, skin};
  if (kind == FaceKind::kCorner) return disk.hit(ray);
  return billiard::Arc<Scalar, billiard::Disk, false>{disk, face.axis, face.cosine * round}.hit(
      ray);
}

template <class T, class W>
CAROM_FN Face<T> face_at(const W& world, int index) {
  return world.template input<Face, T>(world.settings.faces_at, index);
}

/// The first face, of those that fall to this thread, that a disk meets at this velocity. It meets
/// a door with its centre. Walls and doors count as nearer by `slack`, which `radius` includes.
template <class W, class Team, class Scalar>
CAROM_APART Event<Scalar> first_face(const W& world, Team /*team*/, const Vec<Scalar, 2>& center,
                                     const Vec<Scalar, 2>& velocity, Scalar radius, Scalar slack) {
  Event<Scalar> first;
  const Scalar speed = length(velocity);
  if (speed == 0) return first;
  const billiard::Ray<Scalar> ray{in_plane(center), in_plane(velocity / speed)};
  for (int i = Team::rank(); i < world.structure.faces; i += Team::size()) {
    const Face<Scalar> face = face_at<Scalar>(world, i);
    const Scalar reach = face.door != 0 ? slack : radius;
    auto hit = hit_of(ray, reach, face);
    if (slack > 0 && kind_of(face) == FaceKind::kConcave) {
      // Within the slack, even a disk that is leaving may soon be back. A graze counts a little
      // beyond the ends.
      const Standing<Scalar> standing = standing_of(center, face);
      const Scalar deepest = standing.is_beside ? -reach : reach - 2 * slack;
      if (standing.distance < reach && standing.distance > deepest) hit = {true, 0};
    }
    if (hit.happens) first.offer({hit.time / speed, Event<Scalar>::kFace + static_cast<u32>(i)});
  }
  return first;
}

/// What a ray from a point meets first.
struct Sighting {
  bool is_from_behind = false;
  bool grazes = false;  ///< An arc, so that rounding may have hidden its other side.
};

template <class W, class Scalar>
CAROM_FN Sighting sighting_along(const W& world, const billiard::Ray<Scalar>& ray) {
  const Scalar blur = sqrt(billiard::skin<Scalar>());
  Sighting first;
  Scalar nearest = Event<Scalar>::kNever;
  for (int i = 0; i < 2 * world.structure.faces; ++i) {
    Face<Scalar> face = face_at<Scalar>(world, i / 2);
    const FaceKind kind = kind_of(face);
    const bool is_back = i % 2 != 0;
    if (kind == FaceKind::kCorner) continue;
    if (is_back && kind == FaceKind::kLine) face.axis = -face.axis;
    if (is_back && kind == FaceKind::kConvex) face.kind = static_cast<int>(FaceKind::kConcave);
    if (is_back && kind == FaceKind::kConcave) face.kind = static_cast<int>(FaceKind::kConvex);
    const auto hit = hit_of(ray, Scalar(0), face);
    // Both sides of a thin wall are met at once, and then its front counts.
    const Scalar time = is_back ? hit.time + blur * (hit.time + blur) : hit.time;
    if (!hit.happens || time >= nearest) continue;
    nearest = time;
    const Scalar miss = abs(cross(ray.origin - face.center, ray.direction));
    first = {is_back, kind != FaceKind::kLine && miss > face.size - billiard::skin<Scalar>(64)};
  }
  return first;
}

/// Whether a disk is clear of all walls, and on their free side.
template <class W, class Scalar>
CAROM_APART Misfit misfit_among_faces(const W& world, const Vec<Scalar, 2>& center, Scalar radius) {
  for (int i = 0; i < world.structure.faces; ++i) {
    const Face<Scalar> face = face_at<Scalar>(world, i);
    const auto [normal, distance, is_beside] = standing_of(center, face);
    // A disk that just fills an arc has no room to move.
    const bool fills =
        kind_of(face) == FaceKind::kConcave && abs(face.size - radius) < Scalar(1e-4) * radius;
    if (face.door == 0 && is_beside && distance > -radius && (distance < radius || fills))
      return {.cause = Misfit::Cause::kFace, .other = i};
  }
  const Vec2<Scalar> origin = in_plane(center);
  CAROM_ROLLED
  for (const Vec2<double>& probe : world.settings.placement.probes) {
    const Sighting first = sighting_along(
        world, billiard::Ray<Scalar>{origin, normalized(convert<Scalar>(probe) - origin)});
    if (!first.grazes)
      return {first.is_from_behind ? Misfit::Cause::kOutside : Misfit::Cause::kNone};
  }
  return {};
}

}  // namespace carom::spheres
