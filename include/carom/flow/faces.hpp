#pragma once

#include "carom/flow/approach.hpp"
#include "carom/flow/dynamics.hpp"

// Where a step meets an ordinary wall. Each face is the zero of a function that is about the depth
// behind it, and that goes on beyond its ends.

namespace carom::flow {

/// A wall's function at a point, with its derivatives by x, y and t.
struct Touch {
  double value;
  Vec2<double> gradient;
  double rate;
  // Only a perturbation needs these.
  Vec2<double> by_x, by_y, by_time;  ///< Of the gradient.
  double rate_by_time;
};
constexpr int kFirstOrderOutputs = 4;
constexpr int kTouchOutputs = sizeof(Touch) / sizeof(double);

class FaceView {
 public:
  CAROM_FN FaceView(const Face& face, const double* numbers)
      : face_(face),
        patch_(face.patch_at < 0 ? nullptr
                                 : reinterpret_cast<const billiard::Patch<double>*>(
                                       numbers + static_cast<u32>(face.patch_at))) {}

  CAROM_FN Touch touch(const Vec2<double>& point) const {
    const Vec2<double> offset = point - face_.point;
    if (patch_ == nullptr) {
      const double bend = face_.curvature;
      return {.value = -dot(offset, fma(bend / 2, offset, face_.normal)),
              .gradient = -fma(bend, offset, face_.normal),
              .by_x = {-bend, 0},
              .by_y = {0, -bend}};
    }
    // A patch is a graph over its chord, and goes straight on from its ends.
    const Vec2<double> along = -left_of(face_.normal);
    const double u = parameter_over(offset);
    const Jet<Vec2<double>> jet = patch_->curve.jet_at(u);
    const Vec2<double> tangent =
        abs(u) < 1 - kOffCusp ? jet.slope : patch_->curve.jet_at(u * (1 - kOffCusp)).slope;
    const double run = dot(tangent, along);
    const Vec2<double> gradient = -left_of(tangent) / run;
    const double bow = 2 * cross(tangent, jet.bow) / (run * run * run);
    return {.value = dot(gradient, point - jet.value),
            .gradient = gradient,
            .by_x = (bow * along.x) * along,
            .by_y = (bow * along.y) * along};
  }

  /// For a point at the face's depth.
  CAROM_FN bool spans(const Vec2<double>& point) const {
    const Vec2<double> offset = point - face_.point;
    return (patch_ == nullptr ? length(offset) : abs(cross(offset, face_.normal))) <=
           face_.reach + kSkin;
  }

  CAROM_FN double arc_length_at(const Vec2<double>& point) const {
    const Vec2<double> offset = point - face_.point;
    if (patch_ != nullptr) return patch_->arc_length.at(parameter_over(offset));
    const double along = cross(offset, face_.normal);
    const double bend = face_.curvature;
    return bend == 0 ? along
                     : atan2(bend * along, fma(bend, dot(offset, face_.normal), 1.0)) / bend;
  }

  /// The first hit from the front, before `limit`.
  CAROM_FN Approach hit(const Track& path, double limit) const {
    const Range bow = bow_along(path, limit);
    // A path that grazes may come within the face's ends only after it has sunk into its plane.
    enum Seeking : unsigned char { kFront, kSurface, kDepth };
    constexpr int kMostSearches = 12;
    int seeking = touch(path[0]).value > 1.5 * kSkin ? kFront : kSurface;
    Approach found{0, Approach::kReached};
    CAROM_ROLLED
    for (int i = 0; i < kMostSearches; ++i, seeking = (seeking + 1) % 3) {
      const double sign = seeking == kFront ? -1 : 1;
      const double depth = seeking == kDepth ? kSkin : 0;
      const double level = seeking == kFront ? kSkin / 2 : depth;
      const auto f = [&](double s) CAROM_LAMBDA {
        const State<double> there = path.at(s);
        const Touch wall = touch(there.position);
        return Sloped{sign * (wall.value - level), sign * dot(wall.gradient, there.velocity)};
      };
      found = approach(f, seeking == kFront ? -bow.low : bow.high, found.at, limit, kEpsilon);
      if (found.end != Approach::kReached) return found;
      if (seeking != kFront && spans(path.at(found.at).position)) return found;
    }
    return {found.at, Approach::kUndecided};
  }

 private:
  static constexpr double kSkin = billiard::kSkin<double>;
  /// A patch may end in a cusp, where it has no tangent.
  static constexpr double kOffCusp = 0x1p-30;

  CAROM_FN double parameter_over(const Vec2<double>& offset) const {
    const Vec2<double> along = -left_of(face_.normal);
    const double place = dot(offset, along);
    if (abs(place) >= face_.reach) return times_sign(1.0, place);
    return rising_root(
        [&](double u) CAROM_LAMBDA {
          const Jet<Vec2<double>> jet = patch_->curve.jet_at(u);
          return Jet<double>{dot(jet.value - face_.point, along) - place, dot(jet.slope, along),
                             dot(jet.bow, along)};
        },
        place / face_.reach);
  }

  /// Bounds the second derivative of the face's function.
  CAROM_FN Range bow_along(const Track& path, double limit) const {
    const int degree = path.x.degree;
    const Vec2<double> gradient = patch_ == nullptr ? touch(path[0]).gradient : -face_.normal;
    const Range flat =
        bow_of([&](int j) CAROM_LAMBDA { return dot(gradient, path[j]); }, degree, limit);
    if (face_.curvature == 0 && patch_ == nullptr) return flat;

    const double pull =
        bow_of([&](int j) CAROM_LAMBDA { return sum_of_sizes(path[j]); }, degree, limit).high;
    const double speed = length(path[1]);
    const double fastest = fma(pull, limit, speed);
    const double slowest = not_negative(fma(-pull, limit, speed));
    // For an arc, these bound the second derivative of half the squared displacement.
    const double swerve = patch_ == nullptr ? pull * limit * fastest : 0;
    const double most = -face_.curvature * fma(fastest, fastest, swerve);
    const double least = patch_ == nullptr ? -face_.curvature * fma(slowest, slowest, -swerve) : 0;
    const double tilt = patch_ == nullptr ? 0 : pull;  // A patch's slope is at most 1.
    return {flat.low + min(least, most) - tilt, flat.high + max(least, most) + tilt};
  }

  const Face& face_;
  const billiard::Patch<double>* patch_;
};

struct FaceHit : Approach {
  u32 face;
};

/// The first face that a path hits before `limit`. It stays in the box from `low` to `high`.
CAROM_CALLED FaceHit first_face(Faces faces, const double* numbers, const u32* lists, Track path,
                                Vec2<double> low, Vec2<double> high, double limit) {
  const billiard::Grid<double> grid{faces.frame, faces.columns, faces.rows, lists + faces.lists};
  FaceHit first{{limit, Approach::kClear}, 0};
  CAROM_ROLLED
  for (int row = grid.row_of(low.y); row <= grid.row_of(high.y); ++row) {
    CAROM_ROLLED
    for (int column = grid.column_of(low.x); column <= grid.column_of(high.x); ++column) {
      grid.visit_cell(row * grid.columns + column, [&](u32 index) CAROM_LAMBDA {
        const Face& face = reinterpret_cast<const Face*>(numbers + faces.at)[index];
        const Vec2<double> corner{max(face.low.x, low.x), max(face.low.y, low.y)};
        if (corner.x > min(face.high.x, high.x) || corner.y > min(face.high.y, high.y)) return;
        // Of the cells that list it, only one takes it.
        if (grid.column_of(corner.x) != column || grid.row_of(corner.y) != row) return;
        const Approach found = FaceView(face, numbers).hit(path, first.at);
        if (found.end != Approach::kClear) first = {found, index};
      });
    }
  }
  return first;
}

}  // namespace carom::flow
