#include <gtest/gtest.h>

#include <numeric>

#include "carom/math/elementary.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

const std::vector<std::uint64_t>& counts_of(const Array& array) {
  return std::get<std::vector<std::uint64_t>>(array.values);
}

/// Pearson's test, at five standard deviations.
void expect_drawn_from(const std::vector<std::uint64_t>& counts,
                       const std::vector<double>& shares) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double chi_squared = 0;
  for (std::size_t i = 0; i < counts.size(); ++i)
    chi_squared +=
        std::pow(static_cast<double>(counts[i]) - total * shares[i], 2) / (total * shares[i]);
  const auto bins = static_cast<double>(counts.size());
  EXPECT_NEAR(chi_squared, bins, 5 * std::sqrt(2 * bins));
}

TEST(BoundaryMap, PreservesTheBoundaryMeasure) {
  for (const std::string& name : closed_builtin_names()) {
    SCOPED_TRACE(name);
    const Result result =
        run(Scene::load(name), options("members=1e6 collisions=1 observe=boundary-map bins=40x25"));
    expect_drawn_from(counts_of(result.array("boundary_map")), std::vector(1000, 1e-3));
  }
}

TEST(BoundaryMap, HasArcLengthInColumnsAndSineInRows) {
  // One collision, with the right wall at (1, 0.875), going up along increasing arc length.
  const Result result =
      run(Scene::load("rectangle"),
          options("start=0.5,0.5,0.8,0.6 collisions=1 observe=boundary-map bins=16x4"));
  const Array& map = result.array("boundary_map");
  EXPECT_EQ(counts_of(map).at(3 * 16 + 7), 1);
  EXPECT_EQ(map.axes.at(0).edges.at(3), 0.5);
  EXPECT_EQ(map.axes.at(1).edges.at(7), 1.75);
}

TEST(BoundaryMap, CountsEveryCollisionOnce) {
  const Result result =
      run(Scene::load("mushroom"), options("members=1001 time=300 observe=boundary-map"));
  const auto& counts = counts_of(result.array("boundary_map"));
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}),
            result.counts.collisions);
}

TEST(Density, IsUniformOverAllOfANonConvexTable) {
  const Scene table = Scene::parse(polygon({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}));
  for (const char* length : {"members=1e6 time=0.001", "members=1e5 collisions=30"}) {
    const Result result = run(table, options(fmt::format("{} observe=density bins=4", length)));
    const auto& density = std::get<std::vector<double>>(result.array("density").values);
    for (std::size_t i = 0; i < 16; ++i)
      EXPECT_NEAR(density.at(i), i / 4 >= 2 && i % 4 >= 2 ? 0 : 1.0 / 3, 0.005)
          << length << ", bin " << i;
  }
}

TEST(FlightTimes, FollowTheChordsOfACircle) {
  const Result result = run(Scene::load("circle"),
                            options("members=1e6 collisions=1 observe=flight-times bins=100x1"));
  const Array& times = result.array("flight_times");
  const std::vector<double>& edges = times.axes.at(0).edges;
  // A chord is 2 cos φ long, and sin φ is uniform.
  const auto longer_than = [](double t) { return std::sqrt(std::max(1 - t * t / 4, 0.0)); };
  std::vector<double> shares;
  for (std::size_t i = 0; edges.at(i) < 2; ++i)
    shares.push_back(longer_than(edges[i]) - longer_than(edges[i + 1]));
  std::vector<std::uint64_t> counts = counts_of(times);
  counts.resize(shares.size());
  expect_drawn_from(counts, shares);
}

}  // namespace
}  // namespace carom::test
