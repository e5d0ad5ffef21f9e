#include <gtest/gtest.h>

#include "carom/math/elementary.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

double santalo(const std::string& text) {
  return run(Scene::parse(text), options("members=1 time=1"))
      .estimate("santalo_mean_free_time")
      .value;
}

TEST(Lattice, MeasuresOneCell) {
  const auto disk = [](double r) { return (1 - kPi * r * r) / (2 * r); };
  EXPECT_NEAR(santalo(lattice({5, 1}, {4, 1}) + circle({7, -3}, 0.3)), disk(0.3), 1e-13);
  EXPECT_NEAR(santalo(rich_tables().at("lattice_of_quarters")), disk(0.3), 1e-13);
  EXPECT_NEAR(santalo(rich_tables().at("lattice_touching")), disk(0.5), 1e-13);
  EXPECT_NEAR(santalo(lattice() + segment({0, 0}, {2.5, 0})), kPi / 2, 1e-13);
  // Disks that overlap their images leave a diamond.
  const double hidden = std::acos(0.5 / 0.6);
  const double area = 1 - 0.36 * (kPi - 4 * hidden) - 2 * 0.6 * std::sin(hidden);
  EXPECT_NEAR(santalo(lattice() + circle({0, 0}, 0.6)), kPi * area / (0.6 * (2 * kPi - 8 * hidden)),
              1e-13);
}

TEST(Lattice, GivesTheSameOrbitInAnyBasisAndFromAnyImage) {
  const Options given = options("start=0.125,0.0625,0.8,0.35 collisions=5");
  const TraceRow plain = rows_of(Scene::load("lorentz"), given).back();
  const TraceRow skewed =
      rows_of(Scene::parse(lattice({3, 1}, {-7, -2}) + circle({-4.5, 2.5}, 0.25)), given).back();
  EXPECT_NEAR(skewed.x, plain.x, 1e-10);
  EXPECT_NEAR(skewed.y, plain.y, 1e-10);
  EXPECT_NEAR(skewed.arc_length, plain.arc_length, 1e-10);
}

TEST(Lattice, KeepsItsDigitsFarFromTheOrigin) {
  for (const std::string precision : {"f64", "f32"}) {
    const auto last = [&](const char* x) {
      return rows_of(Scene::load("lorentz"),
                     options(fmt::format("start={},0.0625,0.8,0.35 precision={}", x, precision)))
          .back();
    };
    EXPECT_EQ(last("1000000000000.125").vx, last("0.125").vx);
    EXPECT_NEAR(last("1000000000000.125").x - 1e12, last("0.125").x, 1e-3);
  }
}

TEST(Lattice, UnfoldsEveryFlight) {
  TraceRow before{.x = 0.1, .y = 0.7, .vx = 0.6, .vy = 0.8};
  for (const TraceRow& row : rows_of(Scene::parse(rich_tables().at("lattice_of_ellipses")),
                                     options("start=0.1,0.7,0.6,0.8"))) {
    ASSERT_NEAR(row.x, before.x + (row.t - before.t) * before.vx, 1e-11);
    ASSERT_NEAR(row.y, before.y + (row.t - before.t) * before.vy, 1e-11);
    before = row;
  }
}

TEST(Lattice, FollowsACorridorForAsLongAsTheTimeLasts) {
  const auto rows =
      rows_of(Scene::load("lorentz"), options("start=0.5,0.125,1,0 time=2e7 every=1e7"));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_NEAR(rows.back().x, 2e7 + 0.5, 1e-6);
}

TEST(Lattice, ThatHoldsNoTableIsRefused) {
  const auto load = [](const std::string& text) { run(Scene::parse(text), options("members=1")); };
  EXPECT_INPUT_ERROR(load(lattice({1, 2}, {2, 4}) + circle({0, 0}, 0.1)),
                     "scene:2: 'lattice' is singular: the vectors (1, 2) and (2, 4)");
  EXPECT_INPUT_ERROR(load(lattice({0, 0}, {2, 4}) + circle({0, 0}, 0.1)), "is singular");
  EXPECT_INPUT_ERROR(load(lattice() + "inside = [0, 0.5]\n" + segment({0, 0}, {1, 0})),
                     "for a channel");
  EXPECT_INPUT_ERROR(load(lattice() + circle({0, 0}, 0.8)), "leave no room");
  EXPECT_INPUT_ERROR(load(lattice() + circle({0, 0}, 5000)), "more pieces than the limit");
  EXPECT_INPUT_ERROR(load(lattice() + circle({0, 0}, 30)), "cross more often than the limit");
}

TEST(OpenTable, EndsAMemberAtItsLastCollision) {
  Scene scene = Scene::load("three-disk");
  scene.set("d", 4 * std::sqrt(3));
  for (const double from : {6.0, 1e4}) {
    const Result result = run(scene, options(fmt::format("start={},0,-1,0", from)));
    EXPECT_EQ(result.counts.escaped, 1);
    EXPECT_EQ(result.counts.collisions, 1);
    EXPECT_NEAR(result.estimate("mean_escape_time").value, from - 5, 1e-9);
  }
}

// The rate 0.4103 for d = 6r is recalled from cycle expansions. At finite times it oscillates a
// little.
TEST(OpenTable, ThreeDisksEmptyAtTheirKnownRate) {
  const auto survivors = [](int time) {
    return static_cast<double>(
        run(Scene::load("three-disk"), options(fmt::format("members=2e7 time={}", time)))
            .counts.capped);
  };
  const double late = survivors(20);
  EXPECT_NEAR(std::log(survivors(8) / late) / 12, 0.4103, 4 / std::sqrt(late) / 12 + 0.005);
}

}  // namespace
}  // namespace carom::test
