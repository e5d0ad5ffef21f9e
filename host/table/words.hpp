#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "carom/billiard/layout.hpp"
#include "host/table/curve.hpp"

// What the parts of the table compiler share.

namespace carom::table {

template <class Scalar, class Record>
void append(std::vector<Scalar>& words, const Record& record) {
  const auto numbers =
      std::bit_cast<std::array<Scalar, billiard::kWordsIn<Record, Scalar>>>(record);
  words.append_range(numbers);
}

template <class Scalar, class Record>
billiard::Section append_section(std::vector<Scalar>& words, const std::vector<Record>& records) {
  const billiard::Section section{static_cast<int>(words.size()), static_cast<int>(records.size())};
  for (const Record& record : records) append(words, record);
  return section;
}

/// Numbers are worked out in Exact, but for the reference, whose unit vectors need all its digits.
template <class Scalar>
using Working = std::conditional_t<sizeof(Scalar) <= sizeof(double), Exact, Wide>;

template <class Real>
Vec2<Real> middle_of_chord(const Curve& curve) {
  return (convert<Real>(curve.from) + convert<Real>(curve.to)) / Real{2};
}

/// The normal at the middle of a segment or arc, which is that of its chord.
template <class Real>
Vec2<Real> axis_of(const Curve& curve) {
  if (curve.is_circle()) return convert<Real>(-curve.normal_at(0));
  return left_of(normalized(convert<Real>(curve.to) - convert<Real>(curve.from)));
}

template <class Real>
Real level_of(const Curve& line) {
  return dot(axis_of<Real>(line), middle_of_chord<Real>(line));
}

}  // namespace carom::table
