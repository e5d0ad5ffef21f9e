#pragma once

#include "carom/flow/world.hpp"

// One step of the Taylor method: its series, and how far they may be followed.

namespace carom::flow {

/// What ends a step, if no watch or face does.
enum NoEvent : signed char { kOwnLength = -1, kTimeIsUp = -2, kSingularity = -3 };

/// A step of one member, with its dense output. Its parameter runs from 0 to `length`.
struct Arc {
  Track position, velocity;
  double time, unit, length;

  CAROM_FN double time_at(double s) const { return fma(s, unit, time); }
  CAROM_FN State<double> at(double s) const {
    return {position.at(s).position, velocity.at(s).position};
  }
};

template <class Real>
struct Stride {
  series::Room<Real> room;
  int order;
  Real time, unit;
  Real length;  ///< In units. Zero in lanes that have ended.
  Real event;

  CAROM_FN Vec2<Real> term(u32 first, int j) const { return {room[first][j], room[first + 1][j]}; }
  /// Of a pair of coordinates, or of their rates.
  CAROM_FN int degree_of(u32 first) const { return order + (first < series::kVx ? 2 : 1); }
  CAROM_FN Vec2<Real> change(u32 first, const Real& at) const {
    return {series::change(room[first], degree_of(first), at),
            series::change(room[first + 1], degree_of(first), at)};
  }
  CAROM_FN Track track(u32 first, int i) const {
    return Track::of(room, first, degree_of(first), i);
  }
  CAROM_FN Arc arc(int i, u32 first = series::kX) const {
    return {track(first, i), track(first + series::kVx, i), lane(time, i), lane(unit, i),
            lane(length, i)};
  }
};

/// Finds how long a step may be, given its series.
template <class Real>
class Pacer {
 public:
  using Mask = MaskOf<Real>;

  CAROM_FN Pacer(const World& world, const series::Outline& outline, Stride<Real>& stride)
      : world_(world), dynamics_(world.dynamics), outline_(outline), stride_(stride) {}

  /// Sets the stride's length and event, and gives the unit for the next.
  CAROM_FN Real pace(const Mask& running, const Vec2<Real>& offset, const Real& time_left) {
    Real& length = stride_.length;
    const Real error = dynamics_.is_exact ? Real(0) : relative_error();
    length = length_for(error);
    // The distance is convex in the length, so cutting the length cuts it by as much or more.
    const Vec2<Real> start = stride_.term(series::kX, 0);
    const Vec2<Real> swerve{beyond_linear(series::kX, stride_.order + 2),
                            beyond_linear(series::kY, stride_.order + 2)};
    const Real distance = fma(sum_of_sizes(stride_.term(series::kX, 1)), length, sum_of_sizes(swerve));
    const Real farthest = dynamics_.is_periodic ? Real(dynamics_.stride) : dynamics_.stride * size_at(start);
    const Real share = min(farthest / distance, Real(1));
    length = length * share;
    natural_ = length;

    stride_.event = select(time_left <= length * stride_.unit, Real(kTimeIsUp), Real(kOwnLength));
    length = min(time_left / stride_.unit, length);
    open_ = running && error + distance < Real(kLargest);
    dynamics_.watches.template for_each<Watch>(
        world_.lists, [&](const Watch& watch, u32 index) CAROM_LAMBDA { follow(watch, index); });
    if (world_.has_faces()) meet_faces(share * share * swerve);

    const Vec2<Real> pull{stride_.room.values[outline_.accelerations[0]],
                          stride_.room.values[outline_.accelerations[1]]};
    
    const auto is_lame = running && (!open_ || natural_ * stride_.unit < Real(kLeastUnit));
    if (any(is_lame)) [[unlikely]]
      limp(is_lame, pull);
    const Vec2<Real> place = start + offset;
    const auto is_strained = running && !(abs(pull.x * place.x) + abs(pull.y * place.y) < kMostStrain * size_at(place));
    stride_.event = select(is_strained, Real(kSingularity), stride_.event);
    length = zero_unless(running && stride_.event != Real(kSingularity), length);
    return clamp(natural_ * stride_.unit, Real(kLeastUnit), Real(kMostUnit));
  }

 private:
  static constexpr double kLargest = 1e300;
  static constexpr double kLeastUnit = 0x1p-50, kMostUnit = 0x1p50;
  /// Beyond this force, rounding the position changes the energy by over 1e-8 of a typical one.
  static constexpr double kMostStrain = 0x1p26;
  /// The last terms' sum may be so many tolerances: the first term left out is then below one.
  static constexpr double kErrorInTerms = 2 * kTelling;
  /// Exponents need few digits. With this, a perturbation seldom changes a step.
  static constexpr double kSlackOfPerturbation = 0x1p-16;
  /// A wall that is out of reach need not be known as well as one that is hit.
  static constexpr double kSlackOfFarWalls = 0x1p10;

  /// Σ |term j|·at^(j − `from`) over the last terms, each as large as the last would then be.
  CAROM_FN Real last_terms(const Real* terms, int degree, const Real& at) const {
    Real sum = abs(terms[degree]);
    double weight = 1;
    CAROM_UNROLL
    for (int i = 1; i < kTelling; ++i) {
      weight *= dynamics_.decay;
      sum = fma(sum, at, weight * abs(terms[degree - i]));
    }
    return sum;
  }

  /// Bounds the sum of the terms from order 2 to `degree`, and of `higher` ones after them.
  CAROM_FN Real beyond_linear(u32 series, int degree, Real higher = Real(0)) const {
    const Real* terms = stride_.room[series];
    const Real length = stride_.length;
    CAROM_GPU_UNROLL
    for (int j = degree; j > 1; --j) higher = fma(higher, length, abs(terms[j]));
    return higher * length * length;
  }

  /// Of a step of one unit, in tolerances. A position is the velocity's integral, and follows.
  CAROM_FN Real relative_error() const {
    const auto error_of = [&](u32 first, const Real& least) CAROM_LAMBDA {
      const int degree = stride_.order + 1;
      return (last_terms(stride_.room[first], degree, Real(1)) +
              last_terms(stride_.room[first + 1], degree, Real(1))) /
             (sum_of_sizes(stride_.term(first, 0)) + sum_of_sizes(stride_.term(first, 1)) + least);
    };
    Real error = error_of(series::kVx, Real(0x1p-30));
    if (outline_.coordinates > 2) {
      const Real own = error_of(series::kShiftVx, sum_of_sizes(stride_.term(series::kShiftX, 0)) + 1e-200);
      // A NaN in either stays.
      error = select(own * kSlackOfPerturbation <= error, error, fma(own, Real(kSlackOfPerturbation), error));
    }
    return error * (1 / (kErrorInTerms * dynamics_.tolerance));
  }

  /// A little less than error^(−1/degree), and at most 7.
  CAROM_FN Real length_for(const Real& error) const {
    Real twos;
    for (int i = 0; i < Lanes<Real>::kCount; ++i)
      set_lane(twos, i, static_cast<double>(static_cast<int>(bit_cast<u64>(lane(error, i)) >> 32)));
    twos = fma(twos, Real(-0x1p-20), Real(1023));
    const int degree = stride_.order + 1;
    constexpr double kLogOfTwo = 0.6931471805599453;
    const Real rate = select(twos > Real(0), Real(kLogOfTwo / degree), Real(kLogOfTwo / max(degree - kTelling + 1, 1)));
    Real length = fma(clamp(twos * rate, Real(-32), Real(2)), Real(1.0 / 64), Real(1));
    CAROM_UNROLL
    for (int i = 0; i < 6; ++i) length = length * length;
    return length;
  }

  CAROM_FN void follow(const Watch& watch, u32 index) {
    const Real* terms = stride_.room[watch.series];
    const Real value = stride_.room.values[watch.value];
    const Real scale = stride_.room.values[watch.scale];
    Real& length = stride_.length;
    const Real linear = scale * terms[1] * length;
    const Real rest =
        abs(scale) * (dynamics_.is_exact || watch.kind == Watching::kGuard
                          ? beyond_linear(watch.series, stride_.order)
                          : beyond_linear(watch.series, stride_.order - kTelling,
                                          last_terms(terms, stride_.order, length) * far_weight()));
    open_ = open_ && abs(value) + abs(linear) + rest < Real(kLargest);
    if (watch.kind == Watching::kGuard) {
      const Real allowed = length * value / (abs(linear) + rest);
      stride_.event = select(allowed < length, Real(kOwnLength), stride_.event);
      natural_ = select(allowed < length, allowed, natural_);
      length = min(allowed, length);
      return;
    }
    const auto is_near = open_ && value + max(linear, Real(0)) + rest >= Real(0) && scale != Real(0);
    for_each_lane(is_near, [&](int i) CAROM_LAMBDA {
      stop(i, index,
           approach_formula(Strand::of(terms, stride_.order, i), lane(value, i), lane(scale, i),
                            lane(length, i), kTelling * dynamics_.tolerance,
                            dynamics_.is_exact ? 0 : dynamics_.decay));
    });
  }

  /// Counts the last terms so much larger that a wall is out of reach only if they are negligible.
  CAROM_FN double far_weight() const {
    const double decay = dynamics_.decay;
    return max(1 / (kSlackOfFarWalls * dynamics_.tolerance), 8 / (decay * decay * decay));
  }

  CAROM_FN void meet_faces(const Vec2<Real>& swerve) {
    const Vec2<Real> from = stride_.term(series::kX, 0);
    const Vec2<Real> to = fma(stride_.length, stride_.term(series::kX, 1), from);
    const Vec2<Real> low = Vec2<Real>{min(from.x, to.x), min(from.y, to.y)} - swerve;
    const Vec2<Real> high = Vec2<Real>{max(from.x, to.x), max(from.y, to.y)} + swerve;
    for_each_lane(open_, [&](int i) CAROM_LAMBDA {
      const FaceHit hit =
          first_face(dynamics_.faces, world_.numbers, world_.lists, stride_.track(series::kX, i),
                     lane(low, i), lane(high, i), lane(stride_.length, i));
      stop(i, dynamics_.watches.count + hit.face, hit);
    });
  }

  CAROM_FN void stop(int i, u32 event, const Approach& found) {
    const bool is_reached = found.end == Approach::kReached;
    if (!is_reached && found.at == lane(stride_.length, i)) return;
    set_lane(stride_.length, i, found.at);
    set_lane(stride_.event, i, is_reached ? static_cast<double>(event) : double{kOwnLength});
    if (!is_reached) set_lane(natural_, i, max(found.at, lane(natural_, i) / 64));
  }

  /// Where series overflow, the step is tried again in a smaller unit. In the least unit, a point
  /// where a mild force is not smooth is passed with one step of Euler's, within rounding.
  CAROM_FN void limp(const Mask& is_lame, const Vec2<Real>& pull) {
    const auto is_last = stride_.unit <= Real(kLeastUnit);
    const auto is_mild = sum_of_sizes(pull) + sum_of_sizes(stride_.term(series::kVx, 0)) < Real(0x1p10);
    const auto is_wanted = is_lame && (!open_ || is_last);
    CAROM_ROLLED
    for (u32 i = 0; i < outline_.coordinates; ++i) {
      CAROM_ROLLED
      for (int j = 1; j <= stride_.order + 1; ++j) {
        const Real rate = j == 1 ? stride_.room.values[outline_.accelerations[i]] * stride_.unit : Real(0);
        Real& velocity = stride_.room[series::kVx + i][j];
        Real& position = stride_.room[series::kX + i][j + 1];
        velocity = select(is_wanted, zero_unless(abs(rate) < Real(kLargest), rate), velocity);
        position = zero_unless(!is_wanted, position);
      }
    }
    
    stride_.length = select(is_wanted, zero_unless(is_last, Real(1)), stride_.length);
    natural_ = select(is_wanted, select(is_last, Real(1), Real(0x1p-8)), natural_);
    stride_.event = select(is_wanted, select(is_last && !is_mild, Real(kSingularity), Real(kOwnLength)), stride_.event);
  }

  const World& world_;
  const Dynamics& dynamics_;
  const series::Outline outline_;
  Stride<Real>& stride_;
  Real natural_{};     ///< The length that the step would have without its event.
  Mask open_{false};  ///< Running, and with series that are finite.
};

}  // namespace carom::flow
