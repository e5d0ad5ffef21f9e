#include "host/table/fit.hpp"

#include <algorithm>
#include <utility>

#include "host/table/chebyshev.hpp"

namespace carom::table {
namespace {

using billiard::kPatchDegree;

constexpr std::size_t kMostSplines = 20'000;
/// Steps along a polynomial at which its shape is judged.
constexpr int kProbes = 32;
/// cos 45°, less a little so that an eighth of a circle passes.
constexpr Exact kLeastCosine = 0.7L;

Exact probe(int step) { return chebyshev_node<kProbes>(step); }

/// The distance from a point to the curve near u. An error along the curve does no harm.
Exact error_near(const Polycurve& curve, Exact u, const Point& point, Exact enough) {
  Exact error = distance(curve.at(u), point);
  for (int step = 0; step < 3 && error > enough; ++step) {
    const Jet<Point> jet = curve.jet_at(u);
    u = clamp(u + dot(point - jet.value, jet.slope) / dot(jet.slope, jet.slope), -1.0L, 1.0L);
    error = min(distance(curve.at(u), point), error);
  }
  return error;
}

/// The places, between the probes, where a function changes sign.
template <class Function>
std::vector<Exact> sign_changes(Function function) {
  std::vector<Exact> found;
  for (int i = 0; i < kProbes; ++i) {
    const bool next = function(probe(i + 1)) > 0;
    if ((function(probe(i)) > 0) == next) continue;
    found.push_back(bisect(probe(i), probe(i + 1), 0x1p-50L,
                           [&](Exact u) { return (function(u) > 0) == next; }));
  }
  return found;
}

/// The greatest distance of a curve from its chord.
Exact sag_of(const Polycurve& curve) {
  const Curve chord{curve.at(-1.0L), curve.at(1.0L)};
  Exact sag = 0;
  for (int i = 1; i < kProbes; ++i) {
    const Point point = curve.at(probe(i));
    sag = max(sag, distance(point, chord.from == chord.to ? chord.from : chord.nearest(point)));
  }
  return sag;
}

/// Splits exact polynomials until each part turns one way, and by little.
class Shaper {
 public:
  Shaper(const FitGoal& goal, Exact tolerance, Exact least, const Point& start)
      : goal_(goal), tolerance_(tolerance), least_(least), end_(start) {}

  void add(const Polycurve& curve, const Point& to) {
    const bool is_small = is_speck(curve);
    if (const auto cusp = is_small ? std::nullopt : cusp_within(curve)) {
      split(curve, *cusp, to);
    } else if (is_small || sag_of(curve) <= tolerance_) {
      add_segment(to);
    } else {
      add_regular(without_tips(curve), to);
    }
  }

  /// A segment too short to stand alone is left to the next curve.
  void add_segment(const Point& to) {
    if (distance(end_, to) > least_ / 4) push({end_, to});
  }

  std::size_t size() const { return curves_.size(); }

  std::vector<Curve> finish(const Point& to) {
    if (!curves_.empty()) curves_.back() = curves_.back().with_ends(curves_.back().from, to, 0);
    return std::move(curves_);
  }

 private:
  bool is_speck(const Polycurve& curve) const {
    return distance(curve.at(-1.0L), curve.at(1.0L)) + sag_of(curve) < 2 * least_;
  }

  bool is_well_within(const Polycurve& curve, Exact u) const {
    const Point point = curve.at(u);
    return min(distance(point, curve.at(-1.0L)), distance(point, curve.at(1.0L))) > least_;
  }

  std::optional<Exact> cusp_within(const Polycurve& curve) const {
    const auto speeding_up = [&](Exact u) {
      return dot(curve.jet_at(u).slope, curve.jet_at(u).bow);
    };
    for (const Exact u : sign_changes(speeding_up)) {
      // |P′|² / |P″| is the size of the hairpin.
      const Jet<Point> jet = curve.jet_at(u);
      if (dot(jet.slope, jet.slope) <= least_ * length(jet.bow) && is_well_within(curve, u))
        return u;
    }
    return std::nullopt;
  }

  /// In a cusp the curve stands still and has no tangent, so it is ended a little short of there.
  Polycurve without_tips(const Polycurve& curve) const {
    const auto end_near = [&](Exact end) {
      const Jet<Point> jet = curve.jet_at(end);
      if (dot(jet.slope, jet.slope) > 4 * least_ * length(jet.bow) && length(jet.slope) > least_)
        return end;
      // Go from the turning point, which may lie just inside the end.
      const Exact turn =
          end * clamp(1 - end * dot(jet.slope, jet.bow) / (2 * dot(jet.bow, jet.bow)), 0.5L, 1.0L);
      const Exact gap = max(goal_.skin / 8, 4 * distance(curve.at(turn), jet.value));
      return bisect(turn, 0, 0x1p-50L,
                    [&](Exact u) { return distance(curve.at(u), curve.at(turn)) > gap; });
    };
    return part_of(curve, end_near(-1), end_near(1));
  }

  /// A change in the sign of `function` matters if the curve sags on both sides of it.
  template <class Function>
  std::optional<Exact> telling_change(const Polycurve& curve, Function function) const {
    for (const Exact u : sign_changes(function)) {
      if (is_well_within(curve, u) &&
          min(sag_of(part_of(curve, -1, u)), sag_of(part_of(curve, u, 1))) > 4 * tolerance_)
        return u;
    }
    return std::nullopt;
  }

  /// Where the curvature turns back.
  std::optional<Exact> curvature_turn(const Polycurve& curve) const {
    constexpr Exact kStep = 0x1p-16L;
    const auto curvature = [&](Exact u) {
      return billiard::wall_of(curve.jet_at(clamp(u, -1.0L, 1.0L))).curvature;
    };
    // Towards an end, it must either move the curve or differ by more than the noise that is there.
    const auto matters = [&](Exact u, Exact end) {
      const Point way = curve.at(u) - curve.at(end);
      const Point chord = curve.at(1.0L) - curve.at(-1.0L);
      return abs(curvature(u) - curvature((u + end) / 2)) * dot(way, way) > 256 * tolerance_ ||
             abs(curvature(u) - curvature(end)) * dot(chord, chord) > 0x1p16L * tolerance_;
    };
    for (const Exact u :
         sign_changes([&](Exact u) { return curvature(u + kStep) - curvature(u - kStep); })) {
      if (distance(curve.at(u), curve.at(std::copysign(1.0L, u))) > goal_.skin && matters(u, -1) &&
          matters(u, 1))
        return u;
    }
    return std::nullopt;
  }

  static bool turns_little(const Polycurve& curve) {
    const Point first = normalized(curve.jet_at(-1.0L).slope);
    for (int i = 1; i <= kProbes; ++i) {
      if (!(dot(first, normalized(curve.jet_at(probe(i)).slope)) >= kLeastCosine)) return false;
    }
    return true;
  }

  void add_regular(const Polycurve& curve, const Point& to) {
    std::optional<Exact> cut = telling_change(
        curve, [&](Exact u) { return cross(curve.jet_at(u).slope, curve.jet_at(u).bow); });
    if (!cut && goal_.monotone_curvature) cut = curvature_turn(curve);
    if (!cut && (!turns_little(curve) || Spline(curve).length_error() > 4 * tolerance_)) cut = 0;
    if (cut) {
      split(curve, *cut, to);
    } else {
      push(Curve::through(curve, end_, to));
    }
  }

  void split(const Polycurve& curve, Exact u, const Point& to) {
    add(part_of(curve, -1, u), curve.at(u));
    add(part_of(curve, u, 1), to);
  }

  void push(const Curve& curve) {
    curves_.push_back(curve);
    end_ = curve.to;
  }

  FitGoal goal_;
  Exact tolerance_, least_;
  Point end_;
  std::vector<Curve> curves_;
};

/// Covers a tracing with polynomials, each as long as the tolerance allows.
class Fitter {
 public:
  Fitter(const Tracing& tracing, const Frame& frame, const FitGoal& goal)
      : tracing_(tracing),
        goal_(goal),
        unit_(frame.unit),
        center_(frame.to_table(tracing.center())),
        least_(16 * max(frame.join_distance(), 2 * goal.skin)),
        tolerance_(goal.skin / 64),
        from_(tracing.samples().front().parameter),
        last_(tracing.samples().back().parameter) {
    for (const Tracing::Sample& sample : tracing.samples())
      tolerance_ = max(tolerance_, tracing.noise() * max(1.0L, length(sample.point) / unit_));
  }

  std::vector<Curve> run() {
    Shaper shaper(goal_, tolerance_, least_, at(from_));
    for (Exact width = last_ - from_; from_ < last_;) {
      Exact to = longest_fit(width);
      if (const Polycurve curve = polynomial(to); to == last_ || is_long(curve)) {
        shaper.add(curve, at(to));
      } else {
        to = past_singularity();
        shaper.add_segment(at(to));
      }
      if (shaper.size() > kMostSplines)
        tracing_.fail(to, "is too intricate: it takes over 20,000 pieces");
      width = to - from_;
      from_ = to;
    }
    return shaper.finish(at(tracing_.is_closed() ? tracing_.samples().front().parameter : last_));
  }

 private:
  Point at(Exact parameter) const { return tracing_.at(parameter) / unit_ + center_; }
  Exact parameter_at(Exact u, Exact to) const { return std::lerp(from_, to, (u + 1) / 2); }

  Polycurve polynomial(Exact to) const {
    return interpolate<kPatchDegree>([&](Exact u) { return at(parameter_at(u, to)); });
  }

  bool is_long(const Polycurve& curve) const {
    return max(distance(curve.at(-1.0L), curve.at(1.0L)),
               distance(curve.at(-1.0L), curve.at(0.0L))) > least_;
  }

  /// As a share of the tolerance. Above 1, it may be an underestimate.
  Exact error_up_to(Exact to) const {
    const Polycurve curve = polynomial(to);
    Exact worst = 0;
    for (int i = 1; i < 2 * kPatchDegree; i += 2) {
      const Exact u = chebyshev_node<2 * kPatchDegree>(i);
      worst = max(worst, error_near(curve, u, at(parameter_at(u, to)), tolerance_ / 4));
    }
    const auto& samples = tracing_.samples();
    for (auto sample = std::ranges::upper_bound(samples, from_, {}, &Tracing::Sample::parameter);
         sample->parameter < to && worst <= tolerance_; ++sample) {
      const Exact u = 2 * (sample->parameter - from_) / (to - from_) - 1;
      worst = max(worst, error_near(curve, u, sample->point / unit_ + center_, tolerance_ / 4));
    }
    return worst / tolerance_;
  }

  /// On a smooth curve the error grows steadily, and a rough end will do. At a kink it leaps, and
  /// the search goes on until it has found the kink to rounding.
  Exact longest_fit(Exact guess) const {
    Exact good = from_;
    Exact bad = min(from_ + guess, last_);
    Exact error = error_up_to(bad);
    while (error <= 1) {
      if (bad == last_) return last_;
      good = std::exchange(bad, min(bad + (bad - from_), last_));
      error = error_up_to(bad);
    }
    while (error > 4 || bad - good > (good - from_) / 8) {
      const Exact middle = (good + bad) / 2;
      if (middle <= good || middle >= bad || bad - good < 0x1p-70L * (last_ - from_)) break;
      const Exact middle_error = error_up_to(middle);
      (middle_error <= 1 ? good : bad) = middle;
      if (middle_error > 1) error = middle_error;
    }
    // Leave no sliver for the end.
    const Exact rest = last_ - good;
    const bool is_smooth = bad - good > (good - from_) / 1024;
    return is_smooth && rest < (good - from_) / 8 ? (from_ + last_) / 2 : good;
  }

  Exact past_singularity() const {
    const Point start = at(from_);
    const auto is_clear = [&](Exact parameter) { return distance(at(parameter), start) > least_; };
    Exact near = from_;
    Exact far = from_;
    for (Exact step = 0x1p-70L * (last_ - from_); far < last_ && !is_clear(far); step *= 2)
      near = std::exchange(far, min(from_ + step, last_));
    for (int i = 0; i < 64 && distance(at(far), start) > 2 * least_; ++i)
      (is_clear((near + far) / 2) ? far : near) = (near + far) / 2;
    if (distance(at(far), start) > 4 * least_) tracing_.fail(far, "jumps, or is not finite,");
    return far;
  }

  const Tracing& tracing_;
  FitGoal goal_;
  Exact unit_;
  Point center_;
  Exact least_;  ///< The shortest curve, well above the distance at which ends join.
  Exact tolerance_;
  Exact from_, last_;
};

}  // namespace

std::vector<Curve> fit(const Tracing& tracing, const Frame& frame, const FitGoal& goal) {
  return Fitter(tracing, frame, goal).run();
}

}  // namespace carom::table
