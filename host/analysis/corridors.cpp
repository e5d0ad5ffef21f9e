#include "host/analysis/corridors.hpp"

#include <algorithm>
#include <numeric>

namespace carom::analysis {
namespace {

using table::Exact;
using table::Point;

/// Corridors narrow as their vectors lengthen.
constexpr int kMostSteps = 5;

bool is_free(const engine::Job& job, Point point) {
  job.geometry.fold(point);
  return job.model.with_system([&]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    return system.table().contains(convert<Scalar>(point));
  });
}

/// Seen along a vector of the lattice, the walls cast shadows that repeat. A corridor is a gap
/// between them that lies in no solid.
bool has_corridor_along(const engine::Job& job, const Point& vector) {
  const table::Geometry& geometry = job.geometry;
  const Point across = left_of(normalized(vector));
  const Exact period = geometry.cell.value().area() / length(vector);
  std::vector<std::pair<Exact, Exact>> shadows;
  Exact covered_to = -period;
  for (const table::Face& face : geometry.faces) {
    const Exact low = dot(across, face.curve.extreme(-across));
    const Exact width = dot(across, face.curve.extreme(across)) - low;
    if (width >= period) return false;
    const Exact begin = low - floor(low / period) * period;
    shadows.emplace_back(begin, begin + width);
    covered_to = max(covered_to, begin + width - period);
  }
  std::ranges::sort(shadows);
  const Exact narrowest = max(geometry.frame.join_distance(), 16 * geometry.skin);
  for (const auto& [begin, end] : shadows) {
    if (begin - covered_to > narrowest && is_free(job, (begin + covered_to) / 2 * across))
      return true;
    covered_to = max(covered_to, end);
  }
  return false;
}

}  // namespace

std::optional<Vec2<double>> find_corridor(const engine::Job& job) {
  std::vector<Point> vectors;
  for (int i = 0; i <= kMostSteps; ++i) {
    for (int j = i == 0 ? 1 : -kMostSteps; j <= kMostSteps; ++j) {
      if (std::gcd(i, j) == 1)
        vectors.push_back(job.geometry.cell.value().offset(convert<Exact>(Vec2<int>{i, j})));
    }
  }
  std::ranges::stable_sort(vectors, {}, [](const Point& vector) { return dot(vector, vector); });
  const auto found =
      std::ranges::find_if(vectors, [&](const Point& v) { return has_corridor_along(job, v); });
  if (found == vectors.end()) return std::nullopt;
  return convert<double>(job.geometry.frame.unit * *found);
}

}  // namespace carom::analysis
