#include "carom/result.hpp"

#include <algorithm>
#include <stdexcept>

namespace carom {
namespace {

template <class Named>
const Named& named(const std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found == all.end()) throw std::out_of_range("the result has no " + std::string(name));
  return *found;
}

}  // namespace

const Estimate& Result::estimate(std::string_view name) const { return named(estimates, name); }
const Array& Result::array(std::string_view name) const { return named(arrays, name); }
const Sheet& Result::sheet(std::string_view name) const { return named(sheets, name); }

bool Result::succeeded() const {
  return counts.lost == 0 && counts.frozen == 0 &&
         (counts.singular == 0 || counts.singular < counts.members) &&
         std::ranges::all_of(checks, &Check::passed);
}

}  // namespace carom
