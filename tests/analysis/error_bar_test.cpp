#include <gtest/gtest.h>

#include "carom/math/elementary.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

/// An estimate whose true value is known far better than one small run gives it.
struct Known {
  std::string estimate;
  std::function<Scene()> scene;
  std::string words;
  double value;
  Result (*command)(const Scene&, const Options&) = run;
};

std::vector<Known> known_values() {
  const auto stadium = [] { return built_in("stadium", {{"l", 2}, {"w", 2}}); };
  const auto sinai = [] { return Scene::load("two-door-sinai"); };
  const auto mushroom = [] { return built_in("mushroom", {{"w", 0.5}}); };
  const auto forgetful = [] {
    return Scene::parse(circle({0, 0}, 1, "surface = 'diffuse'") +
                        "[[door]]\narc_length = [0, 'pi/500']");
  };
  const auto gas = [] {
    return built_in("hexagonal-lorentz", {{"r", 1}, {"R", 2.2 / std::sqrt(3)}});
  };
  return {
      {"mean_free_time", stadium, "members=200 collisions=50", kPi * (4 + kPi) / (4 + 2 * kPi)},
      {"lyapunov", stadium, "members=200 collisions=500 observe=lyapunov", 0.42946},
      {"lyapunov_per_collision", stadium, "members=200 time=1000 observe=lyapunov", 0.93701},
      {"mean_escape_time", sinai, "members=2000 starts=door", kPi * (1 - kPi / 16) / 0.4},
      {"escaped_by_left", sinai, "members=1000", 0.5},
      {"escape_rate_per_collision", forgetful, "members=1000 collisions=2000 observe=escape",
       -std::log(0.999)},
      // From cycle expansions, as recalled.
      {"escape_rate", [] { return Scene::load("three-disk"); }, "members=1e4 observe=escape",
       0.4103},
      {"diffusion", gas, "members=1000 time=100 observe=diffusion", 0.16993},
      {"mean_recurrence_collisions", [] { return Scene::load("sinai"); },
       "members=200 observe=recurrence", 10},
      {"chaotic_fraction_map", mushroom, "members=300 collisions=3000", 0.491202, portion},
      {"chaotic_fraction_flow", mushroom, "members=300 collisions=3000", 0.480367, portion},
  };
}

class ErrorBar : public ::testing::TestWithParam<Known> {};

TEST_P(ErrorBar, HoldsTheTruthTwoTimesInThree) {
  constexpr int kSeeds = 200;
  const Known& known = GetParam();
  const Scene scene = known.scene();
  Options given = options(known.words);
  int within = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    given.seed = seed;
    const Estimate measured = known.command(scene, given).estimate(known.estimate);
    within += std::abs(measured.value - known.value) < measured.error ? 1 : 0;
  }
  std::cout << known.estimate << ": " << within << " of " << kSeeds << '\n';
  EXPECT_NEAR(within, 0.683 * kSeeds, 3 * std::sqrt(kSeeds * 0.683 * 0.317));
}

INSTANTIATE_TEST_SUITE_P(Known, ErrorBar, ::testing::ValuesIn(known_values()),
                         [](const auto& test) { return test.param.estimate; });

}  // namespace
}  // namespace carom::test
