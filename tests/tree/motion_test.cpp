#include <gmock/gmock.h>

#include <complex>

#include "tests/support/estimates.hpp"
#include "tests/support/trees.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

using Complex = std::complex<double>;

Scene tree_of(const Json& reference) {
  std::string keys;
  for (const auto& [key, value] : reference.at("inputs").items())
    keys += fmt::format("{} = {}\n", key, value.dump());
  return tree_with(keys);
}

void expect_snapshot(const std::vector<TraceRow>& rows, const Json& snapshot, double tolerance) {
  ASSERT_EQ(rows.size(), 31);
  for (const TraceRow& row : rows) {
    EXPECT_EQ(row.t, snapshot.at("step"));
    EXPECT_THAT((std::array{row.x, row.y, row.vx, row.vy}),
                testing::Pointwise(testing::DoubleNear(tolerance),
                                   snapshot.at("nodes").at(row.node).get<std::vector<double>>()))
        << row.node << " at " << row.t;
  }
}

TEST(Tree, MovesAsTheOriginal) {
  for (const Json& reference : reference_cases("tree.json")) {
    for (const Json& snapshot : reference.at("snapshots")) {
      const std::string steps = "steps=" + snapshot.at("step").dump();
      expect_snapshot(states(tree_of(reference), steps), snapshot,
                      snapshot.at("abs_tolerance_float64"));
      // Other roundings err by as much as the original's, but not in the same way.
      expect_snapshot(states(tree_of(reference), steps + " precision=f32"), snapshot,
                      10 * snapshot.at("float32_error").get<double>());
    }
  }
}

TEST(Tree, IsBuiltInAsTheOriginal) {
  const std::string digest =
      run(tree_of(reference_case("tree.json", "wavelength_800")), options("steps=500")).digest;
  EXPECT_EQ(run(Scene::load("tree"), options("steps=500")).digest, digest);
  EXPECT_EQ(run(tree_with(""), options("time=500.5")).digest, digest);
}

/// The rule in its first form, with angles, masses and recursion.
struct Limb {
  Complex position, velocity, rest;
  int level;
  std::vector<Limb> children;

  static constexpr double kScale = 0.7;

  Limb(Complex from, Complex offset, int its_level, int levels, std::span<const double> angles)
      : position(from + offset), rest(offset), level(its_level) {
    for (const double angle : angles.first(level < levels ? angles.size() : 0))
      children.emplace_back(position, offset * std::polar(kScale, -angle), level + 1, levels,
                            angles);
  }

  void step(Complex parent, double wind, const std::string& name,
            std::map<std::string, Complex>& places) {
    const auto radius = [](int of) { return 30 * std::pow(kScale, of); };
    const auto mass = [&](int of) { return kPi * radius(of) * radius(of); };
    const auto feel = [&](Complex other, int its_level, Complex link) {
      const Complex unit = (other - position) / std::abs(other - position);
      velocity += unit * (std::abs(other - position) - std::abs(link)) * 50.0 *
                  std::pow(kScale, 2 * level) / mass(level);
      velocity += Complex(0, 1) * unit * std::sin(std::arg(link) - std::arg(unit)) * 0.05 *
                  std::pow(kScale, level) * std::abs(link) * mass(its_level) *
                  std::pow(radius(its_level) / radius(level), 3) / std::pow(mass(level), 2);
    };
    for (const Limb& child : children) feel(child.position, level + 1, child.rest);
    feel(parent, level - 1, rest);
    velocity = 0.97 * (velocity + 2 * radius(level) * wind / mass(level));
    places[name] = position += velocity;
    for (std::size_t i = 0; i < children.size(); ++i)
      children[i].step(position, wind, name + std::array{"L", "R", "b2", "b3"}.at(i), places);
  }
};

TEST(Tree, FollowsTheRuleForAnyLevelsAndBranches) {
  for (const auto& [levels, angles] : {std::pair{1, std::vector{0.3}},
                                       {6, {0.2}},
                                       {10, {0.5, -0.4}},
                                       {4, {0.6, -0.7, 0.1}},
                                       {3, {1, -1, 0.3, -0.2}}}) {
    const Complex root(350, 470);
    Limb trunk(root, {0, -170}, 1, levels, angles);
    std::map<std::string, Complex> places;
    for (int t = 0; t < 150; ++t)
      trunk.step(root, 0.1 * std::sin(2 * kPi * t / 123.4), "T", places);
    const std::vector<TraceRow> rows =
        states(tree_with(fmt::format("levels = {}\nbranch_angles = [{}]\nscale = 0.7\ndead_zone = "
                                     "0\nwavelength = 123.4",
                                     levels, fmt::join(angles, ", "))),
               "steps=150");
    ASSERT_EQ(rows.size(), places.size());
    for (const TraceRow& row : rows)
      EXPECT_LT(std::abs(Complex(row.x, row.y) - places.at(row.node)), 1e-10) << row.node;
  }
}

TEST(Tree, OfOneNodeIsADrivenOscillator) {
  const double mass = kPi * 18 * 18;
  const double stiffness = 0.05 * 0.6 / std::pow(0.6, 5) / mass;
  const double wavelength = 77.7;
  const Complex turn = std::polar(1.0, 2 * kPi / wavelength);
  const Complex response =
      0.97 * 2 * 18 * 0.5e-4 / mass / (turn + 0.97 / turn - 1.97 + 0.97 * stiffness);

  const Scene scene =
      tree_with("levels = 1\ndead_zone = 0\nwavelength = 77.7\nwind_magnitude = 1e-4");
  const Result result = run(scene, options("steps=4000 observe=period,lyapunov,section"));
  EXPECT_EQ(result.estimate("period").value, wavelength);
  // Its strobes lie between steps.
  const std::vector<double>& strobe = result.sheet("section_T").rows.back();
  EXPECT_EQ(strobe[1], 51 * wavelength);
  EXPECT_NEAR(strobe[2] - 350, response.imag(), 1e-8 * std::abs(response));
  // Both of its modes are underdamped.
  EXPECT_NEAR(result.estimate("lyapunov").value, std::log(0.97) / 2, 1e-3);
}

TEST(Tree, TracesChosenNodesAtAnyInterval) {
  const Scene scene = tree_in(100, 0.2);
  const std::vector<TraceRow> rows = states(scene, "steps=25 every=10 nodes=tlr,T member=3");
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const TraceRow& row : rows) names.push_back(fmt::format("{} {}", row.t, row.node));
  EXPECT_THAT(names, testing::ElementsAre("10 TLR", "10 T", "20 TLR", "20 T", "25 TLR", "25 T"));
  EXPECT_EQ(rows[2].vy, states(scene, "steps=20 nodes=TLR member=3").at(0).vy);
  EXPECT_NE(rows[2].vy, states(scene, "steps=20 nodes=TLR").at(0).vy);
  EXPECT_EQ(states(scene, "steps=20 every=10 nodes=T").size(), 2);
}

TEST(Tree, HasALossThatCanBeMinimised) {
  const Scene scene = tree_with(
      "wind_magnitude = 'm'\n[objective]\nloss = '(x[0] - 360.08697405503233)^2 + 0*vy[30]*t'",
      "m = 0.5");
  const Result best = optimize(scene, options("steps=100 vary=m=0:1 evaluations=600"));
  EXPECT_NEAR(best.provenance.parameters.at("m"), 0.2, 1e-4);
}

TEST(Tree, Validates) {
  for (const char* keys : {"", "wavelength = [20, 300]\nwind_magnitude = [0, 3]", "levels = 8",
                           "branch_angles = [1, 0, -1]\nlevels = 3\ndead_zone = 0.1"}) {
    for (const std::string precision : {"f64", "f32"}) {
      EXPECT_TRUE(succeeded(
          validate(tree_with(keys),
                   options("members=5 steps=900 observe=period,lyapunov precision=" + precision))))
          << keys << precision;
    }
  }
}

}  // namespace
}  // namespace carom::test
