#pragma once

#include <algorithm>
#include <cmath>

#include "carom/result.hpp"

// Short ways into a result's sheets and arrays.

namespace carom::test {

inline std::vector<double> column(const Sheet& sheet, std::string_view name) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(sheet.columns, name) - sheet.columns.begin());
  std::vector<double> values(sheet.rows.size());
  std::ranges::transform(sheet.rows, values.begin(),
                         [&](const auto& row) { return row.at(index); });
  return values;
}

inline Estimate cell(const Sheet& sheet, std::size_t row, const std::string& name,
                     const std::string& error) {
  return {name, column(sheet, name).at(row), column(sheet, error).at(row)};
}

/// The row that begins with this number, but for rounding.
inline std::size_t row_near(const Sheet& sheet, double first) {
  return static_cast<std::size_t>(std::ranges::find_if(sheet.rows,
                                                       [first](const auto& row) {
                                                         return std::abs(row.front() / first - 1) <
                                                                1e-14;
                                                       }) -
                                  sheet.rows.begin());
}

template <class T>
const std::vector<T>& values_of(const Array& array) {
  return std::get<std::vector<T>>(array.values);
}

inline std::vector<std::size_t> shape_of(const Array& array) {
  std::vector<std::size_t> shape(array.axes.size());
  std::ranges::transform(array.axes, shape.begin(),
                         [](const Axis& axis) { return axis.edges.size() - 1; });
  return shape;
}

inline double middle_of(const Axis& axis, std::size_t bin) {
  return (axis.edges.at(bin) + axis.edges.at(bin + 1)) / 2;
}

}  // namespace carom::test
