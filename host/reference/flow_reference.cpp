#include "host/reference/flow_reference.hpp"

#include <array>

#include "carom/math/series.hpp"
#include "host/formula/formula.hpp"

namespace carom {

/// The series' steps find this in place of the functions that are good only for doubles.
template <>
CAROM_FN long double apply(Operation operation, const long double& a, const long double& b) {
  return formula::compute(operation, a, b);
}

namespace reference {

flow::State<long double> fly(const Model& model, const flow::Member<double>& member,
                             long double time) {
  using Real = long double;
  using namespace series;
  constexpr int kSteps = 4;
  const flow::Dynamics& dynamics = model.dynamics.value();
  Listing listing = dynamics.listing;
  listing.order = kMostOrder;
  std::vector<Real> values(listing.steps.count);
  std::vector<Real> tails(listing.tails);
  std::vector<Real> terms(std::size_t{listing.series} * kTerms);
  const Room<Real> room{values.data(), tails.data(), terms.data()};

  const Vec2<Real> offset = convert<Real>(dynamics.origin) +
                            Real{member.cell.x} * convert<Real>(dynamics.lattice.first) +
                            Real{member.cell.y} * convert<Real>(dynamics.lattice.second);
  const auto [position, velocity] = member.state();
  std::array<Real, kVariables> now{
      position.x, position.y, 0, 0, velocity.x, velocity.y, 0, 0, member.path, offset.x, offset.y};
  for (int i = 0; i < kSteps; ++i) {
    expand(Listed{listing, model.lists.data()}, &model.numbers[dynamics.numbers_at], now.data(),
           time / kSteps, room);
    for (const u32 variable : {kX, kY, kVx, kVy})
      now.at(variable) += change(room[variable], kMostOrder + 1, Real{1});
    now[kTime] += time / kSteps;
  }
  return {{now[kX], now[kY]}, {now[kVx], now[kVy]}};
}

}  // namespace reference
}  // namespace carom
