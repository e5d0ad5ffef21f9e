#include <gtest/gtest.h>

#include "tests/support/estimates.hpp"
#include "tests/support/gun.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

// Random orbits hide most leaks. Shots aimed at joints, and shots that graze walls, find them.

namespace carom::test {
namespace {

/// Curves and surfaces, which are slower, get a quarter of the shots. Half the shots are aimed and
/// half graze. Containment is tested after each of the first flights, since a particle that leaks
/// into a scatterer would soon come out again.
void expect_no_leak(const Scene& scene, const std::string& precision, std::size_t shots) {
  Options given = options("precision=" + precision);
  Gun gun(scene, given);
  if (gun.job().model.structure.layout.scope() == billiard::Scope::kGeneral) shots /= 4;
  ListedStarts starts;
  for (std::size_t i = 0; i < shots; ++i)
    starts.rows.push_back(i % 2 == 0 ? gun.at_joint() : gun.grazing());
  given.starts = std::move(starts);
  const double free_time = gun.job().free_path() * gun.job().time_unit();
  // A shot down a corridor could fly for long.
  if (gun.job().geometry.cell) given.time = 100 * free_time;
  given.collisions = gun.job().model.structure.layout.is_simple() ? 300 : 20;
  EXPECT_TRUE(succeeded(run(scene, given))) << precision;
  for (const double time : {0.01, 0.3, 1.0}) {
    given.time = time * free_time;
    EXPECT_TRUE(succeeded(run(scene, given))) << precision << " at time " << time;
  }
}

class Builtin : public ::testing::TestWithParam<std::string> {};

TEST_P(Builtin, LosesNoShot) {
  for (const char* precision : {"f64", "f32"})
    expect_no_leak(Scene::load(GetParam()), precision, 1'000'000);
}

INSTANTIATE_TEST_SUITE_P(Leaks, Builtin, ::testing::ValuesIn(builtin_names()),
                         [](const auto& test) { return as_test_name(test.param); });

class HardTable : public ::testing::TestWithParam<std::pair<const std::string, std::string>> {};

TEST_P(HardTable, LosesNoShot) {
  for (const char* precision : {"f64", "f32"})
    expect_no_leak(Scene::parse(GetParam().second), precision, 100'000);
}

TEST_P(HardTable, LosesNoShotInAField) {
  for (const double omega : {1e-6, -1.0, 8.0}) {
    SCOPED_TRACE(omega);
    for (const char* precision : {"f64", "f32"})
      expect_no_leak(Scene::parse(field(omega) + GetParam().second), precision, 10'000);
  }
}

TEST_P(HardTable, Validates) {
  for (const std::string precision : {"f64", "f32"}) {
    EXPECT_TRUE(succeeded(validate(Scene::parse(GetParam().second),
                                   options("members=100 collisions=300 precision=" + precision))))
        << precision;
  }
}

INSTANTIATE_TEST_SUITE_P(Leaks, HardTable, ::testing::ValuesIn(hard_tables()),
                         [](const auto& test) { return test.param.first; });

INSTANTIATE_TEST_SUITE_P(RichLeaks, HardTable, ::testing::ValuesIn(rich_tables()),
                         [](const auto& test) { return test.param.first; });

class RandomRichTable : public ::testing::TestWithParam<int> {};

TEST_P(RandomRichTable, LosesNoShotAndValidates) {
  const Scene scene = Scene::parse(random_rich_table(static_cast<std::uint64_t>(GetParam())));
  for (const char* precision : {"f64", "f32"}) expect_no_leak(scene, precision, 10'000);
  EXPECT_TRUE(succeeded(validate(scene, options("members=20 collisions=100"))));
}

INSTANTIATE_TEST_SUITE_P(RichLeaks, RandomRichTable, ::testing::Range(0, 50));

class RandomTable : public ::testing::TestWithParam<int> {};

TEST_P(RandomTable, LosesNoShotAndObeysSantalo) {
  const Scene scene = Scene::parse(random_table(static_cast<std::uint64_t>(GetParam())));
  for (const char* precision : {"f64", "f32"}) expect_no_leak(scene, precision, 10'000);
  const Result result = run(scene, options("members=2e4 collisions=100"));
  EXPECT_TRUE(succeeded(result));
  EXPECT_TRUE(
      agrees(result.estimate("mean_free_time"), result.estimate("santalo_mean_free_time").value));
}

INSTANTIATE_TEST_SUITE_P(Leaks, RandomTable, ::testing::Range(0, 100));

TEST(Leaks, NoParticleCrossesAPartition) {
  const Scene scene = Scene::parse(unit_square() + segment({0.3, 0}, {0.6, 1}));
  for (const std::string precision : {"f64", "f32"}) {
    for (const char* start :
         {"0.1,0.2,0.6,0.8", "0.1,0.2,0.2,-0.2", "0.1,0.5,0.5,0.5", "0.3,0,-1,1"}) {
      for (const TraceRow& row : rows_of(
               scene,
               options(fmt::format("start={} collisions=1e5 precision={}", start, precision)))) {
        ASSERT_LT(row.x - 0.3 * row.y, 0.3 + 1e-5) << precision << " from " << start;
      }
    }
  }
}

TEST(Leaks, AParticleOutsideIsCountedAsLost) {
  engine::Job job(Scene::load("sinai"), options("start=0.1,0.1,1,0 time=0.01"));
  job.model.starts[0].ray.origin = {0, 0};
  job.model.with_system([]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    auto member = system.template start<Scalar>(0);
    system.replay(member, [](const auto& /*flight*/) {});
    EXPECT_EQ(fate_of(member.fate), Fate::kLost);
  });
}

TEST(Leaks, AParticleBetweenCoincidentWallsIsCountedAsFrozen) {
  engine::Job job(Scene::load("rectangle"), options("start=0.5,0.5,1,0"));
  auto& slab = std::get<std::vector<double>>(job.model.table);
  slab[2] = slab[3] = 0;  // The middle between the left and right walls, and half the width.
  job.model.with_system([]<class Scalar>(const billiard::Billiard<Scalar>& system) {
    auto member = system.template start<Scalar>(0);
    system.replay(member, [](const auto& /*flight*/) {});
    EXPECT_EQ(fate_of(member.fate), Fate::kFrozen);
  });
}

}  // namespace
}  // namespace carom::test
