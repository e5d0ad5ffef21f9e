#include "host/analysis/statistics.hpp"

namespace carom::analysis {

Measured Measured::operator*(double factor) const {
  return {value * factor, error ? std::optional(*error * factor) : std::nullopt};
}

Estimate Measured::named(std::string name, std::string unit, std::string note) const {
  return {std::move(name), value, error, std::move(unit), std::move(note)};
}

Sums Sums::in(const Tally& tally, const Moments& place) {
  const auto sum = [&](u32 index) {
    return fixed_sum::value<Wide>(&tally.bins[place.sum_at(index)]);
  };
  return {static_cast<Wide>(tally.bins[place.terms_at()]), sum(0), sum(1), sum(2), sum(3), sum(4)};
}

Sums Sums::of(double x, double y) { return {1, x, y, Wide{x} * x, Wide{x} * y, Wide{y} * y}; }

Sums& Sums::operator+=(const Sums& other) {
  for (const auto sum : {&Sums::terms, &Sums::x, &Sums::y, &Sums::xx, &Sums::xy, &Sums::yy})
    this->*sum += other.*sum;
  return *this;
}

std::optional<Measured> Sums::ratio() const {
  if (y == 0) return std::nullopt;
  const Wide value = x / y;
  if (terms < 2) return Measured{static_cast<double>(value)};
  const Wide residuals = max(xx - 2 * value * xy + value * value * yy, Wide{0});
  return Measured{static_cast<double>(value),
                  sqrt(static_cast<double>(residuals * terms / (terms - 1) / (y * y)))};
}

Measured Sums::mean(double a, double b) const {
  const Wide sum = a * x + b * y;
  return Sums{terms, sum, terms, a * (a * xx + 2 * b * xy) + b * (b * yy), sum, terms}
      .ratio()
      .value();
}

Measured share_of(u64 count, u64 members) {
  const auto some = static_cast<Wide>(count);
  return Sums{.terms = static_cast<Wide>(members), .x = some, .xx = some}.mean_x();
}

}  // namespace carom::analysis
