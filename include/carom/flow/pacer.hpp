#pragma once

#include "carom/flow/stride.hpp"

namespace carom::flow {

/// The times that a step may be expected to take.
constexpr double kLeastUnit = 0x1p-50, kMostUnit = 0x1p40;

/// Finds how long a step may be, given its series.
template <class Real>
class Pacer {
 public:
  using Mask = MaskOf<Real>;

  CAROM_FN Pacer(const World& world, const series::Outline& outline, Stride<Real>& stride)
      : world_(world), dynamics_(world.dynamics), outline_(outline), stride_(stride) {}

  /// Sets the stride's length, its event and the next unit. Gives the lanes whose series hold.
  CAROM_FN Mask pace(const Mask& running, const Vec2<Real>& offset, const Real& time_left) {
    Real& length = stride_.length;
    const Real error = dynamics_.is_exact ? Real(0) : relative_error();
    length = dynamics_.is_exact ? Real(kMostGrowth) : length_for(error);
    // The distance is convex in the length, so cutting the length cuts it by as much or more.
    const Vec2<Real> start = stride_.term(series::kX, 0);
    const Vec2<Real> swerve{beyond_linear(series::kX, stride_.order + 2),
                            beyond_linear(series::kY, stride_.order + 2)};
    const Real distance =
        fma(sum_of_sizes(stride_.term(series::kX, 1)), length, sum_of_sizes(swerve));
    const Real farthest =
        dynamics_.is_periodic ? Real(dynamics_.stride) : dynamics_.stride * size_at(start);
    const Real share = min(farthest / distance, Real(1));
    length = length * share;
    stride_.next_unit = length * stride_.unit;

    stride_.event = select(time_left <= stride_.next_unit, Real(kTimeIsUp), Real(kOwnLength));
    length = min(time_left / stride_.unit, length);
    open_ = running && error + distance < Real(kLargest);
    dynamics_.watches.template for_each<Watch>(
        world_.lists, [&](const Watch& watch, u32 index) CAROM_LAMBDA { follow(watch, index); });
    if (world_.has_faces()) meet_faces(share * share * swerve);

    const Vec2<Real> pull{stride_.room.values[outline_.accelerations[0]],
                          stride_.room.values[outline_.accelerations[1]]};
    open_ = open_ && (stride_.next_unit >= Real(kLeastUnit) || stride_.unit > Real(kLeastUnit));
    if (any(running && !open_)) [[unlikely]]
      limp(running && !open_, time_left);
    const Vec2<Real> place = start + offset;
    const auto is_strained = abs(pull.x * place.x) + abs(pull.y * place.y) >
                             kMostStrain * size_at(place) * size_at(start);
    stride_.event = select(is_strained, Real(kSingularity), stride_.event);
    length = zero_unless(running && stride_.event != Real(kSingularity), length);
    return open_;
  }

 private:
  static constexpr double kLargest = 1e300;
  static constexpr double kMostGrowth = 7;
  /// Beyond this force, rounding the position changes the energy by over 1e-8 of a typical one.
  static constexpr double kMostStrain = 0x1p26;
  /// The last terms' sum may be so many tolerances: the first term left out is then below one.
  static constexpr double kErrorInTerms = 8 * kTelling;
  /// Exponents need few digits. With this, a perturbation seldom changes a step.
  static constexpr double kSlackOfPerturbation = 0x1p-16;
  /// A wall that is out of reach need not be known as well as one that is hit.
  static constexpr double kSlackOfFarWalls = 0x1p10;
  /// A guard acts where its formula is far from zero, and there the first terms lead.
  static constexpr int kGuardedTerms = 4;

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
    Real error = error_of(series::kVx, Real(kLeastSpeedScale));
    if (outline_.coordinates > 2) {
      const Real own =
          error_of(series::kShiftVx, sum_of_sizes(stride_.term(series::kShiftX, 0)) + 1e-200);
      // A NaN in either stays.
      error = select(own * kSlackOfPerturbation <= error, error,
                     fma(own, Real(kSlackOfPerturbation), error));
    }
    return error * (1 / (kErrorInTerms * dynamics_.tolerance));
  }

  /// A little less than error^(−1/degree), and at most about kMostGrowth.
  CAROM_FN Real length_for(const Real& error) const {
    Real twos;
    for (int i = 0; i < Lanes<Real>::kCount; ++i)
      set_lane(twos, i, static_cast<double>(static_cast<int>(bit_cast<u64>(lane(error, i)) >> 32)));
    twos = fma(twos, Real(-0x1p-20), Real(1023));
    const int degree = stride_.order + 1;
    constexpr double kLogOfTwo = 0.6931471805599453;
    const Real rate = select(twos > Real(0), Real(kLogOfTwo / degree),
                             Real(kLogOfTwo / max(degree - kTelling + 1, 1)));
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
    if (watch.kind == Watching::kGuard) {
      const Real change = fma(
          abs(scale), beyond_linear(watch.series, min(stride_.order, kGuardedTerms)), abs(linear));
      stride_.cut(change > value, length * (value / change));
      return;
    }
    const Real rest =
        abs(scale) * (dynamics_.is_exact
                          ? beyond_linear(watch.series, stride_.order)
                          : beyond_linear(watch.series, stride_.order - kTelling,
                                          last_terms(terms, stride_.order, length) * far_weight()));
    open_ = open_ && abs(value) + abs(linear) + rest < Real(kLargest);
    const auto is_near =
        open_ && value + max(linear, Real(0)) + rest >= Real(0) && scale != Real(0);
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
    if (!is_reached)
      set_lane(stride_.next_unit, i,
               max(found.at * lane(stride_.unit, i), lane(stride_.next_unit, i) / 64));
  }

  /// Where series overflow, the step is tried again in a smaller unit. In the least unit, a point
  /// where a mild force is not smooth is passed with one step of Euler's, within rounding.
  CAROM_FN void limp(const Mask& lanes, const Real& time_left) {
    constexpr double kMostMild = 0x1p10;
    Real haste(0);
    CAROM_GPU_UNROLL
    for (u32 i = 0; i < outline_.coordinates; ++i) {
      const Real own = stride_.room.values[outline_.accelerations[i]];
      // At the very tip of a cone the force is 0/0.
      const Real pull = zero_unless(own == own, own);
      if (i < 2) haste = haste + abs(pull) + abs(stride_.room[series::kVx + i][0]);
      CAROM_ROLLED
      for (int j = 1; j <= stride_.order + 1; ++j) {
        Real& velocity = stride_.room[series::kVx + i][j];
        Real& position = stride_.room[series::kX + i][j + 1];
        velocity = select(lanes, j == 1 ? pull * stride_.unit : Real(0), velocity);
        position = zero_unless(!lanes, position);
      }
    }
    const auto is_last = stride_.unit <= Real(kLeastUnit);
    stride_.cut(lanes, zero_unless(is_last, min(time_left / stride_.unit, Real(1))));
    stride_.next_unit = select(lanes, 0x1p-8 * stride_.unit, stride_.next_unit);
    stride_.event =
        select(lanes && is_last && time_left <= stride_.unit, Real(kTimeIsUp), stride_.event);
    stride_.event =
        select(lanes && is_last && !(haste < Real(kMostMild)), Real(kSingularity), stride_.event);
  }

  const World& world_;
  const Dynamics& dynamics_;
  const series::Outline& outline_;
  Stride<Real>& stride_;

  Mask open_{false};  ///< Running, and with series that are finite.
};

}  // namespace carom::flow
