#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "tests/support/results.hpp"
#include "tests/support/trees.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::uint64_t total_of(const Array& array) {
  const auto& counts = values_of<std::uint64_t>(array);
  return std::reduce(counts.begin(), counts.end());
}

TEST(TreeExponent, IsNegativeInTheOriginalWinds) {
  for (const Json& reference : reference_cases("tree.json")) {
    const double wavelength = reference.at("inputs").at("wavelength");
    for (const std::string precision : {"f64", "f32"}) {
      const Result result =
          run(tree_in(wavelength, 0.2),
              options("steps=1e5 observe=period,lyapunov precision=" + precision));
      // The reference has two digits.
      EXPECT_NEAR(result.estimate("lyapunov").value, reference.at("largest_lyapunov_per_step"),
                  1e-4);
      EXPECT_EQ(result.estimate("period").value, wavelength);
      EXPECT_EQ(result.estimate("periodic_fraction").value, 1);
    }
  }
}

/// The exponents are those that come with tree.json, of single runs.
TEST(TreeExponent, IsPositiveInStrongerWinds) {
  for (const auto& [wavelength, magnitude, exponent] :
       {std::array<double, 3>{800, 0.6, 0.0027}, {300, 2, 0.012}, {100, 1, 0.0024}}) {
    const Result result = run(tree_in(wavelength, magnitude),
                              options("members=16 steps=1e5 observe=period,lyapunov"));
    EXPECT_NEAR(result.estimate("lyapunov").value, exponent, 0.1 * exponent);
    EXPECT_EQ(result.estimate("chaotic_fraction").value, 1);
  }
}

TEST(TreePeriod, IsThatOfTheWholeStateAtTheStrobes) {
  std::set<double> found;
  for (const double magnitude : {0.2, 0.3, 0.45, 0.55, 0.7, 1.1}) {
    const Scene scene = tree_in(100, magnitude);
    const std::vector<TraceRow> rows = states(scene, "steps=1e5 every=100");
    const auto repeats = [&](std::size_t cycles) {
      return std::equal(rows.end() - 31, rows.end(),
                        rows.end() - 31 * static_cast<std::ptrdiff_t>(cycles + 1),
                        [](const TraceRow& a, const TraceRow& b) {
                          return std::hypot(a.x - b.x, a.y - b.y) < 1e-4;
                        });
    };
    std::size_t cycles = 1;
    while (cycles <= 32 && !repeats(cycles)) ++cycles;
    const Result result = run(scene, options("steps=1e5"));
    const double period = cycles > 32 ? 0 : static_cast<double>(cycles);
    found.insert(period);
    EXPECT_EQ(result.estimate("periodic_fraction").value, period == 1) << magnitude;
    EXPECT_EQ(result.estimate("subharmonic_fraction").value, period > 1) << magnitude;
    if (period != 0) {
      EXPECT_EQ(result.estimate("period_in_cycles").value, period);
    }
  }
  EXPECT_THAT(found, testing::IsSupersetOf({0, 1, 2}));
}

TEST(TreePeriod, IsFoundBetweenSteps) {
  const Result result = run(tree_with("wavelength = [3, 800]"), options("members=64 steps=3e4"));
  EXPECT_EQ(result.estimate("periodic_fraction").value, 1);
}

TEST(TreeSweep, GivesEachPointTheResultsOfItsOwnRun) {
  Scene scene = Scene::load("tree");
  const std::string words =
      "members=2 observe=period,lyapunov,phase-space,section bins=9x7 nodes=T,TR";
  const Result sweep = run(
      scene, options(words + " sweep=levels=2,3 sweep=damping=0.03,0.1 sweep=wavelength=7:30:6"));
  ASSERT_EQ(sweep.sweep.size(), 24);
  for (const Result& point : sweep.sweep) {
    for (const auto& [name, value] : point.provenance.parameters) scene.set(name, value);
    const Result alone = run(scene, options(words));
    EXPECT_EQ(point.digest, alone.digest);
    EXPECT_EQ(point.estimate("lyapunov").value, alone.estimate("lyapunov").value);
    EXPECT_EQ(point.array("y_vy_TR").values, alone.array("y_vy_TR").values);
    EXPECT_EQ(point.sheet("section_T").rows, alone.sheet("section_T").rows);
  }
}

TEST(TreeGrid, HasAWindInEachCell) {
  const std::string words = "steps=3000 observe=lyapunov";
  const Result map = run(tree_with("wavelength = [100, 400]\nwind_magnitude = [0, 1]\njitter = 0"),
                         options(words + " starts=grid:3x2"));
  const Array& exponents = map.array("finite_time_lyapunov");
  ASSERT_THAT(shape_of(exponents), testing::ElementsAre(2, 3));
  EXPECT_EQ(middle_of(exponents.axes[0], 0), 0.25);
  EXPECT_NEAR(middle_of(exponents.axes[1], 2), 350, 1e-9);
  EXPECT_EQ(values_of<double>(exponents)[0],
            run(tree_in(150, 0.25), options(words)).estimate("lyapunov").value);
  const TraceRow cell =
      states(tree_with("wavelength = [100, 400]\nwind_magnitude = [0, 1]\njitter = 0"),
             "steps=99 nodes=T starts=grid:3x2 member=5")
          .at(0);
  EXPECT_NEAR(cell.x, states(tree_in(350, 0.75), "steps=99 nodes=T").at(0).x, 1e-10);
}

TEST(TreePortraits, CountTheStatesOfATraceAfterTheWarmUp) {
  const Scene scene = tree_in(100, 1);
  const Result result = run(scene, options("steps=4000 nodes=TLR observe=phase-space bins=11x9"));
  const std::vector<TraceRow> rows = states(scene, "steps=4000 nodes=TLR every=1");
  for (const auto& [name, across, up] : {std::tuple{"position_TLR", &TraceRow::x, &TraceRow::y},
                                         {"velocity_TLR", &TraceRow::vx, &TraceRow::vy},
                                         {"x_vx_TLR", &TraceRow::x, &TraceRow::vx},
                                         {"y_vy_TLR", &TraceRow::y, &TraceRow::vy}}) {
    const Array& portrait = result.array(name);
    const auto bin = [&](std::size_t axis, double value) {
      const std::vector<double>& edges = portrait.axes[axis].edges;
      return static_cast<std::size_t>(std::ranges::upper_bound(edges, value) - edges.begin() - 1);
    };
    std::vector<std::uint64_t> expected(99);
    for (const TraceRow& row : std::span(rows).subspan(1000))
      ++expected.at(bin(0, row.*up) * 11 + bin(1, row.*across));
    EXPECT_EQ(values_of<std::uint64_t>(portrait), expected) << name;
  }
  EXPECT_THAT(run(scene, options("observe=density window=x=0:150,y=0:500")).warnings,
              Contains(HasSubstr("lie outside")));
}

TEST(TreePortion, CountsTheBoxesOfATrace) {
  const Scene scene = tree_in(300, 2);
  const std::vector<TraceRow> rows = states(scene, "steps=12000 nodes=TL every=1");
  std::set<std::pair<int, int>> boxes;
  for (const TraceRow& row : std::span(rows).subspan(3000)) {
    if (row.y >= 200 && row.y <= 600 && std::abs(row.vy) <= 4)
      boxes.emplace(static_cast<int>((row.y - 200) / 8), static_cast<int>((row.vy + 4) / 0.16));
  }
  ASSERT_GT(boxes.size(), 200);
  const Result result =
      portion(scene, options("steps=12000 nodes=TL window=vy=-4:4,y=200:600 box=0.02"));
  EXPECT_NEAR(result.estimate("phase_space_portion").value,
              static_cast<double>(boxes.size()) / 2500, 1e-12);
  EXPECT_EQ(std::ranges::count(values_of<std::uint8_t>(result.array("visited_boxes")), 1),
            boxes.size());
  // Boxes that overhang the window count by their part within it.
  const Result still =
      portion(tree_in(300, 0), options("nodes=T window=x=340:350.5,y=290:300.5 box=0.3"));
  EXPECT_NEAR(still.estimate("phase_space_portion").value, 0.1 * 0.1, 1e-12);
}

TEST(TreeThatBlowsUp, IsCountedAndGivesNoResults) {
  for (const char* keys :
       {"root_stiffness = 1e4", "damping = -0.1", "root_stiffness = 1e60", "damping = 3"}) {
    for (const std::string precision : {"f64", "f32"}) {
      const Result result =
          run(tree_with(keys),
              options("members=5 observe=period,lyapunov,density precision=" + precision));
      EXPECT_EQ(result.counts.singular, 5) << keys;
      EXPECT_THAT(result.warnings, Contains(HasSubstr("5 of the trees blew up")));
      EXPECT_TRUE(result.estimates.empty() && result.arrays.empty() && !result.succeeded());
    }
  }
}

TEST(TreeThatBlowsUp, LeavesNothingAmongTheOthers) {
  // A stronger wind sets it off sooner.
  const Scene scene =
      tree_with("damping = -0.02\nwavelength = 50\nwind_magnitude = [0, 0.2]\nwarm_up = 0");
  const std::string words = "members=40 steps=400 window=x=-1e9:1e9,y=-1e9:1e9,vx=-1e9:1e9 ";
  const Result result =
      run(scene, options(words + "bins=4 observe=period,lyapunov,density,section"));
  const std::uint64_t sound = result.counts.completed;
  ASSERT_TRUE(sound > 3 && sound < 37) << sound;
  EXPECT_EQ(result.counts.singular, 40 - sound);
  EXPECT_EQ(total_of(result.array("position_TLLLL")), 400 * sound);
  EXPECT_EQ(total_of(result.array("section_TLLLL")), 400 / 50 * sound);
  EXPECT_EQ(result.sheet("section_TLLLL").rows.size(), 400 / 50 * sound);
  std::vector<double> exponents = values_of<double>(result.array("finite_time_lyapunov"));
  EXPECT_EQ(std::erase_if(exponents, [](double x) { return std::isnan(x); }), 40 - sound);
  EXPECT_NEAR(result.estimate("lyapunov").value,
              std::reduce(exponents.begin(), exponents.end()) / static_cast<double>(sound), 1e-15);
}

}  // namespace
}  // namespace carom::test
