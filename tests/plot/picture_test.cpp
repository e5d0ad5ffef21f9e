#include "carom/picture.hpp"

#include <gmock/gmock.h>

#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {
namespace {

Panel panel_of(const Scene& scene, const std::string& words) {
  return plot(scene, options(words)).panels.at(0);
}

TEST(Picture, DrawsFlightsInAFieldAsArcs) {
  for (const double omega : {2.0, 20.0}) {  // The second is pinned.
    const Layer orbit =
        panel_of(Scene::parse(field(omega) + unit_square()), "start=0.5,0.5,1,0 collisions=1")
            .layers.at(0);
    ASSERT_GT(orbit.x.size(), 100);
    EXPECT_EQ(orbit.x[0], 0.5);
    for (std::size_t i = 0; i < orbit.x.size(); ++i)
      EXPECT_NEAR(std::hypot(orbit.x[i] - 0.5, orbit.y[i] - 0.5 - 1 / omega), 1 / omega, 1e-12);
  }
}

TEST(Picture, FollowsWhatLeavesAnOpenTable) {
  const Scene disk = Scene::load("three-disk");
  const std::string words = "start=0,0,1,0 time=20 ";
  EXPECT_LT(panel_of(disk, words).layers.at(0).x.back(), -10);
  // It turns back at x = 6/√3 − 1.
  EXPECT_NEAR(
      animate(disk, options(words + "members=1 frames=3")).frame(2).panels[0].layers.back().x.at(0),
      2 * (6 / std::sqrt(3) - 1) - 20, 1e-12);
}

TEST(Picture, ColoursAnOrbitByItsSpeed) {
  const Panel panel = panel_of(Scene::load("wedge"), "start=0,0.5,0.3,0.1 time=3 colour=speed");
  const Layer& orbit = panel.layers.at(0);
  for (std::size_t i = 0; i < orbit.x.size(); ++i)
    EXPECT_NEAR(orbit.colours[i].green, panel.bar.value().at(std::sqrt(1.1 - 2 * orbit.y[i])).green,
                0.01);
}

TEST(Picture, PutsImplicitWallsOnTheirZeros) {
  const Panel panel =
      panel_of(Scene::parse("[[obstacle]]\ntype = 'implicit'\nf = 'x^2 + y^2 - 4'"), "members=1");
  const Layer& wall = panel.layers.at(1);
  ASSERT_GT(wall.x.size(), 500);
  for (std::size_t i = 0; i < wall.x.size(); ++i)
    EXPECT_FALSE(std::abs(std::hypot(wall.x[i], wall.y[i]) - 2) > 1e-3);
}

TEST(Picture, OfASweepHasErrorBarsAndTheClosedForm) {
  const Panel panel = panel_of(Scene::load("circle"), "members=500 collisions=5 sweep=r=3,1,2");
  const auto [known, measured] = std::tie(panel.layers.at(0), panel.layers.at(1));
  EXPECT_THAT(measured.x, testing::ElementsAre(1, 2, 3));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(known.y[i], kPi / 2 * known.x[i], 1e-12);
    EXPECT_NEAR(measured.y[i], known.y[i], 4 * measured.spans[i]);
  }
  const Layer own =
      panel_of(Scene::load("circle"), "members=5 sweep=r=1,3 closed-form=r^2").layers.at(0);
  EXPECT_EQ(own.y.back(), 9);
}

TEST(Picture, OfTwoSweptParametersIsAMap) {
  const Panel panel = panel_of(
      Scene::parse("[parameters]\na = 0\nb = 0\n[objective]\nloss = 'a + 100*b'\n" + unit_square()),
      "members=1 collisions=1 sweep=a=7:0:8 sweep=b=0:8:9");
  EXPECT_EQ(panel.x.label, "a");
  EXPECT_EQ(panel.raster.value().values.at(2 * 8 + 3), 203);
}

TEST(Picture, IsChosenByName) {
  const std::string words = "members=50 observe=escape,density ";
  EXPECT_TRUE(
      panel_of(Scene::load("leaky-stadium"), words + "picture=survival_in_time").y.is_logarithmic);
  EXPECT_INPUT_ERROR(panel_of(Scene::load("leaky-stadium"), words + "picture=x"),
                     "only density, survival_in_time");
}

TEST(Animation, KeepsItsViewAndMoves) {
  for (const char* name : {"stadium", "fermi", "pool", "box", "tree"}) {
    const Animation animation = animate(Scene::load(name), options("frames=5 members=20"));
    ASSERT_EQ(animation.frames, 5) << name;
    const Picture first = animation.frame(0);
    const Picture last = animation.frame(4);
    EXPECT_EQ(first.panels[0].y.low, last.panels[0].y.low) << name;
    const auto discs = [](const Picture& picture) {
      const std::vector<Layer>& layers = picture.panels[0].layers;
      return layers.at(layers.size() - (layers.back().kind == Layer::Kind::kLine ? 2 : 1)).x;
    };
    EXPECT_NE(discs(first), discs(last)) << name;
  }
}

TEST(RisingColours, GrowEvenlyLighter) {
  const std::vector<Colour>& colours = drawing::rising_colours();
  const auto light = [](double part) {
    return part > 0.04045 ? std::pow((part + 0.055) / 1.055, 2.4) : part / 12.92;
  };
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const auto [red, green, blue, alpha] = colours[i];
    const double lightness =
        116 * std::cbrt(0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue)) - 16;
    EXPECT_NEAR(lightness, 16 + 74.0 * static_cast<double>(i) / 254, 0.1);
  }
}

TEST(Ticks, HaveRoundAndDistinctLabels) {
  const auto labels = [](const Scale& scale) {
    std::vector<std::string> all;
    for (const drawing::Tick& tick : drawing::ticks_of(scale, 4))
      if (!tick.label.empty()) all.push_back(tick.label);
    return fmt::format("{}", fmt::join(all, " "));
  };
  EXPECT_EQ(labels({"", -1, 1}), "−1.0 −0.5 0 0.5 1.0");
  EXPECT_EQ(labels({"", 1e9, 1e9 + 4}),
            "1.000000000×10⁹ 1.000000001×10⁹ 1.000000002×10⁹ 1.000000003×10⁹ 1.000000004×10⁹");
  EXPECT_EQ(labels({"", 0.008, 20, true}), "10⁻² 10⁻¹ 10⁰ 10¹");
}

}  // namespace
}  // namespace carom::test
