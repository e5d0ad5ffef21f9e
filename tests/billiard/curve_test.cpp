#include <gtest/gtest.h>

#include "carom/math/elementary.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

// For x²/4 + y² = 1, the product of the angular momenta about the foci.
TEST(Ellipse, KeepsItsInvariantHoweverItIsDrawn) {
  const Options given{.collisions = 1'000'000,
                      .starts = SingleStart{{0.3, 0.2, std::cos(1), std::sin(1)}}};
  for (const std::string& wall :
       {Scene::load("ellipse").text(), ellipse({0, 0}, {1, 2}, kPi / 2),
        parametric("2*cos(s)", "sin(s)"), polar("2/hypot(cos(theta), 2*sin(theta))")}) {
    double worst = 0;
    trace(Scene::parse(wall), given, [&](const TraceRow& row) {
      const double momentum = row.x * row.vy - row.y * row.vx;
      worst =
          std::max(worst, std::abs(momentum * momentum - 3 * row.vy * row.vy + 2.103374429516576));
    });
    EXPECT_LT(worst, 1e-10) << wall;
  }
}

TEST(Ellipse, HasTrueArcLength) {
  for (const Place axes : {Place{2, 1}, {0.05, 1}, {1, 1}}) {
    const double modulus =
        std::sqrt(1 - std::pow(std::min(axes.x, axes.y) / std::max(axes.x, axes.y), 2));
    const auto length_to = [&](double t) {
      if (axes.x < axes.y) return axes.y * std::ellint_2(modulus, t);
      return axes.x * (std::ellint_2(modulus, t - kPi / 2) + std::comp_ellint_2(modulus));
    };
    for (const std::string& extra : {std::string(), field(0.1)}) {
      for (const TraceRow& row :
           rows_of(Scene::parse(extra + ellipse({3, 1}, axes, 0.7)), options("collisions=200"))) {
        const Place along = seen_along(direction_at(0.7), Place{row.x - 3, row.y - 1});
        const double angle = kPi + std::atan2(-along.y / axes.y, -along.x / axes.x);
        ASSERT_NEAR(row.arc_length, length_to(angle), 1e-12);
      }
    }
  }
}

TEST(Cardioid, IsExactToRounding) {
  for (const TraceRow& row : rows_of(Scene::load("cardioid"), options("collisions=1e4"))) {
    const double theta = 2 * std::asin((row.arc_length - (row.y < 0 ? 8 : 0)) / 4);
    const Place error = Place{row.x, row.y} - (1 + std::cos(theta)) * direction_at(theta);
    const Place tangent = direction_at(1.5 * theta + kPi / 2);
    // Its faces have moved out by two skins, 1.4e-14, for the sake of the cusp.
    ASSERT_NEAR(cross(tangent, error), 0, 2e-14);
    ASSERT_NEAR(dot(tangent, error), 0, 2e-13);
  }
}

// The published value is 0.653. A separate program gave this one, in 6e7 collisions.

TEST(Curves, StartWhereTheirArcLengthSays) {
  // Along the normal of a circle, an orbit returns after two collisions.
  const Scene scene = Scene::parse(parametric("cos(s + sin(s)/2)", "sin(s + sin(s)/2)"));
  for (int member = 0; member < 7; ++member) {
    const auto rows =
        rows_of(scene, options(fmt::format("starts=grid:7x1 member={} collisions=2", member)));
    EXPECT_NEAR(rows.back().arc_length, (member + 0.5) / 7 * 2 * kPi, 1e-12);
  }
}

TEST(Curves, HaveTheirAreasAndLengths) {
  const auto free_path = [](const char* name) {
    return run(Scene::parse(rich_tables().at(name)), options("members=1"))
        .estimate("santalo_mean_free_time")
        .value;
  };
  EXPECT_NEAR(free_path("astroid"), kPi * (3 * kPi / 8) / 6, 1e-13);
  EXPECT_NEAR(free_path("deltoid_scatterer"), kPi * 14 * kPi / (8 * kPi + 16), 1e-13);
  EXPECT_NEAR(free_path("square_by_formula"), kPi / 2, 1e-13);
  EXPECT_NEAR(free_path("singular_ends"),
              kPi * (kPi / 4) / (2 + 2 * std::comp_ellint_2(std::sqrt(0.75))), 1e-13);
}

TEST(Curves, ThatAreNoWallsAreRefusedWithThePlace) {
  const auto load = [](const std::string& curve) {
    run(Scene::parse(circle({0, 0}, 9) + curve), options("members=1"));
  };
  EXPECT_INPUT_ERROR(load(polar("1 + 2*cos(theta)", {1, 2})),
                     "scene:6: obstacle 1: the curve crosses or meets itself at (1, 2)");
  EXPECT_INPUT_ERROR(load(parametric("sin(s)", "sin(2*s)")), "crosses or meets itself at (0, 0)");
  EXPECT_INPUT_ERROR(load(parametric("cos(s)", "sin(s)", "0, '4*pi'")), "crosses or meets itself");
  EXPECT_INPUT_ERROR(load(parametric("cos(s)", "cos(s)")), "crosses or meets itself");
  EXPECT_INPUT_ERROR(load(polar("sqrt(cos(theta))")),
                     "obstacle 1: the curve is not finite at theta = 1.57");
  EXPECT_INPUT_ERROR(load(parametric("s", "1/s", "-1, 1")), "is not finite at s = 0");
  EXPECT_INPUT_ERROR(load(parametric("s", "1/(s - 0.3)", "-1, 1")), "not finite");
  EXPECT_INPUT_ERROR(load(parametric("s", "floor(s)", "0.3, 1.6")),
                     "jumps, or is not finite, at s = 1");
  EXPECT_INPUT_ERROR(load(polar("0")), "the curve is a single point");
  EXPECT_INPUT_ERROR(load(polar("1 + theta/1000")), "a gap of 0.00628");
}

}  // namespace
}  // namespace carom::test
