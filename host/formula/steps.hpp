#pragma once

#include "carom/math/series_program.hpp"
#include "host/formula/graph.hpp"

namespace carom::formula {

/// The steps that give the values of some expressions.
struct Steps {
  /// It adds the numbers that it needs to a list that several may share.
  Steps(std::span<const Expression> wanted, std::vector<double>& numbers) {
    extend(wanted, numbers);
  }

  void extend(std::span<const Expression> wanted, std::vector<double>& numbers);

  u32 value_of(Expression part) const { return places_.at(part.index); }

  std::vector<series::Step> steps;

 private:
  u32 add(Operation operation, u32 a, u32 b);
  u32 add_number(double number, std::vector<double>& numbers);
  u32 add_power(u32 base, double exponent, std::vector<double>& numbers);

  std::map<std::size_t, u32> places_;
  std::map<std::tuple<Operation, u32, u32>, u32> known_;
};

}  // namespace carom::formula
