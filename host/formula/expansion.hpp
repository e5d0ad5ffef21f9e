#pragma once

#include <set>

#include "carom/math/series_program.hpp"
#include "host/formula/graph.hpp"

namespace carom::formula {

/// Derives the recurrences for the Taylor terms of formulas of series::Variable, from order 1 on.
///
/// A formula's term is kept as a linear form: a sum of series and tails, with weights that are
/// values. Only what a tail reads needs a series of its own. Tails do not see constants, so
/// (x − a)², (x − b)² and x² share one, and two tails with a common factor become one.
class Expansion {
 public:
  /// The terms of a formula are those of a series, times a value.
  struct Scaled {
    u32 series;
    Expression scale;
  };

  /// A series, or a convolution of two.
  struct Atom {
    enum Kind : unsigned char { kSeries, kProduct, kChainSum, kChain };

    Kind kind;
    u32 a, b = 0;

    auto operator<=>(const Atom& other) const = default;
  };
  using Form = std::map<Atom, Expression>;

  struct Row {
    u32 to;  ///< A place among the terms.
    Form form;
  };

  explicit Expansion(Graph& graph) : graph_(graph) {}

  /// Makes this the rate of a velocity.
  void accelerate(u32 velocity, Expression rate);
  Scaled series_of(Expression f);

  /// In an order in which they can be summed.
  const std::vector<Row>& rows() const { return rows_; }
  u32 series_count() const { return series_count_; }

  // What a step must watch, in order that the series hold. Expanding these may add more.

  /// Where these pass through zero, a function changes its branch.
  std::set<Expression> switches;
  /// Formulas that a step may change by only so much, or a function of theirs that is too small to
  /// see could rise and fall within it.
  std::set<std::pair<Expression, Expression>> guards;

 private:
  const Form& form_of(Expression f);
  Form product_form(Expression f);
  void expand_function(Expression f);
  Form function_form(Expression f, u32 own);
  void note_breaks(Expression f);
  void note_power(Expression f);
  Scaled series_for(Form form);
  Form merged(Form form);

  Graph& graph_;
  std::map<Expression, Form> forms_;
  std::map<Form, u32> series_;
  std::map<Expression, std::pair<Expression, int>> powers_;  ///< Products of a formula with itself.
  std::vector<Row> rows_;
  u32 series_count_ = series::kTime + 1;
};

/// The degree in time of a formula along a parabola, or none if it is no polynomial.
std::optional<int> degree_of(Expression f, int degree_of_position);

}  // namespace carom::formula
