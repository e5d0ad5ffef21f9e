#include <gtest/gtest.h>

#include <algorithm>

#include "host/reference/reference.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using Row = std::array<double, 5>;

double difference(const TraceRow& row, const Row& expected) {
  const Row found{row.t, row.x, row.y, row.vx, row.vy};
  double largest = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    largest = std::max(largest, std::abs(found.at(i) - expected.at(i)));
  return largest;
}

std::vector<TraceRow> trace_of(const Json& reference, std::size_t collisions) {
  return rows_of(scene_of(reference),
                 {.collisions = collisions, .starts = SingleStart{reference.at("start")}});
}

std::vector<std::string> names_in(std::string_view file) {
  std::vector<std::string> names;
  for (const Json& reference : reference_cases(file)) names.push_back(reference.at("name"));
  return names;
}

class Trajectory : public ::testing::TestWithParam<std::string> {};

TEST_P(Trajectory, IsAsAccurateAsChaosAllows) {
  const Json reference = reference_case("trajectories.json", GetParam());
  const std::vector<Row> expected = reference.at("collisions");
  const std::vector<TraceRow> rows = trace_of(reference, expected.size());
  ASSERT_EQ(rows.size(), expected.size());
  // The source's own error in doubles shows how chaos amplifies rounding, to a random factor.
  double amplified = 1e-15;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    amplified = std::max<double>(amplified, reference.at("peer_float64_error_per_row").at(i));
    EXPECT_LE(difference(rows[i], expected[i]), 30 * amplified) << "row " << i;
  }
}

TEST_P(Trajectory, IsMatchedByTheReference) {
  const Json data = reference_case("trajectories.json", GetParam());
  const reference::Reference reference(scene::describe(scene_of(data)));
  const table::Frame& frame = reference.geometry().frame;
  const Start start = data.at("start");
  billiard::BentRay<Wide> ray{convert<Wide>(frame.to_table(table::Point{start[0], start[1]})),
                              normalized(Vec2<Wide>{start[2], start[3]}),
                              data.at("omega").get<double>() * frame.unit};
  // Over a double's rounding. A spline's slope has the noise of a long double, times its degree
  // squared.
  const auto is_spline = [](const table::Face& face) { return face.curve.spline != nullptr; };
  const double gain =
      std::ranges::any_of(reference.geometry().faces, is_spline) ? 2048.0 / (11 * 11) : 100;
  double amplified = 0;
  for (std::size_t i = 0; i < data.at("collisions").size(); ++i) {
    ray = reference.next(ray).after;
    const Row expected = data.at("collisions").at(i);
    const table::Point place = frame.to_scene(convert<table::Exact>(ray.origin));
    amplified = std::max<double>(amplified, data.at("peer_float64_error_per_row").at(i));
    EXPECT_LE(table::distance(place, {expected[1], expected[2]}), 1e-15 + amplified / gain)
        << "row " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Reference, Trajectory, ::testing::ValuesIn(names_in("trajectories.json")),
                         [](const auto& test) { return test.param; });

void expect_hard_case(const std::string& name, double tolerance) {
  const Json reference = reference_case("hard_cases.json", name);
  const std::vector<Row> expected = reference.at("collisions");
  const std::vector<TraceRow> rows = trace_of(reference, expected.size());
  ASSERT_EQ(rows.size(), expected.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_LE(difference(rows[i], expected[i]), tolerance) << "row " << i;
}

TEST(HardCase, AStartOnAWallHeadingOutReflectsAtOnce) {
  expect_hard_case("on_wall_heading_out", 1e-15);
}
TEST(HardCase, TheExtensionsOfWallsAreIgnored) { expect_hard_case("nonconvex", 1e-15); }
// The half chord of 7e-7 magnifies rounding by 0.25 / 7e-7.
TEST(HardCase, ANearGrazeIsDeflected) { expect_hard_case("graze_near", 1e-10); }

TEST(HardCase, AVerticalFlightInAnEllipse) { expect_hard_case("ellipse_vertical", 2e-15); }
TEST(HardCase, ACircularFlightInAnEllipse) { expect_hard_case("ellipse_magnetic", 1e-14); }
TEST(HardCase, AWeakField) { expect_hard_case("weak_field_1e-4", 2e-15); }

// The ray is all but tangent to its disk. After 512 cells a position has errors of 1e-14, which
// move such a hit by their root.
TEST(HardCase, AFlightOf512Cells) { expect_hard_case("near_corridor", 1e-9); }

TEST(HardCase, APinnedOrbitIsCountedAndEnds) {
  const Json reference = reference_case("hard_cases.json", "pinned");
  const Result result = run(scene_of(reference), {.starts = SingleStart{reference.at("start")}});
  EXPECT_EQ(result.counts.pinned, 1);
  EXPECT_EQ(result.counts.collisions, 0);
  EXPECT_TRUE(trace_of(reference, 5).empty());
}

TEST(HardCase, AnEndlessFlightStopsAndSaysWhy) {
  const Json reference = reference_case("hard_cases.json", "corridor");
  const Result result = run(scene_of(reference), {.starts = SingleStart{reference.at("start")}});
  EXPECT_EQ(result.counts.capped, 1);
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_NE(result.warnings.front().find("down a corridor"), std::string::npos);
}

TEST(HardCase, ATangentRayPasses) {
  const TraceRow row = rows_of(Scene::load("sinai"), options("start=0.125,0.75,1,0")).front();
  EXPECT_EQ(difference(row, {0.875, 1, 0.75, -1, 0}), 0);
}

TEST(HardCase, ARightAngleReversesTheVelocityInTwoCollisions) {
  const Json reference = reference_case("hard_cases.json", "corner_square");
  const std::vector<TraceRow> rows = trace_of(reference, 4);
  EXPECT_LE(difference(rows.at(1), reference.at("collisions").at(0)), 1e-15);
  EXPECT_LE(difference(rows.at(3), reference.at("collisions").at(1)), 1e-15);
  EXPECT_EQ(run(scene_of(reference), options("start=0.25,0.25,1,1 collisions=4")).counts.corners,
            2);
}

TEST(HardCase, ATimeThatEndsBeforeAWallInItsSkinCountsNoCorner) {
  EXPECT_EQ(run(Scene::load("stadium"), options("start=0.5,3e-16,0,-1 time=1e-20")).counts.corners,
            0);
}

TEST(Invariant, ACircleKeepsAngularMomentumForAMillionCollisions) {
  // Errors of up to a skin add as a random walk. A bias of one ulp would be 60 times as much.
  for (const auto& [precision, skin] : {std::pair{"f64", 0x1p-48}, {"f32", 0x1p-19}}) {
    const TraceRow last =
        rows_of(Scene::load("circle"),
                options(fmt::format("start=0.5,0,0.6,0.8 collisions=1e6 precision={}", precision)))
            .back();
    EXPECT_NEAR(last.x * last.vy - last.y * last.vx, 0.4, 1000 * skin) << precision;
  }
}

}  // namespace
}  // namespace carom::test
