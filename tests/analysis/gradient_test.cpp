#include "tests/support/expect_error.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/worlds.hpp"

namespace carom::test {
namespace {

std::string objective(std::string_view loss) {
  return fmt::format("[objective]\nloss = '{}'\n", loss);
}
std::string obstacle(std::string_view type, std::string_view keys) {
  return fmt::format("[[obstacle]]\ntype = '{}'\n{}\n", type, keys);
}

/// The scene may use the parameters a to f, which are all 1.
void expect_central_differences(const std::string& text, const std::string& words = "") {
  constexpr double kStep = 1e-6;
  const Scene scene =
      Scene::parse("[parameters]\na = 1\nb = 1\nc = 1\nd = 1\ne = 1\nf = 1\n" + text);
  const Result result = run(scene, options("gradient=a,b,c,d,e,f " + words));
  EXPECT_EQ(result.digest, run(scene, options(words)).digest);
  EXPECT_GT(result.counts.collisions, 0);
  for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
    Options around = options(words);
    around.sweeps = {{name, {1 - kStep, 1 + kStep}}};
    const Result sweep = run(scene, around);
    const double expected =
        (sweep.sweep[1].estimate("loss").value - sweep.sweep[0].estimate("loss").value) /
        (2 * kStep);
    EXPECT_NEAR(result.estimate("gradient[" + name + "]").value, expected,
                1e-6 * (1 + std::abs(expected)))
        << name << " in\n"
        << text << words;
  }
}

TEST(Gradients, OfWorldsFollowEveryNumberOfTheScene) {
  for (const std::string method : {"exact", "impulse", "reverse"}) {
    const bool is_exact = method == "exact";
    const std::string rules =
        "method = '" + method + "'\ndt = '0.0131*d'\n" +
        (method == "reverse" ? "" : "restitution = '0.9*e'\nwall_restitution = '0.8*f'\n");
    const std::string world = balls(
                                  "position = ['-a', 0.1, 0]\nvelocity = ['2*b', 0.3, 0.2]\nradius "
                                  "= '0.5*c'\nmass = '1 + a'") +
                              balls("position = [0.5, 0, 0.2]\nradius = 0.6\ndensity = 'b'") +
                              objective("x[0]*vy[1] + z[1]^2 + t*f + vx[0]");
    for (const char* box : {"box = ['4*d', 3, 3]", "box = ['4*d', 3, 3]\nperiodic = true"}) {
      const std::string text = spheres(rules + box).append(world);
      expect_central_differences(text + (is_exact ? "[run]\ntime = '5*c'" : "[run]\nsteps = 400"));
      expect_central_differences(text, "collisions=2");
    }
  }
}

TEST(Gradients, OfDrawnWorldsHoldTheRandomNumbers) {
  expect_central_differences(
      spheres("box = ['5*a', 5]") +
          balls("count = 4\nradius = [0.3, '0.6*b']\nmass = ['c', 2]\ntemperature = 'd'") +
          objective("x[0] + vy[3]"),
      "members=5 time=1.5");
}

TEST(Gradients, OfWorldsFollowTheirObstacles) {
  const std::string walls =
      obstacle("circle", "center = ['a', 0.1]\nradius = '0.4*b'\nrestitution = '0.9*f'") +
      obstacle("polygon", "vertices = [[-1.5, -1], ['-0.6*c', '-0.5*d'], [-1.5, 0.5]]") +
      obstacle("arc", "center = [0, '0.3*e']\nradius = 'b'\nangles = ['0.9*c', 2.2]") +
      obstacle("segment", "from = ['0.5*a', '-2*e']\nto = [1.5, '-2*e']\nsurface = 'door'");
  for (const char* method : {"exact", "impulse"}) {
    for (int shot = 0; shot < 16; ++shot) {
      expect_central_differences(
          spheres(fmt::format("method = '{}'\ndt = 0.03\nbox = [4, '4*e']", method)) + walls +
              ball({0, 0}, direction_at(0.4 * shot + 0.05), 0.2) + ball({1.5, 1.5}, {1, 0.7}, 0.1) +
              objective("x[0] + y[0]^2 + vx[0]"),
          "time=3.3");
    }
  }
}

TEST(Gradients, OfBilliardsFollowEveryKindOfWall) {
  const std::string square =
      obstacle("polygon", "vertices = [[-1, -1], ['a', -1], [1, 'b'], [-1, 1]]");
  const std::vector<std::string> tables{
      square + obstacle("circle", "center = ['0.5*c', 0.2]\nradius = '0.3*b'"),
      square + obstacle("semicircle", "center = [0.4, 0.3]\nradius = '0.4*c'\nfacing = [-1, 'b']"),
      square + "[particle]\nomega = '0.7*c'\n",
      square + "[particle]\nomega = 'c - 1'\n",
      obstacle("regular-polygon", "sides = 5\nradius = 'a'\ncenter = ['0.1*b', 0]"),
      obstacle("ellipse", "center = ['0.1*a', 0]\nsemi_axes = ['b', 0.7]\nangle = '0.3*c'"),
      obstacle("polar", "r = 'a + 0.3*b*cos(theta)'\ncenter = [0, '0.1*c']"),
      obstacle("parametric",
               "x = 'a*cos(s) + 0.1*c*cos(2*s)'\ny = 'b*sin(s)'\nrange = [0, '2*pi']"),
      obstacle("circle", "center = ['0.5*a', 0.5]\nradius = '0.4*b'") +
          "[table]\nlattice = [['c', 0], ['1.2*a', 1]]\n"};
  for (const std::string& table : tables) {
    const std::string text = table + objective("x + y*vx + t*a + vy") +
                             "[run]\nstart = ['0.05*d', 0.02, '0.8*e', 0.55]\ntime = '3.1*f'\n";
    expect_central_differences(text);
    expect_central_differences(text, "collisions=3");
  }
}

TEST(Gradients, OfBilliardsEndAtADoorAndAverageOverAFan) {
  expect_central_differences(
      obstacle("polygon", "vertices = [[-1, -1], ['a', -1], ['a', 'b'], [-1, 1]]") +
          obstacle("segment", "from = ['a', -0.5]\nto = ['a', 0.5]\nsurface = 'door'") +
          "[particle]\nenergy = 'c'\n" + objective("t + y*door"),
      "starts=point:0.1,0.2 members=20 time=4");
}

TEST(Gradients, PassThroughParametersThatAreFormulas) {
  const Result result = run(Scene::load("pool"), options("gradient=vx0,vy0,speed,angle"));
  EXPECT_NEAR(result.estimate("gradient[speed]").value, result.estimate("gradient[vx0]").value,
              1e-14);
  EXPECT_NEAR(result.estimate("gradient[angle]").value,
              0.3 * result.estimate("gradient[vy0]").value, 1e-12);
}

TEST(Gradients, AreAListInTheSummary) {
  const Json summary =
      Json::parse(shell("carom run pool --gradient y0,x0 --json", TempFolder()).out);
  const Json known =
      reference_case("pool.json", "shots").at("shots")[0].at("position_loss").at("grad_x0");
  expect_near({known[1], known[0]}, summary.at("results").at("gradient").at("value"), 1e-8);
  EXPECT_TRUE(summary.at("results").at("gradient").at("error").is_null());
}

TEST(Losses, AreOfTheFinalStateUnderForcesToo) {
  const Scene scene =
      Scene::parse("[particle]\npotential = '(x^2 + y^2)/2'\n" + objective("x + 10*vy + t"));
  EXPECT_NEAR(run(scene, options("start=1,0,0,1 time=2")).estimate("loss").value,
              11 * std::cos(2) + 2, 1e-13);
}

TEST(Losses, ThatCannotBeTakenAreRefused) {
  const auto with = [](const std::string& text, const std::string& words) {
    return run(Scene::parse("[parameters]\na = 1\n" + text), options(words));
  };
  const std::string one = ball({0, 0}, {1, 0}, 1);
  EXPECT_INPUT_ERROR(with(one + objective("x[a]"), ""), "its indices are 0 to 0");
  EXPECT_INPUT_ERROR(with(one + objective("x"), ""), "must say of which ball");
  EXPECT_INPUT_ERROR(with(one + objective("z[0]"), ""), "no such quantity");
  EXPECT_INPUT_ERROR(with(one + objective("x[0]"), "gradient=b"), "unknown parameter 'b'");
  EXPECT_INPUT_ERROR(with(one, "gradient=a"), "no [objective]");
  EXPECT_INPUT_ERROR(with(circle({0, 0}, 1) + objective("x"), "gradient=a"),
                     "starts that do not move");
  EXPECT_INPUT_ERROR(with(obstacle("circle", "center = [0, 0]\nradius = 'a'") +
                              balls("radius = 0.1") + objective("x[0]"),
                          "gradient=a"),
                     "drawn anywhere");
  EXPECT_THAT(with(one + objective("log(-a)"), "time=1").warnings,
              ::testing::Contains(::testing::HasSubstr("not a number")));
}

}  // namespace
}  // namespace carom::test
