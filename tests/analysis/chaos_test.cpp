#include <gmock/gmock.h>

#include "carom/math/elementary.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// For a cap of radius 1 on a stem of length 1.
struct Mushroom {
  double width;

  double chaotic_map() const {
    const double u = width / 2;
    return 1 - (2 * kPi * (1 - u) + 4 * std::sqrt(1 - u * u) - 2 * width * std::acos(u)) /
                   (2 * (kPi + 4));
  }
  double chaotic_flow() const {
    const double u = width / 2;
    return 1 - (std::acos(u) - u * std::sqrt(1 - u * u)) / (width + kPi / 2);
  }
};

TEST(Lyapunov, OfTheStadiumIsThePublishedOne) {
  const Json known = literature("stadium_lyapunov");
  const Result result = run(built_in("stadium", {{"l", 2}, {"w", 2}}),
                            options("members=2e4 collisions=2000 observe=lyapunov"));
  EXPECT_NEAR(result.estimate("lyapunov").value, known.at("value"), known.at("uncertainty"));
  EXPECT_TRUE(confirms(result.estimate("lyapunov"), known));
  EXPECT_TRUE(confirms(result.estimate("lyapunov_per_collision"), known, 1));
  EXPECT_TRUE(agrees(result.estimate("mean_free_time"),
                     literature("santalo_stadium").at("value").get<double>()));
}

TEST(Lyapunov, OfTheCardioidIsThePublishedOne) {
  const Json known = literature("cardioid_ks");
  const Result result =
      run(Scene::load("cardioid"), options("members=1e4 collisions=2000 observe=lyapunov"));
  EXPECT_NEAR(result.estimate("lyapunov_per_collision").value, known.at("value"),
              known.at("uncertainty"));
  EXPECT_TRUE(confirms(result.estimate("lyapunov_per_collision"), known));
  EXPECT_TRUE(confirms(result.estimate("lyapunov"), known, 1));
}

TEST(Lyapunov, OfASmallScattererFollowsItsLogarithm) {
  const Json known = literature("sinai_small_scatterer");
  const Estimate measured = run(built_in("lorentz", {{"r", 0.002}}),
                                options("members=4000 collisions=100 observe=lyapunov"))
                                .estimate("lyapunov_per_collision");
  EXPECT_NEAR(measured.value, known.at("value"), known.at("uncertainty"));
  EXPECT_TRUE(confirms(measured, known));
}

TEST(Lyapunov, SpectraAreTheReferences) {
  for (const std::string table :
       {"stadium", "sinai", "periodic_sinai", "magnetic_periodic_sinai", "hexagonal_lorentz"}) {
    const Json reference = reference_case("statistics.json", "lyapunov_" + table);
    const Sheet spectrum =
        run(scene_of(reference), options("members=1000 time=3000 observe=lyapunov"))
            .sheet("lyapunov_spectrum");
    ASSERT_EQ(spectrum.rows.size(), 4);
    for (std::size_t i = 0; i < 4; ++i) {
      // The reference's zeros are ln(t)/t for its run of 5e4.
      const double error = i % 3 == 0 ? reference.at("standard_error").get<double>() : 2e-4 / 4;
      EXPECT_TRUE(agrees(cell(spectrum, i, "per_time", "per_time_error"),
                         reference.at("spectrum_mean").at(i), error))
          << table;
    }
  }
}

// Along the major axis, each bounce stretches a perturbation by (1 + e)/(1 − e).
TEST(Lyapunov, OfTheEllipsesLongAxisIsItsMultiplier) {
  const double e = std::sqrt(0.75);
  const Result result =
      run(Scene::load("ellipse"), options("start=0,0,1,0 collisions=200 observe=lyapunov"));
  EXPECT_NEAR(result.estimate("lyapunov_per_collision").value, std::log((1 + e) / (1 - e)), 1e-12);
}

// The orbit between two disks of radius 1 with a gap of 4 has the multiplier 5 + √24.
TEST(Lyapunov, InAnOpenTableNeedsOnlyAFewCollisions) {
  const Scene disks =
      Scene::parse("[table]\ninside = [0, 0]\n" + circle({-3, 0}, 1) + circle({3, 0}, 1));
  const Result result = run(disks, options("start=0,1e-7,1,0 observe=lyapunov"));
  ASSERT_EQ(result.counts.escaped, 1);
  // The last collision is some way off the axis, and adds up to 1 to the growth of about 16.
  EXPECT_NEAR(result.estimate("lyapunov_per_collision").value, std::log(5 + std::sqrt(24)),
              1.0 / 7);
}

TEST(Lyapunov, SumToZeroThroughGlassAndToMinusInfinityAtADiffuseWall) {
  const auto exponents = [](const std::string& surface) {
    const Scene scene =
        Scene::parse(Scene::load("stadium").text() + circle({0.5, 0.5}, 0.3, surface));
    return column(run(scene, options("members=500 observe=lyapunov")).sheet("lyapunov_spectrum"),
                  "per_collision");
  };
  const std::vector<double> refracted = exponents(glass(1.5));
  EXPECT_GT(refracted.front(), 0.3);
  // Areas differ by the index between the media, once in the 900 collisions.
  EXPECT_NEAR(refracted.back(), -refracted.front(), std::log(1.5) / 900);
  EXPECT_EQ(exponents("surface = 'diffuse'").back(), -HUGE_VAL);
}

TEST(ChaosMap, ShowsTheMushroomsIslandsInTheirPlace) {
  const Scene mushroom = built_in("mushroom", {{"w", 1}});
  const Result result =
      run(mushroom, options("starts=grid:60x40 collisions=3000 observe=lyapunov"));
  const Array& map = result.array("finite_time_lyapunov");
  ASSERT_THAT(shape_of(map), ElementsAre(40, 60));
  const std::vector<double>& exponents = values_of<double>(map);
  int misplaced = 0;
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    const double sine = middle_of(map.axes[0], i / 60);
    const double arc_length = middle_of(map.axes[1], i % 60);
    // The dome runs from 2.5 on, and an orbit there is regular if it passes the centre at over 0.5.
    if (arc_length > 2.5 && arc_length < 2.5 + kPi)
      misplaced += (std::abs(sine) > 0.5) != (exponents[i] < 0.01) ? 1 : 0;
  }
  EXPECT_LE(misplaced, 2);

  const Result alone = run(mushroom, {.collisions = 3000,
                                      .starts = ListedStarts{{{0.1, 0.3, 0.6, 0.8}}},
                                      .observe = {{Observer::kLyapunov}}});
  EXPECT_DOUBLE_EQ(values_of<double>(alone.array("finite_time_lyapunov")).at(0),
                   alone.estimate("lyapunov").value);
}

class MushroomFractions : public ::testing::TestWithParam<double> {};

// A grid of starts has little of the noise of a random sample, which leaves the classifier's bias.
TEST_P(MushroomFractions, AreTheClosedForms) {
  const Result result =
      portion(built_in("mushroom", {{"w", GetParam()}}), options("starts=grid:101x1000"));
  EXPECT_NEAR(result.estimate("chaotic_fraction_map").value, Mushroom{GetParam()}.chaotic_map(),
              0.003);
  EXPECT_NEAR(result.estimate("chaotic_fraction_flow").value, Mushroom{GetParam()}.chaotic_flow(),
              0.003);
}

INSTANTIATE_TEST_SUITE_P(Widths, MushroomFractions, ::testing::Values(0.1, 0.5, 1.2, 1.8));

TEST(ChaoticFraction, IsTheSameFromEitherMeasure) {
  const Mushroom mushroom{0.5};
  EXPECT_NEAR(mushroom.chaotic_flow(), literature("mushroom_chaotic_flow").at("value"), 1e-15);
  for (const std::string length : {"collisions=5000", "time=5000 precision=f32"}) {
    const Result result =
        portion(built_in("mushroom", {{"w", 0.5}}), options("members=2e4 " + length));
    EXPECT_TRUE(agrees(result.estimate("chaotic_fraction_map"), mushroom.chaotic_map()));
    EXPECT_TRUE(agrees(result.estimate("chaotic_fraction_flow"), mushroom.chaotic_flow()));
    const std::vector<double> rising = column(result.sheet("chaotic_fraction"), "map");
    EXPECT_TRUE(std::ranges::is_sorted(rising));
    EXPECT_EQ(rising.back(), result.estimate("chaotic_fraction_map").value);
  }
}

TEST(ChaoticFraction, IsZeroWithoutChaos) {
  for (const auto& [name, precision] : {std::pair{"circle", "f64"},
                                        {"circle", "f32"},
                                        {"ellipse", "f64"},
                                        {"polygon", "f64"},
                                        {"polygon", "f32"}}) {
    const Result result =
        portion(Scene::load(name), options(fmt::format("members=1e4 precision={}", precision)));
    EXPECT_EQ(result.estimate("chaotic_fraction_map").value, 0) << name << " " << precision;
    EXPECT_EQ(result.estimate("chaotic_fraction_flow").value, 0) << name << " " << precision;
  }
}

TEST(ChaoticFraction, IsAllOfTheStadiumWithItsDoorClosed) {
  for (const char* name : {"stadium", "leaky-stadium"}) {
    const Result result = portion(Scene::load(name), options("members=2e4 collisions=1000"));
    EXPECT_GT(result.estimate("chaotic_fraction_map").value, 0.995);
    EXPECT_GT(result.estimate("chaotic_fraction_flow").value, 0.995);
    EXPECT_THAT(result.estimate("chaos_threshold").note, HasSubstr("classifier"));
  }
}

TEST(ChaoticFraction, CountsPinnedOrbitsAsRegular) {
  const Result result = portion(Scene::load("antidot"), options("members=4000 time=1000"));
  EXPECT_LT(result.estimate("chaotic_fraction_flow").value,
            1 - static_cast<double>(result.counts.pinned - 1) / 4000);
  EXPECT_GT(result.counts.pinned, 800);
}

TEST(ChaoticFraction, WarnsOfAShortRun) {
  EXPECT_THAT(portion(Scene::load("mushroom"), options("members=2000 collisions=300")).warnings,
              ElementsAre(HasSubstr("still rose")));
  EXPECT_THAT(portion(Scene::load("stadium"), options("members=100 collisions=15")).warnings,
              ElementsAre(HasSubstr("so short a run")));
}

TEST(ChaoticFraction, IsRefusedWhereNoMeasureIsKept) {
  EXPECT_INPUT_ERROR(portion(Scene::load("three-disk")), "the table is open");
  EXPECT_INPUT_ERROR(portion(Scene::parse(circle({0, 0}, 1, "surface = 'diffuse'"))),
                     "not all walls are mirrors");
}

}  // namespace
}  // namespace carom::test
