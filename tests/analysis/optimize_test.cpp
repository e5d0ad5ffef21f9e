#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

constexpr const char* kDescent = "method=descent iterations=5 vary=x0 vary=y0 vary=vx0 vary=vy0";

TEST(Descent, TakesTheStepsOfThePoolExample) {
  const Json known = reference_case("pool.json", "descent");
  for (const char* loss : {"position_loss", "velocity_loss"}) {
    const Sheet history = optimize(pool_with(loss), options(kDescent)).sheet("history");
    ASSERT_EQ(history.rows.size(), 6);
    for (std::size_t i = 0; i < 6; ++i) {
      const std::vector<double>& row = history.rows[i];
      expect_near({row[1], row[2]}, known.at(loss)[i].at("x0"), 1e-10);
      expect_near({row[3], row[4]}, known.at(loss)[i].at("v0"), 1e-10);
      EXPECT_NEAR(row[5], known.at(loss)[i].at("loss"), 1e-10);
    }
  }
}

TEST(Descent, InSinglePrecisionGivesThePublishedLosses) {
  const Sheet history =
      optimize(pool_with("velocity_loss"), options(fmt::format("{} precision=f32", kDescent)))
          .sheet("history");
  const std::vector<double> printed = reference_case("pool.json", "printed").at("losses");
  EXPECT_THAT(column(history, "loss"), ::testing::Pointwise(::testing::DoubleNear(1e-7), printed));
}

TEST(Descent, StopsAtTheLastPointThatHasALoss) {
  const Scene scene = Scene::parse("[parameters]\nv = 0.25\n[objective]\nloss = 'sqrt(x[0])'\n" +
                                   balls("position = [0, 0]\nvelocity = ['v', 0]\nradius = 1"));
  const Result result = optimize(scene, options("method=descent vary=v rate=1 time=1"));
  EXPECT_EQ(result.estimate("loss").value, 0.5);
  EXPECT_THAT(result.warnings, ::testing::Contains(::testing::HasSubstr("the loss has no value")));
}

class PoolSearch : public ::testing::TestWithParam<const char*> {};

TEST_P(PoolSearch, BeatsTheBestKnownAngle) {
  EXPECT_LE(
      optimize(pool_with(GetParam()), options("vary=angle=-pi/4:pi/4")).estimate("loss").value,
      reference_case("pool.json", "best_over_angle").at(GetParam()));
}

TEST_P(PoolSearch, BeatsTheBestKnownShot) {
  const Json known = reference_case("pool.json", "best_over_box");
  Options given;
  for (const char* name : {"x0", "y0", "vx0", "vy0"})
    given.vary.push_back(
        {name, known.at("lower")[given.vary.size()], known.at("upper")[given.vary.size()]});
  Scene scene = pool_with(GetParam());
  const Result best = optimize(scene, given);
  EXPECT_LE(best.estimate("loss").value, known.at(GetParam()));
  for (const Variation& varied : given.vary)
    scene.set(varied.parameter, best.provenance.parameters.at(varied.parameter));
  EXPECT_EQ(run(scene).digest, best.digest);
}

INSTANTIATE_TEST_SUITE_P(Losses, PoolSearch, ::testing::Values("position_loss", "velocity_loss"),
                         [](const auto& test) { return test.param; });

TEST(Search, FindsABankShotAndPassesOverStartsOutsideTheTable) {
  const Scene scene = Scene::parse(
      "[parameters]\nfrom = -0.5\n" + unit_square() +
      "[objective]\nloss = '(x - 0.7)^2'\n[run]\nstart = ['from', 0.5, 1, 0]\ntime = 0.9");
  const auto best = [&](const char* threads) {
    return optimize(scene,
                    options(fmt::format("vary=from=-1:2 evaluations=300 threads={}", threads)));
  };
  EXPECT_NEAR(best("1").provenance.parameters.at("from"), 0.4, 1e-7);
  EXPECT_EQ(best("1").digest, best("2").digest);
}

TEST(Search, RefusesWhatItCannotDo) {
  const Scene pool = Scene::load("pool");
  EXPECT_INPUT_ERROR(optimize(pool, {}), "needs a parameter");
  EXPECT_INPUT_ERROR(optimize(pool, options("vary=x0")), "needs a range");
  EXPECT_INPUT_ERROR(optimize(pool, options("vary=x0=1:0")), "from low to high");
  EXPECT_INPUT_ERROR(optimize(pool, options("vary=x1=0:1")), "unknown parameter");
  EXPECT_INPUT_ERROR(optimize(Scene::load("sinai"), options("vary=r=0.1:0.2")),
                     "needs an [objective]");
}

}  // namespace
}  // namespace carom::test
