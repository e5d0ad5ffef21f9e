#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "host/engine/flow_replay.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/estimates.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

TEST(TwoCentres, KeepTheirEnergy) {
  const Result result = run(Scene::load("two-centres"), options("members=2000"));
  EXPECT_EQ(result.counts.completed, 2000);
  EXPECT_LT(result.estimate("energy_drift").value, 2.6e-14);
  EXPECT_GT(result.estimate("energy_drift").value, 1e-15);
}

TEST(TwoCentres, CrossNoWallAlongTheirOrbits) {
  for (const char* tolerance : {"2e-16", "1e-6"}) {
    const engine::Job job(Scene::load("two-centres"),
                          options(std::string("tolerance=") + tolerance));
    double highest = -1;
    const auto step = [&](const flow::Stride<double>& stride, const auto& /*before*/) {
      for (int i = 1; i <= 16; ++i) {
        const auto [x, y, vx, vy] =
            job.to_scene({stride.arc(0).at(stride.length * i / 16).position}, 1);
        highest = std::max({highest, y * y - (-1 - x) * (x - 1.5) * (x * x + 0.01),
                            0.05 - std::hypot(x + 0.6, y), 0.05 - std::hypot(x - 0.9, y)});
      }
    };
    for (u64 i = 0; i < 100; ++i) engine::replay_flow(job, i, {step, [](const auto&...) {}});
    EXPECT_NEAR(highest, 0, 20 * std::stod(tolerance));
  }
}

TEST(Flows, PassValidation) {
  for (const std::string& name : flow_names())
    EXPECT_TRUE(succeeded(validate(Scene::load(name), options("members=40 time=10")))) << name;
}

TEST(Wedge, HasTheKnownFlightTimeFromEitherMeasure) {
  for (const char* words : {"members=1e5 time=3", "members=1e5 collisions=2 starts=boundary"})
    EXPECT_TRUE(agrees(run(Scene::load("wedge"), options(words)).estimate("mean_free_time"),
                       literature("wedge_60").at("value")))
        << words;
}

TEST(Wedge, HasTheKnownExponents) {
  const Options given = options("members=1000 collisions=2000 observe=lyapunov");
  EXPECT_TRUE(confirms(run(Scene::load("wedge"), given).estimate("lyapunov_per_collision"),
                       literature("wedge_60"), 1));
  // Growth in proportion to the time, over the last nine tenths of the run.
  EXPECT_NEAR(
      run(built_in("wedge", {{"angle", 45}}), given).estimate("lyapunov_per_collision").value,
      std::log(10) / 1800, 1e-4);
}

TEST(Wedge, IsChaoticAbove45DegreesAndMixedBelow) {
  const Result sweep = portion(Scene::load("wedge"), options("members=300 sweep=angle=40,45,60"));
  const auto chaotic = [&](std::size_t i) {
    return sweep.sweep.at(i).estimate("chaotic_fraction_flow").value;
  };
  EXPECT_GT(chaotic(0), 0.1);
  EXPECT_LT(chaotic(0), 0.9);
  EXPECT_EQ(chaotic(1), 0);
  EXPECT_GT(chaotic(2), 0.99);
}

TEST(ImplicitTables, AreFoundWhereverTheyAre) {
  for (const char* level :
       {"y^2 - (-1 - x)*(x - 1.5)*(x^2 + 0.01)", "y^2 + x^4 - x^3", "(x - 1e6)^2 + (y + 3e5)^2 - 1",
        "x^2 + 1e8*y^2 - 1", "x^2 + y^2 - 1e-20"})
    EXPECT_EQ(run_of(implicit(level), "members=100 collisions=10").counts.completed, 100) << level;
  EXPECT_EQ(
      run(built_in("wedge", {{"angle", 89.99}}), options("members=10 time=10")).counts.completed,
      10);
}

TEST(ChaoticFraction, CountsOrbitsThatMeetNoWall) {
  const Scene scene = Scene::parse(potential("(x^2 + y^2)/2", "energy = 0.3") +
                                   implicit("0.01 - (x - 0.15)^2 - y^2"));
  const auto fraction = [&](const char* length) {
    return portion(scene, options(std::string("members=60 ") + length))
        .estimate("chaotic_fraction_flow")
        .value;
  };
  EXPECT_LT(fraction("time=4000"), 0.8);
  EXPECT_NEAR(fraction("collisions=1000"), fraction("time=4000"), 0.04);
}

TEST(Doors, AreReachedBeyondTheBoundsOfTheStarts) {
  const std::string scene =
      "[table]\nbounds = [[-1, 1], [1, 2]]\n" + potential("y") + implicit("-y", "surface = 'door'");
  EXPECT_EQ(run_of(scene, "members=100 time=10 observe=escape").estimate("escaped_by_door1").value,
            1);
}

TEST(ImplicitTables, HaveSantalosFlightTimeInShortRuns) {
  const std::string disk = implicit("x^2 + y^2 - 1");
  const std::string inner = "[table]\ninside = [0.9, 0]\n" + circle({0.2, 0}, 0.3);
  for (const char* words : {"collisions=2", "time=2"}) {
    EXPECT_TRUE(agrees(run_of(disk, words).estimate("mean_free_time"), kPi / 2));
    for (const std::string& hole : {implicit("0.09 - (x - 0.2)^2 - y^2"), inner})
      EXPECT_TRUE(agrees(run_of(disk + hole, words).estimate("mean_free_time"), kPi * 0.91 / 2.6))
          << words;
    EXPECT_TRUE(
        agrees(run_of(lattice() + implicit("0.16 - x^2 - y^2"), words).estimate("mean_free_time"),
               (1 - 0.16 * kPi) / 0.8));
  }
}

/// The exponent of one orbit is also the rate at which a second, next to it, moves away.
TEST(Perturbations, GrowAsNeighboursPart) {
  const std::string walls = implicit("x^4 + y^2 - 1 - 0.2*sin(2*t)*x", "restitution = 0.9") +
                            implicit("0.04 - x^2 - (y - 0.5)^2");
  const Scene scene = Scene::parse(force("-0.3*x/abs(x) + vy*x", "-y^3 + 0.1*vx*cos(t)") + walls);
  const Options given = options("start=0.3,0.1,1.2,0.9 time=5 observe=lyapunov");
  const engine::Job job(scene, given);
  flow::Member<double> last{};
  engine::replay_flow(
      job, 0,
      {[](const auto&...) {}, [&](const auto& /*impact*/, const auto& member) { last = member; }});
  ASSERT_GE(last.collisions, 3);

  const flow::State<double> first = engine::flow_start_of(job, 0).perturbation;
  const Start shift = job.to_scene({first.position, first.velocity}, 1);
  const double time = last.path * job.time_unit() + 1e-5;
  const auto end = [&](double nudge) {
    Start start{0.3, 0.1, 1.2, 0.9};
    for (std::size_t i = 0; i < 4; ++i) start.at(i) += nudge * shift.at(i);
    return rows_of(scene, {.time = time, .starts = SingleStart{start}, .every = time}).at(0);
  };
  const Start grown = job.to_scene({last.perturbation.position, last.perturbation.velocity}, 1);
  const TraceRow high = end(1e-9);
  const TraceRow low = end(-1e-9);
  const Start parted{high.x - low.x, high.y - low.y, high.vx - low.vx, high.vy - low.vy};
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_NEAR(parted.at(i) / 2e-9, grown.at(i), 1e-3 * std::hypot(grown[2], grown[3]));
}

TEST(Lyapunov, IsTheRateOfASaddleAndOfDamping) {
  const auto exponent = [](const std::string& scene) {
    return run_of(scene, "start=0,0,0,0 time=400 observe=lyapunov").estimate("lyapunov").value;
  };
  EXPECT_NEAR(exponent(force("4*x", "-y")), 2, 1e-9);
  EXPECT_NEAR(exponent(force("-2*x - 3*vx", "-2*y - 3*vy")), -1, 1e-9);
}

TEST(Studies, GiveWhatTheyGiveInTheSameBilliard) {
  const auto compare = [](const char* name, const std::string& words, const char* result) {
    const std::string table = Scene::load(name).text();
    const Estimate known = run_of(table, words).estimate(result);
    EXPECT_TRUE(
        agrees(run_of(table + "[particle]\nrestitution = 1", words + " seed=1").estimate(result),
               known.value, known.error.value()))
        << name;
  };
  compare("stadium", "members=2000 collisions=300 observe=lyapunov", "lyapunov");
  compare("cardioid", "members=200 collisions=200 observe=lyapunov", "lyapunov");
  compare("two-door-sinai", "members=2e4 observe=escape", "mean_escape_time");
  compare("hexagonal-lorentz", "members=4000 time=30 observe=diffusion", "msd_exponent");
}

TEST(Sections, SeeEachCrossingOnce) {
  const Scene scene = Scene::parse(force("-x", "-y"));
  const Options given = options("start=1,0,0,1 time=100 section=0,0,0,2");
  const std::vector<TraceRow> rows = rows_of(scene, given);
  ASSERT_EQ(rows.size(), 16);
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_NEAR(rows[i].t, kPi * (0.5 + 2 * static_cast<double>(i)), 1e-12);
  EXPECT_EQ(run(scene, given).estimate("section_crossings").value, 16);
}

TEST(Densities, AtAnEnergyAreThoseOfItsShell) {
  const Result result = run_of(potential("(x^2 + y^2)/2", "energy = 0.5"),
                               "members=1e5 time=10 observe=density,phase-space bins=16");
  // Each is uniform in the unit disk.
  for (const char* name : {"density", "phase_space_x", "phase_space_y"}) {
    const Array& array = result.array(name);
    for (std::size_t i = 0; i < 256; ++i) {
      const double radius =
          std::hypot(middle_of(array.axes[0], i / 16), middle_of(array.axes[1], i % 16));
      if (std::abs(radius - 1) < 0.13) continue;
      EXPECT_NEAR(values_of<double>(array)[i], radius < 1 ? 1 / kPi : 0, 0.02) << name;
    }
  }
}

TEST(MeanEnergy, FallsAsDragHasIt) {
  const Sheet curve = run_of(force("-0.1*vx", "-0.1*vy") + implicit("x^2 + y^2 - 1"),
                             "members=50 time=10 observe=energy")
                          .sheet("energy");
  EXPECT_EQ(curve.rows.front()[0], 0);
  EXPECT_EQ(curve.rows.back()[0], 10);
  for (const std::vector<double>& row : curve.rows)
    EXPECT_NEAR(row[2], std::exp(-0.2 * row[0]) / 2, 1e-14);
}

TEST(MeanEnergy, RisesInABreathingTable) {
  const Estimate energy =
      run(Scene::load("fermi"), options("members=2000")).estimate("mean_energy");
  EXPECT_GT(energy.value, 0.5 + 10 * energy.error.value());
}

TEST(Sweeps, GiveEachPointItsOwnRun) {
  // A mass of 0 simplifies the formulas.
  const Result sweep =
      run(Scene::load("kepler-box"),
          options("members=40 time=3 starts=point:0.2,0.1 sweep=energy=1 sweep=mass=0,1,2"));
  for (const Result& point : sweep.sweep) {
    EXPECT_EQ(point.digest, run(built_in("kepler-box", point.provenance.parameters),
                                options("members=40 time=3 starts=point:0.2,0.1"))
                                .digest);
  }
}

TEST(PointStarts, FanOutInABilliardToo) {
  const Result result = run(Scene::load("circle"), options("starts=point:0.6,0 collisions=1"));
  // The mean distance to a circle is 2·E(k)/π.
  EXPECT_TRUE(agrees(result.estimate("mean_free_time"), 2 * std::comp_ellint_2(0.6) / kPi));
}

}  // namespace
}  // namespace carom::test
