#pragma once

#include "carom/billiard/bent_ray.hpp"
#include "carom/math/root.hpp"

// A stretch of any smooth wall, as a polynomial P(u) on [-1, 1] that equals it to rounding. It
// turns one way, by at most 45°, and has free space on its left. With g(u) the distance of P(u) to
// the left of a path, the path enters the wall where g rises through zero.

namespace carom::billiard {

constexpr int kPatchDegree = 11;

template <class Real>
using Polycurve = Polynomial<Vec2<Real>, kPatchDegree>;

/// The length from P(−1) to P(u).
template <class Real>
using ArcLength = Polynomial<Real, 2 * kPatchDegree + 1>;

template <class Real>
CAROM_FN WallPoint<Real> wall_of(const Jet<Vec2<Real>>& curve) {
  const Real per_length = Real(1) / length(curve.slope);
  const Vec2<Real> tangent = per_length * curve.slope;
  return {left_of(tangent), Real(2) * cross(curve.bow, tangent) * per_length * per_length};
}

template <Plain Scalar>
CAROM_APART Scalar parameter_at_length(const ArcLength<Scalar>& arc, Scalar wanted) {
  const Scalar whole = arc.at(Scalar(1));
  return rising_root(
      [&](Scalar u) CAROM_LAMBDA {
        Jet<Scalar> jet = arc.jet_at(u);
        jet.value -= wanted;
        return jet;
      },
      clamp(2 * wanted / whole - 1, Scalar(-1), Scalar(1)));
}

/// The parameter of the nearest point.
template <Plain Scalar>
CAROM_APART Scalar foot_on(const Polycurve<Scalar>& curve, const Vec2<Scalar>& point) {
  return rising_root(
      [&](Scalar u) CAROM_LAMBDA {
        const Jet<Vec2<Scalar>> jet = curve.jet_at(u);
        const Scalar speed = length(jet.slope);
        const Vec2<Scalar> offset = seen_along(jet.slope / speed, jet.value - point);
        const Vec2<Scalar> bow = seen_along(jet.slope / speed, jet.bow);
        return Jet<Scalar>{offset.x, max(speed + 2 * offset.y * bow.y / speed, speed / 4), bow.x};
      },
      Scalar(0));
}

/// A triangle that holds a patch: its ends, and the point where their tangents meet.
template <class Scalar>
struct PatchHull {
  Vec2<Scalar> from, apex, to;

  /// A line crosses the patch no more often than it crosses these two sides, and the same way.
  template <class Real>
  CAROM_FN MaskOf<Real> may_be_hit(const Ray<Real>& ray) const {
    const Vec2<Real> left = left_of(ray.direction);
    const Real level = -dot(left, ray.origin);
    return select(dot_plus(apex, left, level) > Real(0), dot_plus(from, left, level),
                  -dot_plus(to, left, level)) <= skin<Real>();
  }

  template <class Real>
  CAROM_FN MaskOf<Real> may_be_hit(const BentRay<Real>& ray) const {
    const auto [first, middle, last, slack] = sides(ray);
    const Real margin = fma(abs(ray.bend), Real(dot(to - from, to - from) / 8), skin<Real>(1.125));
    const Real level = sqrt(skin<Scalar>()) - dot(ray.direction, ray.origin);
    const Real ahead =
        max(max(dot_plus(from, ray.direction, level), dot_plus(apex, ray.direction, level)),
            dot_plus(to, ray.direction, level));
    return ahead > Real(0) && min(min(first, middle), last) <= margin &&
           max(max(first, middle), last) >= -margin && min(first - middle, middle - last) <= slack;
  }

  /// Whether g rises all along the patch.
  CAROM_FN bool is_steep_to(const BentRay<Scalar>& ray) const {
    const auto [first, middle, last, slack] = sides(ray);
    return min(middle - first, last - middle) > slack;
  }

 private:
  template <class Real>
  struct Sides {
    Real first, middle, last;
    Real slack;  ///< What the path's curvature, and rounding, can add to g's change along a side.
  };

  template <class Real>
  CAROM_FN Sides<Real> sides(const BentRay<Real>& ray) const {
    const auto left_of_path = [&](const Vec2<Scalar>& corner) CAROM_LAMBDA {
      const Vec2<Real> offset = convert<Real>(corner) - ray.origin;
      return fma(Real(-0.5) * ray.bend, dot(offset, offset), cross(ray.direction, offset));
    };
    // Within the triangle, g's slope along a side differs from its mean there by up to |k|·spread.
    const Vec2<Scalar> in = apex - from;
    const Vec2<Scalar> out = to - apex;
    const Scalar spread = max(dot(in, in), dot(out, out)) / 2 + abs(dot(in, out));
    return {left_of_path(from), left_of_path(apex), left_of_path(to),
            fma(abs(ray.bend), Real(spread), skin<Real>())};
  }
};

template <class Real>
struct PatchHit : CurveHit<Real> {
  WallPoint<Real> wall;
  Real place;            ///< u.
  MaskOf<Real> touches;  ///< Whether the point is on the path, and not left behind.
};

namespace detail {

/// g, for a straight ray.
template <class Real>
CAROM_FN Polynomial<Real, kPatchDegree> side_of_ray(const Polycurve<Real>& curve,
                                                    const Ray<Real>& ray) {
  Polynomial<Real, kPatchDegree> g;
  g.term[0] = cross(ray.direction, curve.term[0] - ray.origin);
  CAROM_UNROLL
  for (int i = 1; i <= kPatchDegree; ++i) g.term[i] = cross(ray.direction, curve.term[i]);
  return g;
}

template <class Real>
struct EasyRoot {
  Real u;
  MaskOf<Real> is_found;
};

template <class Real>
CAROM_FN Real on_patch(const Real& u) {
  return clamp(u, Real(-1), Real(1));
}

/// Ends a search from g's jet at u, if one more step is enough.
template <class Real>
CAROM_FN EasyRoot<Real> last_step_from(const Real& u, const Jet<Real>& last,
                                       const Real& short_step) {
  const Real step = halley_step(last);
  // Halley's step leaves a residue of bow²·step³/slope, beside the parabola's.
  const auto is_short = abs(step) * max(last.slope, abs(last.bow)) < short_step * last.slope;
  return {on_patch(u + step),
          is_short && abs(last.value) < short_step * last.slope && abs(u + step) < Real(1)};
}

/// The terms of a patch fall fast, so steps on ever more of them find nearly all roots with no
/// search.
template <class Real>
CAROM_FN EasyRoot<Real> easy_root(const Polynomial<Real, kPatchDegree>& g) {
  Real u = on_patch(step_to_rise(Jet<Real>{g.term[0], g.term[1], g.term[2]}));
  u = on_patch(u + halley_step(g.template jet_at<4>(u)));
  if constexpr (sizeof(ScalarOf<Real>) > sizeof(float))
    u = on_patch(u + halley_step(g.template jet_at<8>(u)));
  return last_step_from(u, g.jet_at(u), Real(kLastStep<ScalarOf<Real>>));
}

/// g for a circular path, from the jet of a patch.
template <class Real>
CAROM_FN Jet<Real> side_of_turn(const Jet<Vec2<Real>>& jet, const BentRay<Real>& ray) {
  const Vec2<Real> offset = jet.value - ray.origin;
  const Vec2<Real> gradient = fma(-ray.bend, offset, left_of(ray.direction));
  const Real half_bend = Real(-0.5) * ray.bend;
  return {fma(half_bend, dot(offset, offset), cross(ray.direction, offset)),
          dot(gradient, jet.slope),
          fma(half_bend, dot(jet.slope, jet.slope), dot(gradient, jet.bow))};
}

/// Where g turns at most once between these ends.
template <class Real>
CAROM_FN MaskOf<Real> cannot_rise_to_zero(const Jet<Real>& begin, const Jet<Real>& end) {
  return max(begin.slope, end.slope) < Real(0) ||
         (begin.slope > Real(0) && begin.value > skin<Real>(2)) ||
         (end.slope > Real(0) && end.value < skin<Real>(-2));
}

/// Just inside the ends, which may be cusps.
template <class Scalar>
constexpr Scalar kNearTheEnd = 1 - static_cast<Scalar>(kLastStep<Scalar>);

/// Whether the patch's own centre of curvature, which moves one way, lies above that of a turn.
/// Only where that changes can two of its normals pass through the turn's centre, and g turn twice.
template <class Real>
CAROM_FN MaskOf<Real> curves_above(const Polycurve<Real>& curve, const Real& u,
                                   const BentRay<Real>& ray) {
  const Vec2<Real> up = left_of(curve.term[1]);
  const Jet<Vec2<Real>> jet = curve.jet_at(u);
  const Vec2<Real> spoke = fma(ray.bend, ray.origin - jet.value, left_of(ray.direction));
  return Real(2) * cross(jet.slope, jet.bow) * dot(spoke, up) >
         ray.bend * dot(jet.slope, jet.slope) * cross(jet.slope, up);
}

/// Decides whether the point that a search for a root ended on is a hit.
template <template <class> class Path, class Real>
CAROM_FN PatchHit<Real> judge(const Polycurve<Real>& curve, const Real& u, const Path<Real>& ray) {
  const Jet<Vec2<Real>> jet = curve.jet_at(u);
  WallPoint<Real> wall = wall_of(jet);
  const Vec2<Real> offset = jet.value - ray.origin;
  auto [time, miss] = seen_along(ray.direction, offset);
  Vec2<Real> arrival = ray.direction;
  Real parting = wall.curvature;  // Of the wall from the path.
  MaskOf<Real> reached(true);
  if constexpr (Path<Real>::kBends) {
    const Real cosine_squared = fma(Real(-0.5) * ray.bend, miss, Real(1));
    reached = cosine_squared > Real(0.25);
    time = time / cosine_squared;
    miss = fma(Real(-0.5) * ray.bend, dot(offset, offset), miss);
    arrival = fma(ray.bend, left_of(offset), arrival);
    parting = fma(ray.bend, cross(arrival, wall.normal), parting);
  }

  // Near the point, the wall is its circle of curvature. A root behind the particle counts while
  // it is still in the skin and sinking.
  const Real approach = -dot(arrival, wall.normal);
  const Real sinking = fma(parting, time, approach);
  const auto in_skin = time > Real(0) || time * (approach + sinking) >= skin<Real>(-2);
  const auto overtaken = parting < Real(0) && time > skin<Real>();
  // Where a path grazes, rounding decides the sign of the approach.
  const auto from_the_front = approach > -sqrt(skin<ScalarOf<Real>>(1.0 / 256));
  wall.normal = fma(wall.curvature * max(-time, Real(0)), arrival, wall.normal);
  const auto touches = reached && abs(miss) <= skin<Real>(1.5) && from_the_front && in_skin;
  return {{touches && (sinking > Real(0) || overtaken), not_negative(time)}, wall, u, touches};
}

/// What a fixed number of steps tells of a patch, in all lanes at once.
template <class Real>
struct EasyHit {
  PatchHit<Real> hit;
  MaskOf<Real> is_decided;
};

template <class Real>
CAROM_FN EasyHit<Real> easy_hit(const Polycurve<Real>& curve, const Ray<Real>& ray) {
  const EasyRoot<Real> root = easy_root(side_of_ray(curve, ray));
  return {judge(curve, root.u, ray), root.is_found};
}

template <class Real>
CAROM_FN EasyHit<Real> easy_hit(const Polycurve<Real>& curve, const BentRay<Real>& ray) {
  using Scalar = ScalarOf<Real>;
  const auto g = [&](const Real& u) CAROM_LAMBDA { return side_of_turn(curve.jet_at(u), ray); };
  const Real end(kNearTheEnd<Scalar>);
  const auto turns_once = !(curves_above(curve, -end, ray) != curves_above(curve, end, ray));
  const auto misses = cannot_rise_to_zero(g(Real(-1)), g(Real(1)));
  if (all(misses)) return {{{MaskOf<Real>(false)}}, turns_once};

  Real u = on_patch(
      step_to_rise(side_of_turn<Real>({curve.term[0], curve.term[1], curve.term[2]}, ray)));
  u = on_patch(u + halley_step(side_of_turn(curve.template jet_at<4>(u), ray)));
  if constexpr (sizeof(Scalar) > sizeof(float))
    u = on_patch(u + halley_step(side_of_turn(curve.template jet_at<8>(u), ray)));
  const EasyRoot<Real> root =
      last_step_from(u, g(u), Real(kLastStep<Scalar>) / max(abs(ray.bend), Real(1)));
  PatchHit<Real> hit = judge(curve, root.u, ray);
  const auto is_clear = root.is_found && (hit.happens || !hit.touches);
  hit.happens = hit.happens && !misses;
  return {hit, turns_once && (misses || is_clear)};
}

/// Searches for the hit where g turns at most once.
template <template <class> class Path, class Scalar, class Side>
CAROM_FN PatchHit<Scalar> search(const Polycurve<Scalar>& curve, const Path<Scalar>& ray, Side g,
                                 const Bracket<Scalar>& bracket, Scalar u) {
  Scalar level = 0;
  const auto above_level = [&](Scalar at) CAROM_LAMBDA {
    Jet<Scalar> jet = g(at);
    jet.value -= level;
    return jet;
  };
  CAROM_ROLLED
  for (bool is_retry = false;; is_retry = true) {
    u = rising_root(above_level, bracket, u, max(abs(bend_of(ray)), Scalar(1)));
    const PatchHit<Scalar> hit = judge(curve, u, ray);
    if (hit.happens || !hit.touches || is_retry) return hit;
    // A path that grazes just behind the wall has no root. It hits where it has sunk a little more.
    level = g(u).value + times_sign(skin<Scalar>(0.25), cross(ray.direction, hit.wall.normal));
  }
}

/// The place that parts two turning points of g, or 1.
template <class Scalar>
CAROM_FN Scalar between_turning_points(const Polycurve<Scalar>& curve, const BentRay<Scalar>& ray) {
  const auto is_above = [&](Scalar u) CAROM_LAMBDA { return curves_above(curve, u, ray); };
  Scalar high = kNearTheEnd<Scalar>;
  Scalar low = -high;
  const bool begins_above = is_above(low);
  if (begins_above == is_above(high)) return 1;
  CAROM_ROLLED
  while (high - low > Scalar(kLastStep<Scalar>)) {
    const Scalar middle = (low + high) / 2;
    (is_above(middle) == begins_above ? low : high) = middle;
  }
  return high;
}

}  // namespace detail

template <class Scalar>
CAROM_APART PatchHit<Scalar> hit_patch(const Polycurve<Scalar>& curve, const Ray<Scalar>& ray) {
  const Polynomial<Scalar, kPatchDegree> g = detail::side_of_ray(curve, ray);
  const auto [u, is_found] = detail::easy_root(g);
  if (is_found) return detail::judge(curve, u, ray);
  const bool valley = cross(curve.term[1], curve.term[2]) * dot(ray.direction, curve.term[1]) > 0;
  return detail::search(
      curve, ray, [&g](Scalar at) CAROM_LAMBDA { return g.jet_at(at); }, {-1, 1, valley}, u);
}

template <class Scalar>
CAROM_APART PatchHit<Scalar> hit_patch(const Polycurve<Scalar>& curve, const BentRay<Scalar>& ray,
                                       bool is_steep) {
  if (const auto easy = detail::easy_hit(curve, ray); easy.is_decided) return easy.hit;
  const auto g = [&](Scalar u) CAROM_LAMBDA { return detail::side_of_turn(curve.jet_at(u), ray); };
  PatchHit<Scalar> first{};
  const Scalar split = is_steep ? 1 : detail::between_turning_points(curve, ray);
  CAROM_ROLLED
  for (int part = 0; part < (split < 1 ? 2 : 1); ++part) {
    const Scalar low = part == 0 ? -1 : split;
    const Scalar high = part == 0 ? split : 1;
    const Jet<Scalar> begin = g(low);
    const Jet<Scalar> end = g(high);
    if (detail::cannot_rise_to_zero(begin, end)) continue;
    const bool valley = begin.slope < end.slope;
    const PatchHit<Scalar> hit =
        detail::search(curve, ray, g, {low, high, valley}, (low + high) / 2);
    if (hit.happens && (!first.happens || hit.time < first.time)) first = hit;
  }
  return first;
}

}  // namespace carom::billiard
