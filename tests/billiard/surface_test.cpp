#include <gtest/gtest.h>

#include "carom/math/elementary.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

std::string opening(std::string_view name, double from, double to) {
  return fmt::format("[[door]]\nname = '{}'\narc_length = [{}, {}]\n", name, from, to);
}

TEST(Doors, ShareTheFirstCollisionByTheirLength) {
  const std::string doors =
      opening("wraps", -0.05, 0.75) + opening("two parts", 1, 1.5) + opening("two parts", 3, 3.9);
  for (const std::string& wall :
       {unit_square(), circle({0, 0}, 1), ellipse({0, 0}, {2, 1}, 0), polar("1 + cos(theta)")}) {
    const Result result =
        run(Scene::parse(wall + doors), options("starts=boundary collisions=1 members=2e5"));
    const Estimate& wraps = result.estimate("escaped_by_wraps");
    const Estimate& parts = result.estimate("escaped_by_two parts");
    EXPECT_TRUE(agrees(parts, wraps.value * 1.4 / 0.8, wraps.error.value() * 1.4 / 0.8)) << wall;
    EXPECT_NEAR((wraps.value + parts.value) * 2e5, static_cast<double>(result.counts.escaped),
                1e-6);
  }
}

TEST(Doors, EndOrbitsWithinTheirStretch) {
  const Scene scene = Scene::parse(Scene::load("cardioid").text() + opening("hole", 1.28, 1.32));
  for (int member = 0; member < 50; ++member)
    EXPECT_NEAR(
        rows_of(scene, options(fmt::format("member={} collisions=1e5", member))).back().arc_length,
        1.3, 0.02);
}

TEST(Doors, InACircleTakeEveryOrbitThatHitsThemAndNoOther) {
  const std::string doors =
      opening("a", -0.01, 0.02) + opening("b", 0.4, 0.41) + opening("c", 1.2, 1.23);
  const auto is_a_door = [](const TraceRow& row) {
    const double s = row.arc_length;
    return s < 0.02 || (s > 0.4 && s < 0.41) || (s > 1.2 && s < 1.23) ||
           (s > kPi / 2 - 0.01 && s < kPi / 2);
  };
  const std::string disk = circle({0.5, 0.5}, 0.25);
  // In a lattice, the second lies across the cell's edges.
  for (const std::string& walls :
       {disk, field(1) + disk, lattice() + disk, lattice() + circle({0.1, 0}, 0.25)}) {
    const Scene scene = Scene::parse(walls + doors);
    for (int member = 0; member < 40; ++member) {
      const auto rows =
          rows_of(scene, options(fmt::format("member={} starts=boundary collisions=1e4", member)));
      EXPECT_EQ(std::ranges::find_if(rows, is_a_door) - rows.begin() + 1, std::ssize(rows))
          << walls << member;
    }
  }
}
TEST(Doors, OnArcsKeepTheirWidthInFloatsOrAreRefused) {
  // The first is at the middle of a cap, whose arc length runs from 1 to 1 + π/2.
  for (const double from : {1.785, 1.0, 2.3}) {
    const Scene scene =
        Scene::parse(Scene::load("stadium").text() + opening("a", from, from + 0.001));
    const Result result = run(scene, options("starts=grid:100000x4 collisions=1 precision=f32"));
    EXPECT_TRUE(agrees(result.estimate("escaped_by_a"), 0.001 / (2 + kPi))) << from;
  }
  const Scene pieces =
      Scene::parse(arc({0, 0}, 1, 0.001, 2 * kPi) + arc({0, 0}, 1, 0, 0.001, "surface = 'door'"));
  EXPECT_INPUT_ERROR(run(pieces, options("members=1 precision=f32")), "too narrow");
  EXPECT_EQ(run(pieces, options("members=1")).counts.lost, 0);
}
TEST(Doors, OnPiecesAreCountedByName) {
  const Scene scene =
      Scene::parse(unit_square() + door({0, 0}, {0, 1}) + "name = 'left'\n" + door({1, 0}, {1, 1}));
  EXPECT_TRUE(
      agrees(run(scene, options("members=1e4 collisions=1e9")).estimate("escaped_by_left"), 0.5));
}

TEST(Doors, ThatCannotBeAreRefused) {
  const auto load = [](const std::string& more) {
    run(Scene::parse(unit_square() + more), options("members=1"));
  };
  EXPECT_INPUT_ERROR(load(opening("a", 5, 6)), "arc length runs from 0 to 4");
  EXPECT_INPUT_ERROR(load(opening("a", 2, 1)), "must end after it begins");
  EXPECT_INPUT_ERROR(load(opening("a", 0, 1) + opening("b", 3.5, 4.5)), "overlaps the one on line");
  EXPECT_INPUT_ERROR(load("name = 'a'"), "'name' needs surface = \"door\"");
}

/// The mean of f(sin φ) over the collisions of an orbit in a diffuse circle.
template <class Function>
double mean_in_circle(std::string_view keys, Function function) {
  const auto rows =
      rows_of(Scene::parse(circle({0, 0}, 1, "surface = 'diffuse'") + std::string(keys)),
              options("collisions=1e5"));
  double sum = 0;
  for (std::size_t i = 1; i < rows.size(); ++i)
    sum += function(rows[i].sin_phi, rows[i - 1].sin_phi);
  return sum / static_cast<double>(rows.size() - 1);
}

TEST(Diffuse, FollowsItsLaw) {
  const auto square = [](double sine, double /*before*/) { return sine * sine; };
  const auto kept = [](double sine, double before) {
    return std::abs(sine - before) < 1e-12 ? 1.0 : 0.0;
  };
  // Each bound is four standard errors.
  EXPECT_NEAR(mean_in_circle("", square), 1.0 / 3, 0.004);
  EXPECT_NEAR(mean_in_circle("law = 'uniform'", square), 1.0 / 2, 0.005);
  EXPECT_NEAR(mean_in_circle("specular = 0.3", kept), 0.3, 0.006);
  EXPECT_EQ(mean_in_circle("", kept), 0);
}

TEST(Diffuse, ByTheCosineLawMakesAnyOrbitObeySantalo) {
  const Result result = run(Scene::parse(ellipse({0, 0}, {2, 1}, 0, "surface = 'diffuse'")),
                            options("start=0,0,1,0 members=200 collisions=1e4"));
  EXPECT_TRUE(
      agrees(result.estimate("mean_free_time"), result.estimate("santalo_mean_free_time").value));
}

/// −ln R / (2 cos χ), in a disc of index 3.3 for rays with sin χ = 0.2.
Estimate decay_rate(const std::string& disc) {
  const Result result = run(Scene::parse(disc), options("start=0,0.2,1,0 members=1e6"));
  const double chord = 2 * std::sqrt(0.96);
  const Estimate& time = result.estimate("mean_escape_time");
  const double transmission = chord / (time.value + chord / 2);
  return {"decay rate", -std::log(1 - transmission) / chord,
          time.error.value() * transmission * transmission / (1 - transmission) / (chord * chord)};
}

TEST(Refraction, DrainsADiscAtFresnelsRate) {
  for (const std::string& disc : {circle({0, 0}, 1, glass(3.3)), polar("1", {}, glass(3.3))})
    EXPECT_TRUE(agrees(decay_rate(disc), 0.48310646294093934));
  const double inner = std::sqrt(0.96);
  const double outer = 3.3 * std::sqrt(1 - 0.66 * 0.66);
  EXPECT_TRUE(agrees(decay_rate(circle({0, 0}, 1, glass(3.3) + "polarization = 'TE'")),
                     -std::log((outer - inner) / (outer + inner)) / inner));
}

TEST(Refraction, IsTotalReflectionPastTheCriticalAngle) {
  const Scene disc = Scene::parse(circle({0, 0}, 1, glass(3.3)));
  EXPECT_EQ(run(disc, options("start=0,0.304,1,0 members=100")).counts.escaped, 0);
  // Starts on the boundary lie inside, uniform in sin φ.
  const Result result = run(disc, options("starts=boundary members=1e5"));
  EXPECT_NEAR(static_cast<double>(result.counts.escaped) / 1e5, 1 / 3.3, 0.006);
}

TEST(Refraction, FillsEachMediumInProportionToItsIndex) {
  const Scene scene = Scene::parse(
      polygon({{0, 0}, {4, 0}, {4, 4}, {0, 4}}) + "surface = 'diffuse'\n" +
      polygon({{1, 1}, {3, 1}, {3, 3}, {1, 3}}) + glass(2) + circle({2, 2}, 0.5, glass(3)) +
      segment({1.2, 1.2}, {2, 2}, "surface = 'diffuse'"));
  const Result result = run(scene, options("members=500 time=2e4 observe=density bins=16"));
  const auto& density = std::get<std::vector<double>>(result.array("density").values);
  EXPECT_NEAR(density.at(5 * 16 + 10) / density.at(16 + 1), 2, 0.1);
  EXPECT_NEAR(density.at(8 * 16 + 7) / density.at(16 + 1), 3, 0.15);
}

TEST(Refraction, FollowsUsersFormulas) {
  const Scene scene = Scene::parse(polygon({{-9, -9}, {9, -9}, {9, 9}, {-9, 9}}) +
                                   segment({0, 9}, {0, -9},
                                           "surface = 'refract'\ntransmission = '(1 + "
                                           "side)/2'\nrefraction = 'phi/2'\nomega = 'omega + 3'"));
  const auto rows = rows_of(scene, options(fmt::format("start=-1,0,{},{} collisions=3",
                                                       2 * std::cos(0.6), 2 * std::sin(0.6))));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_NEAR(std::atan2(rows[0].vy, rows[0].vx), 0.3, 1e-14);
  // It comes round to the wall at the new rate, and from inside it cannot pass.
  EXPECT_NEAR(rows[1].t - rows[0].t, (kPi - 0.6) / 3, 1e-13);
  EXPECT_GT(rows[1].vx, 0);
}

// A wall that lets all through unbent changes no orbit, and so no exponent.
TEST(Refraction, CarriesPerturbations) {
  const std::string stadium = field(0.5) + Scene::load("stadium").text();
  const Options given = options("members=2000 time=2000 observe=lyapunov");
  const Estimate plain = run(Scene::parse(stadium), given).estimate("lyapunov");
  const Estimate split =
      run(Scene::parse(stadium + circle({0.5, 0.5}, 0.3, glass(1))), given).estimate("lyapunov");
  EXPECT_TRUE(agrees(split, plain.value, plain.error.value()));

  const auto lens = [&](const std::string& keys) {
    return run(Scene::parse(stadium + circle({0.5, 0.5}, 0.3, keys + "transmission = 1")), given)
        .estimate("lyapunov");
  };
  const Estimate snell = lens(glass(1.5));
  EXPECT_TRUE(agrees(lens(glass(1) + "refraction = 'asin(sin(phi)/1.5^side)'\n"), snell.value,
                     snell.error.value()));
}

TEST(Refraction, WithAFormulaThatFailsIsRefused) {
  const auto load = [](const std::string& keys) {
    run(Scene::parse(circle({0, 0}, 1, "surface = 'refract'\n" + keys)), options("members=1"));
  };
  EXPECT_INPUT_ERROR(load(""), "needs the key 'index'");
  EXPECT_INPUT_ERROR(load("transmission = 'sqrt(phi)'"),
                     "obstacle 0: 'transmission' is not finite at phi = -0.003");
  EXPECT_INPUT_ERROR(load("transmission = 2"), "no probability");
  EXPECT_INPUT_ERROR(load("omega = '1/omega'"), "'omega' is not finite");
}

}  // namespace
}  // namespace carom::test
