#include <cmath>

#include "carom/math/elementary.hpp"
#include "tests/support/hard_tables.hpp"
#include "tests/support/scenes.hpp"

namespace carom::test {

std::map<std::string, std::string> rich_tables() {
  const std::string box = unit_square();
  const std::string diffuse = "surface = 'diffuse'\nspecular = 0.3";
  return {
      {"flower", polar("1 + 0.3*cos(5*theta)")},
      {"cardioid_turned", polar("1 - cos(theta - 0.7)")},
      {"cardioid_scatterer", box + polar("0.2*(1 - cos(theta))", {0.65, 0.5})},
      {"nearly_a_cardioid", polar("1 + 0.999*cos(theta)")},
      {"astroid", parametric("cos(s)^3", "sin(s)^3")},
      {"deltoid_scatterer", circle({0, 0}, 4) + parametric("2*cos(s) + cos(2*s)",
                                                           "2*sin(s) - sin(2*s)", "1, '1 + 2*pi'")},
      {"singular_cusps", polar("(abs(cos(theta))^(2/3) + abs(sin(theta))^(2/3))^-1.5")},
      {"root_cusp", parametric("s", "1 - sqrt(abs(s))", "-1, 1") + segment({-1, 0}, {1, 0})},
      {"lemniscate_lobe", polar("sqrt(cos(2*theta))", {}, "range = ['-pi/4', 'pi/4']")},
      {"kinks", polar("1 + 0.3*abs(sin(2*theta + 0.2))")},
      {"square_by_formula", polar("1/max(abs(cos(theta)), abs(sin(theta)))")},
      {"flat_points", polar("(cos(theta)^4 + sin(theta)^4)^-0.25")},
      {"singular_ends", parametric("s", "sqrt(1 - s^2)/2", "-1, 1") + segment({-1, 0}, {1, 0})},
      {"parabolic_lens",
       parametric("s", "(1 - s^2)/2", "-1, 1") + parametric("s", "(s^2 - 1)/4", "1, -1")},
      {"wavy_baffle", box + parametric("s", "0.5 + 0.1*sin(12*s)", "0.1, 0.8")},
      {"thin_ellipse", ellipse({3, 4}, {1, 0.03}, 0.4)},
      {"needle_scatterer", box + ellipse({0.5, 0.5}, {0.01, 0.4}, 1)},
      {"crossed_ellipses",
       box + ellipse({0.5, 0.5}, {0.4, 0.1}, 0.3) + ellipse({0.5, 0.4}, {0.6, 0.1}, 2)},
      {"tangent_ellipse", box + ellipse({0.4, 0.2}, {0.3, 0.2}, 0)},
      {"ellipse_with_door", ellipse({0, 0}, {2, 1}, 1) + "[[door]]\narc_length = [1, 1.01]\n"},
      {"lattice_across_edges",
       lattice({1, 0.1}, {3.3, 1.2}) + circle({0, 0}, 0.35) + circle({0.5, 0.3}, 0.25)},
      {"lattice_touching", lattice() + circle({0, 0}, 0.5)},
      {"lattice_of_quarters",
       lattice() + arc({0, 0}, 0.3, 0, kPi / 2) + arc({1, 0}, 0.3, kPi / 2, kPi) +
           arc({1, 1}, 0.3, kPi, 1.5 * kPi) + arc({0, 1}, 0.3, 1.5 * kPi, 2 * kPi)},
      {"lattice_channel", lattice() + parametric("s", "0.2*cos(2*pi*s)", "0, 1")},
      {"lattice_wall_on_edge",
       lattice() + segment({0, 0}, {1, 0}) + segment({0, 0}, {0, 0.6}) + circle({0.5, 0.7}, 0.3)},
      {"lattice_of_ellipses", lattice() + ellipse({0, 0}, {0.7, 0.1}, 0.5)},
      {"diffuse_corners",
       box + circle({0.2, 0}, 0.4, diffuse) + segment({0.5, 0.5}, {1, 1}, diffuse)},
      {"lens_in_a_box", box + circle({0.5, 0.5}, 0.3, glass(1.5)) + circle({0.5, 0.5}, 0.1)},
      {"crossing_media",
       box + circle({0.8, 0.5}, 0.3, glass(2)) + ellipse({0.4, 0.5}, {0.3, 0.1}, 0.2, glass(0.7))},
      {"prism", box + polygon({{0.2, 0.2}, {0.9, 0.25}, {0.2, 0.3}}) + glass(1.5)},
      {"splitter", box + segment({0.5, 0}, {0.5, 1},
                                 "surface = 'refract'\ntransmission = 'cos(phi)'\nrefraction = "
                                 "'asin(1.3^side*sin(phi))'\nomega = '1 - omega'")},
      {"open_curves", "[table]\ninside = [0, 0]\n" + polar("1 + cos(theta)", {2, 0}) +
                          ellipse({-2, 0}, {0.5, 2}, 0)},
      {"own_stadium", segment({0, 0}, {1, 0}) + half_disk({1, 0.5}, 0.5, {-1, 0}) +
                          segment({1, 1}, {0, 1}) + half_disk({0, 0.5}, 0.5, {1, 0})},
      {"own_baffle", box + half_disk({0.5, 0.5}, 0.3, {1, 2})},
      {"own_law", lattice() + rough_disk({0.5, 0.5}, 0.3, 0.5) + rough_disk({0, 0}, 0.3, 0)},
      {"many_disks", disk_field(300)},
      {"many_waves", polar("1 + 0.02*cos(40*theta)") + ellipse({0, 0}, {0.3, 0.1}, 1) +
                         rough_disk({0.6, 0}, 0.1, 0)},
  };
}

std::string random_rich_table(std::uint64_t seed) {
  Random random(seed);
  const auto place = [&] { return Place{random.between(-0.4, 0.4), random.between(-0.4, 0.4)}; };
  const auto blob = [&](double size) {
    std::string radius = fmt::format("{}", size);
    for (int wave = 2; wave < 5; ++wave)
      radius += fmt::format(" + {}*cos({}*theta + {})", size * random.between(0, 0.15), wave,
                            random.between(0, 6));
    return radius;
  };

  std::string text =
      random.coin() ? field(std::pow(10, random.between(-3, 1)) * (random.coin() ? 1 : -1)) : "";
  const Place skew = place();
  text += random.coin() ? lattice({1, skew.x}, {skew.y, 1.2}) : polar(blob(1));
  for (std::size_t extras = 1 + random.below(3); extras > 0; --extras) {
    const Place center = place();
    const double size = random.between(0.05, 0.3);
    const std::size_t shape = random.below(4);
    if (shape == 0) text += circle(center, size);
    if (shape == 1)
      text += ellipse(center, {size, random.between(0.02, 0.3)}, random.between(0, 6));
    if (shape == 2) text += polar(blob(size), center);
    if (shape == 3) text += segment(center, place(), "loose = true");
    const std::size_t surface = random.below(5);
    if (surface == 0) text += glass(random.between(0.5, 3));
    if (surface == 1) text += "surface = 'diffuse'\n";
  }
  return text;
}

std::string disk_field(int disks) {
  Random random(7);
  const double side = std::sqrt(disks);
  std::string text = polygon({{0, 0}, {side, 0}, {side, side}, {0, side}});
  for (int i = 0; i < disks; ++i)
    text += circle({random.between(0, side), random.between(0, side)}, 0.2);
  return text;
}

}  // namespace carom::test
