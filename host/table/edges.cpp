#include "host/table/edges.hpp"

#include <algorithm>
#include <array>

namespace carom::table {
namespace {

constexpr std::size_t kMostWithoutGrid = 96;
constexpr std::array<Point, 4> kCompass{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

struct Stop {
  Exact order;  ///< A place, or on a spline its parameter.
  Point point;
};

/// The ends of a curve, and the points between at which it runs along an axis.
std::vector<Stop> stops_of(const Curve& curve) {
  std::vector<Stop> stops{{curve.spline ? -1.0L : 0.0L, curve.from}, {1, curve.to}};
  stops.reserve(6);
  const bool begins_at_right =
      curve.is_circle() && curve.from.y == curve.center.y && curve.from.x > curve.center.x;
  for (std::size_t i = 0; i < kCompass.size() && !curve.is_straight(); ++i) {
    const Point& direction = kCompass.at(i);
    if (curve.spline) {
      const auto parameter = i < 2 ? curve.spline->turning_point(direction) : std::nullopt;
      if (parameter) stops.push_back({*parameter, curve.spline->curve().at(*parameter)});
      continue;
    }
    // Most circles are whole, and spare the arc tangent.
    const Exact quarters = static_cast<Exact>(curve.sweep > 0 ? i : kCompass.size() - i);
    const Exact place = begins_at_right ? quarters / 4 : curve.place_towards(direction);
    if (place > 0 && place < 1) stops.push_back({place, curve.center + curve.radius * direction});
  }
  std::ranges::sort(stops, {}, &Stop::order);
  return stops;
}

}  // namespace

template <class Scalar>
void Edges<Scalar>::add(const Curve& curve) {
  const std::vector<Stop> stops = stops_of(curve);
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Point& from = stops[i - 1].point;
    const Point& to = stops[i].point;
    if (from == to) continue;
    const Box box = Box::around(from).with(Box::around(to));
    Point middle = (from + to) / 2.0L;
    Point normal = left_of(normalized(to - from));
    const Exact turning = curve.is_arc() ? curve.turning_at(0) : 0;
    if (curve.is_arc()) {
      middle = fma(curve.radius, normalized(middle - curve.center), curve.center);
      normal = turning * (curve.center - middle);
    }
    edges.push_back({convert<Scalar>(box.low), convert<Scalar>(box.high),
                     static_cast<Scalar>(to.x > from.x ? to.y : from.y), convert<Scalar>(middle),
                     convert<Scalar>(normal), static_cast<Scalar>(-turning / 2)});
    if (!curve.spline) continue;
    edges.back().curve = static_cast<Scalar>(curves.size());
    curves.push_back(
        rounded<Scalar>(part_of(curve.spline->curve(), stops[i - 1].order, stops[i].order)));
  }
}

template <class Scalar>
void Edges<Scalar>::finish() {
  using Loops = billiard::Loops<Scalar>;
  if (edges.size() <= kMostWithoutGrid) return;
  std::vector<Box> boxes(edges.size());
  std::ranges::transform(edges, boxes.begin(), [](const billiard::Edge<Scalar>& edge) {
    return Box{convert<Exact>(edge.low), convert<Exact>(edge.high)};
  });
  const Box region = std::ranges::fold_left(boxes, boxes.front(), &Box::with);
  cells = CellLists<Scalar>(region, static_cast<Exact>(edges.size()) / 2, boxes);

  const billiard::Grid<Scalar> grid = cells.view();
  std::vector<bool> flips(static_cast<std::size_t>(grid.columns) * (grid.rows + 1));
  for (u32 i = 0; i < boxes.size(); ++i) {
    const auto [left, right, bottom, top] = cells.block_of(boxes[i]);
    // Edges that begin at its right end are listed from this column on.
    const int next_listed = cells.block_of(Box::around(boxes[i].high)).left;
    for (int column = left; column <= right; ++column) {
      const bool reaches_on = column < next_listed;
      for (int row = bottom; row <= top; ++row)
        cells.add(column, row, 4 * i + (reaches_on ? Loops::kReachesOn : 0));
      if (reaches_on) flips[(top + 1) * grid.columns + column].flip();
    }
  }
  for (int column = 0; column < grid.columns; ++column) {
    bool odd = false;
    for (int row = 0; row < grid.rows; ++row) {
      odd = odd != flips[row * grid.columns + column];
      if (odd) cells.add(column, row, Loops::kOddBelow);
    }
  }
  cells.finish();
}

template struct Edges<float>;
template struct Edges<double>;
template struct Edges<Exact>;

}  // namespace carom::table
