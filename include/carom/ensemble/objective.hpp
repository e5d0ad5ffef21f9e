#pragma once

#include "carom/ensemble/totals.hpp"
#include "carom/math/dual.hpp"
#include "carom/math/tape.hpp"

namespace carom {

/// What a loss can read of a member's final state.
enum class Quantity : unsigned char { kX, kY, kZ, kVx, kVy, kVz, kColour, kDoor, kTime };
constexpr int kQuantities = static_cast<int>(Quantity::kTime) + 1;

/// A scene's loss and its derivatives, as tapes among the run's numbers. It is in the scene's
/// units.
struct Objective {
  struct Tape {
    double first = 0, steps = 0;
  };
  struct Variable {
    double body, quantity;
    Tape partial;  ///< The derivative of the loss by it.
  };

  Tape loss;
  u32 first_variable = 0, variables = 0;
  u32 first_partial = 0, parameters = 0;  ///< Tapes of the derivatives by parameters that it names.
  Moments means;                          ///< Of the loss, and then of each derivative.
  int record = -1;                        ///< Where a member's own loss is kept, if anywhere.

  /// `read(body, quantity)` gives a double, or a dual with the derivatives from `first_slope` on.
  /// `values` has room for the variables.
  template <class Read>
  CAROM_FN auto evaluate(const double* numbers, double* values, u32 first_slope, Read read) const {
    const auto* list = reinterpret_cast<const Variable*>(numbers + first_variable);
    const auto state = [&](u32 i) CAROM_LAMBDA {
      return read(row_at(list[i].body), static_cast<Quantity>(row_at(list[i].quantity)));
    };
    const auto run = [&](const Tape& tape) CAROM_LAMBDA {
      return run_tape(reinterpret_cast<const TapeStep<double>*>(numbers + row_at(tape.first)),
                      row_at(tape.steps), values);
    };
    for (u32 i = 0; i < variables; ++i) values[i] = value_of(state(i));
    decltype(state(0)) result = run(loss);
    if constexpr (!Plain<decltype(result)>) {
      const auto* partials = reinterpret_cast<const Tape*>(numbers + first_partial) + first_slope;
      for (u32 k = 0; k < slopes_from(first_slope); ++k) result.slope[k] = run(partials[k]);
      for (u32 i = 0; i < variables; ++i) {
        const Dual<double> variable = state(i);
        const double partial = run(list[i].partial);
        // What does not change adds nothing, even where the loss is infinitely steep.
        for (int k = 0; k < kSlopes; ++k)
          result.slope[k] += variable.slope[k] != 0 ? partial * variable.slope[k] : 0;
      }
    }
    return result;
  }

  template <class Sink>
  CAROM_FN void add_loss(Sink& sink, double member, double value) const {
    add(sink, 0, value);
    if (record >= 0) sink.record_of(member)[record] = value == value ? value : not_a_number();
  }

  template <class Counter>
  CAROM_FN void add_slopes(Counter& counter, u32 first_slope, const Dual<double>& value) const {
    for (u32 k = 0; k < slopes_from(first_slope); ++k)
      add(counter, 1 + first_slope + k, value.slope[k]);
  }

  /// Larger numbers, and NaN, are left out of the means: their squares would not fit a sum.
  static constexpr double kLargest = 1e26;

 private:
  CAROM_FN u32 slopes_from(u32 first) const { return min<u32>(parameters - first, kSlopes); }

  template <class Counter>
  CAROM_FN void add(Counter& counter, u32 which, double value) const {
    if (abs(value) < kLargest) means[which].add(counter, value, 0);
  }
};

}  // namespace carom
