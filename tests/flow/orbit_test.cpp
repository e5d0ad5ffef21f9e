#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

std::vector<TraceRow> rows(const std::string& scene, const std::string& words) {
  return rows_of(Scene::parse(scene), options(words));
}

double gap(const TraceRow& a, const TraceRow& b) {
  return std::max({std::abs(a.t - b.t), std::abs(a.x - b.x), std::abs(a.y - b.y),
                   std::abs(a.vx - b.vx), std::abs(a.vy - b.vy)});
}

void expect_same(const std::vector<TraceRow>& found, const std::vector<TraceRow>& known,
                 double tolerance) {
  ASSERT_EQ(found.size(), known.size());
  ASSERT_FALSE(known.empty());
  for (std::size_t i = 0; i < known.size(); ++i) {
    EXPECT_LE(gap(found[i], known[i]), tolerance) << "row " << i;
    EXPECT_EQ(found[i].obstacle, known[i].obstacle) << "row " << i;
  }
}

TEST(Fields, FollowTheReferenceOrbits) {
  for (const Json& known : reference_cases("fields.json")) {
    SCOPED_TRACE(known.at("name").get<std::string>());
    std::string scene = "[particle]\nacceleration = " + known.at("acceleration").dump() + "\n";
    for (const Json& wall : known.at("walls")) scene += implicit(wall.get<std::string>());
    std::vector<TraceRow> expected;
    for (const Json& row : known.at("collisions"))
      expected.push_back({row[0], row[1], row[2], row[3], row[4], row[5]});
    expect_same(
        rows_of(Scene::parse(scene), {.collisions = 10, .starts = SingleStart{known.at("start")}}),
        expected, known.at("tolerance"));
  }
}

TEST(Fields, AreFollowedFromTheirPotentialToo) {
  const Json known = reference_case("fields.json", "two_centres_fast");
  const Json& last = known.at("collisions").back();
  EXPECT_LE(gap(rows_of(Scene::load("two-centres"), options("start=0,0,-1,8 collisions=10")).back(),
                {last[0], last[1], last[2], last[3], last[4]}),
            known.at("tolerance"));
}

/// The energy is constant only if both the derivative and its series are right.
TEST(Series, OfEveryFunctionMatchItsValues) {
  const std::map<std::string, double (*)(double)> functions{
      {"sin(U)", std::sin},
      {"cos(U)", std::cos},
      {"tan(U)", std::tan},
      {"asin(U)", std::asin},
      {"acos(U)", std::acos},
      {"atan(U)", std::atan},
      {"sinh(U)", std::sinh},
      {"cosh(U)", std::cosh},
      {"tanh(U)", std::tanh},
      {"exp(U)", std::exp},
      {"log(U)", std::log},
      {"log10(U)", std::log10},
      {"sqrt(U)", std::sqrt},
      {"U^-2.3", [](double u) { return std::pow(u, -2.3); }},
      {"U^U", [](double u) { return std::pow(u, u); }},
      {"(U - 0.5)^5/U", [](double u) { return std::pow(u - 0.5, 5) / u; }},
      {"atan2(U, 1 - 2*U)", [](double u) { return std::atan2(u, 1 - 2 * u); }},
      {"hypot(U, U^2)", [](double u) { return std::hypot(u, u * u); }},
      {"abs(U - 0.4)^3", [](double u) { return std::pow(std::abs(u - 0.4), 3); }},
      {"min(U, 0.6) + max(U^2, 0.2)",
       [](double u) { return std::min(u, 0.6) + std::max(u * u, 0.2); }},
      {"(3*U - round(3*U))^2", [](double u) { return std::pow(3 * u - std::round(3 * u), 2); }}};
  for (const auto& [text, f] : functions) {
    std::string formula = text;
    for (std::size_t at = 0; (at = formula.find('U')) != std::string::npos;)
      formula.replace(at, 1, "(0.5 + 0.3*sin(x))");
    const auto energy = [f = f](const TraceRow& row) {
      return row.vx * row.vx / 2 + f(0.5 + 0.3 * std::sin(row.x));
    };
    const std::vector<TraceRow> orbit =
        rows(potential(formula), "start=0,0,10,0 time=2 every=0.05");
    ASSERT_EQ(orbit.size(), 40) << text;
    // A hundred steps may each change an energy of 50 by the tolerance.
    for (const TraceRow& row : orbit)
      EXPECT_NEAR(energy(row), energy({0, 0, 0, 10}), 100 * 50 * 0x1p-52) << text;
  }
}

TEST(DenseOutput, IsAsGoodAsTheTolerance) {
  for (const double tolerance : {1e-4, 1e-7, 1e-10, 1e-13, 2e-16}) {
    double worst = 0;
    for (const TraceRow& row :
         rows(force("-x", "-y"),
              fmt::format("start=1,0,0,2 time=10 every=0.1 tolerance={}", tolerance)))
      worst = std::max(worst, gap(row, {row.t, std::cos(row.t), 2 * std::sin(row.t),
                                        -std::sin(row.t), 2 * std::cos(row.t)}));
    EXPECT_LT(worst, 50 * tolerance);
    EXPECT_GT(worst, 1e-3 * tolerance);
  }
}

TEST(Steps, SeeASeriesWithThreeTermsInFourMissing) {
  const TraceRow end = rows(potential("x^4"), "start=0,0,1,0 time=5 every=5").back();
  EXPECT_NEAR(end.vx * end.vx / 2 + std::pow(end.x, 4), 0.5, 1e-14);
}

TEST(Steps, KeepTheEnergyWhereTermsMislead) {
  for (const char* formula :
       {"x^12 + y^12", "x^14 + y^14", "x^30 + y^30", "x^50 + y^50", "10*cos(x + 1.5)^200 + y^2",
        "hypot(x, y)", "sqrt((x - 0.3)^2) + y^2", "(hypot(x, y) - 1)^2",
        "9*max(0, hypot(x + 0.1, y) - 0.5)^2.5", "y + 50*max(0, -y)^1.5"}) {
    for (const char* starts : {"starts=point:0,0 members=50", "start=0,0,1,0", "start=0.6,0.8,0,0",
                               "start=0.5,0,-2,0"}) {
      const Result result =
          run(Scene::parse(potential(formula)), options(std::string("time=10 ") + starts));
      EXPECT_EQ(result.counts.completed, result.counts.members) << formula << " " << starts;
      if (result.counts.completed == 0) continue;
      EXPECT_LT(result.estimate("largest_energy_drift").value, 1e-11) << formula << " " << starts;
    }
  }
}

TEST(Steps, FollowAMotionThatGrowsFromNothing) {
  const auto end = [](const std::string& scene, const char* start) {
    return rows(scene, fmt::format("start={} time=60 every=60", start)).at(0);
  };
  EXPECT_NEAR(end(force("1/cosh((t - 5)/0.1)^2", "0"), "0,0,0,0").vx, 0.2, 1e-13);
  EXPECT_NEAR(end(force("exp(-(t - 7)^2)", "0"), "0,0,0,0").vx, std::sqrt(kPi), 1e-13);
  const TraceRow swing = end(potential("-cos(x)"), "3.141592653589793,0,0,0");
  EXPECT_NEAR(swing.vx * swing.vx / 2 - std::cos(swing.x), 1, 1e-13);
  const TraceRow cycle = end(force("-x + (1 - x^2)*vx", "0"), "1e-7,0,0,0");
  EXPECT_NEAR(std::hypot(cycle.x, cycle.vx), 2.2, 0.7);
}

TEST(ImplicitWalls, WithNoForceAreABilliards) {
  const std::string words = "start=0.3,0.1,0.6,0.8 collisions=200";
  expect_same(rows(implicit("x^2/4 + y^2 - 1"), words), rows(ellipse({0, 0}, {2, 1}, 0), words),
              1e-10);
}

TEST(ImplicitWalls, DoNotDependOnTheirScale) {
  const auto orbit = [](const std::string& level) {
    return rows(force("-x", "-1") + implicit(level), "start=0.3,0.1,1.6,0.8 collisions=8");
  };
  const std::vector<TraceRow> plain = orbit("x^4 + y^2 - 1");
  for (const char* factor : {"1e-90", "3e-7", "7", "1e90"}) {
    expect_same(orbit(fmt::format("{}*(x^4 + y^2 - 1)", factor)), plain, 0);
    expect_same(orbit(fmt::format("{0}*x^4 + {0}*y^2 - {0}", factor)), plain, 1e-11);
  }
}

TEST(ImplicitWalls, MayHaveKinksAndHighPowers) {
  const std::string words = "start=0.3,0.1,0.6,0.7 collisions=100";
  expect_same(rows(implicit("abs(x) + abs(y) - 1"), words),
              rows(polygon({{1, 0}, {0, 1}, {-1, 0}, {0, -1}}), words), 1e-12);
  for (const TraceRow& row : rows(implicit("x^40 + y^40 - 1"), words))
    EXPECT_NEAR(std::pow(row.x, 40) + std::pow(row.y, 40), 1, 1e-11);
}

TEST(ImplicitWalls, AreFoundInABriefDip) {
  for (const double depth : {1e-4, 1e-8, 1e-13}) {
    const auto hits = [&](double height) {
      return rows(force("0", "-1") + implicit(fmt::format("y - {}", height)),
                  "start=0,0,1,1 time=3")
          .size();
    };
    EXPECT_EQ(hits(0.5 - depth), 1) << depth;
    EXPECT_EQ(hits(0.5 + depth), 0) << depth;
  }
}

TEST(NarrowBumps, AreNotSteppedOver) {
  for (const char* bump :
       {"exp(-(x/0.001)^2)", "(1 + tanh((x + 0.000549306144334055)/0.001))/2",
        "1/(1 + (x/0.001)^2)", "1/cosh(x/0.01 + 0.88)^2", "1/(1 + (x/0.001)^12)"}) {
    EXPECT_NEAR(rows(potential(bump), "start=-5,0,1,0 time=10 every=10").back().vx, -1, 1e-7)
        << bump;
    const std::vector<TraceRow> hits =
        rows(implicit(fmt::format("{} - 0.5", bump)), "start=-5,0,1,0 time=10");
    ASSERT_EQ(hits.size(), 1) << bump;
    EXPECT_NEAR(hits[0].x, 0, 0.02);
  }
}

TEST(MovingWalls, ReflectInTheirOwnFrame) {
  for (const double restitution : {1.0, 0.5, 0.0}) {
    const TraceRow hit =
        rows(implicit("x + 0.5*t - 3", fmt::format("restitution = {}", restitution)),
             "start=0,0,1,0.3 collisions=1")
            .at(0);
    EXPECT_LE(gap(hit, {2, 2, 0.6, -0.5 - 1.5 * restitution, 0.3}), 2e-14);
  }
}

TEST(Drag, PassesThroughRest) {
  // Up with tan, and down with tanh.
  for (const char* speed : {"sqrt(vx^2 + vy^2)", "abs(vy)"}) {
    const std::string scene = force("0", fmt::format("-1 - vy*{}", speed));
    EXPECT_NEAR(rows(scene, "start=0,0,0,0 time=2 every=2").back().vy, -std::tanh(2), 1e-14)
        << speed;
    EXPECT_NEAR(rows(scene, "start=0,0,0,1 time=2 every=2").back().vy, -std::tanh(2 - kPi / 4),
                1e-14)
        << speed;
  }
}

TEST(Units, ChangeNothing) {
  const auto orbit = [](double length, double time) {
    const std::string scene =
        potential(fmt::format("-{}/sqrt(x^2 + y^2)", std::pow(length, 3) / (time * time))) +
        implicit(fmt::format("x^2 + y^2 - {}^2", length));
    std::vector<TraceRow> all =
        rows(scene, fmt::format("start={},0,0,{} collisions=5", 0.6 * length, 1.6 * length / time));
    for (TraceRow& row : all)
      row = {row.t / time, row.x / length, row.y / length, row.vx * time / length,
             row.vy * time / length};
    return all;
  };
  expect_same(orbit(1e-9, 1e-15), orbit(1, 1), 1e-12);
  expect_same(orbit(1.5e11, 3e7), orbit(1, 1), 1e-12);
}

TEST(OrdinaryWalls, GiveTheOrbitsOfTheirFormulas) {
  const std::string pull = force("0.3*sin(3*y)", "-0.5 - x*y");
  const std::string words = "start=0.3,0.1,1.6,0.8 collisions=8";
  const std::map<std::string, std::string> pairs{
      {circle({0, 0}, 1), "x^2 + y^2 - 1"},
      {ellipse({0, 0}, {2, 1}, 0), "x^2/4 + y^2 - 1"},
      {polar("1 + 0.2*cos(3*theta)"), "hypot(x, y) - 1 - 0.2*cos(3*atan2(y, x))"},
      {polygon({{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}), "max(abs(x), abs(y)) - 1"}};
  for (const auto& [wall, level] : pairs) {
    SCOPED_TRACE(level);
    expect_same(rows(pull + wall, words), rows(pull + implicit(level), words), 1e-10);
  }
}

TEST(OrdinaryWalls, GiveTheBilliardsOrbitsAndPlacesInAField) {
  for (const char* name : {"mushroom", "lorentz", "cardioid", "iris"}) {
    SCOPED_TRACE(name);
    const std::string table = Scene::load(name).text() + field(0.7);
    const std::string words = "start=0.05,0.1,0.6,0.8 collisions=6";
    const std::vector<TraceRow> found = rows(table + "restitution = 1", words);
    const std::vector<TraceRow> known = rows(table, words);
    expect_same(found, known, 1e-9);
    for (std::size_t i = 0; i < known.size(); ++i) {
      EXPECT_NEAR(found.at(i).arc_length, known[i].arc_length, 1e-9);
      EXPECT_NEAR(found.at(i).sin_phi, known[i].sin_phi, 1e-9);
    }
  }
}

TEST(Lattices, RepeatABoundedImplicitWall) {
  const std::string rest = lattice({1, 0}, {0.3, 1}) + force("0.2", "0.1*sin(2*pi*y)");
  const std::string words = "start=3.6,2.5,0.6,0.8 collisions=6";
  expect_same(rows(rest + implicit("0.09 - (x - 0.1)^2 - y^2"), words),
              rows(rest + circle({0.1, 0}, 0.3), words), 1e-9);
}

TEST(Wedge, At45DegreesKeepsASecondInvariant) {
  const auto invariant = [](const TraceRow& row) {
    return std::pow(row.vx + row.vy, 2) / 4 + (row.x + row.y) / 2;
  };
  const std::vector<TraceRow> orbit =
      rows_of(built_in("wedge", {{"angle", 45}}), options("collisions=1e4"));
  ASSERT_EQ(orbit.size(), 10'000);
  for (const TraceRow& row : orbit) ASSERT_NEAR(invariant(row), invariant(orbit[0]), 1e-11);
}

}  // namespace
}  // namespace carom::test
